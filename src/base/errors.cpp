#include "base/errors.hpp"

#include <array>
#include <cstring>
#include <mutex>

namespace classload {
namespace {

/// Each link of a chain of causes would repeat the text of all the later ones. So an exception is made with at most
/// this much of its text, and builds a longer one only when what() is called.
constexpr std::size_t kEagerTextBytes = 2048;

/// What `JavaException::parts_` points to.
struct PartsAndText : JavaException::Parts {
  explicit PartsAndText(JavaException::Parts parts) : JavaException::Parts(std::move(parts)) {}

  mutable std::mutex mutex;
  mutable std::string longText;
};

/// The text of an exception, laid out as by printStackTrace(). It stops after `limit` bytes.
class ExceptionText {
 public:
  ExceptionText(const JavaException::Parts& parts, std::size_t limit) : limit_(limit) { addChain(parts, "\n"); }

  std::string take() { return std::move(text_); }

 private:
  void append(std::string_view separator, std::string_view piece) {
    if (piece.empty()) return;
    text_ += separator.substr(0, limit_ - text_.size());
    text_ += piece.substr(0, limit_ - text_.size());
  }

  /// `newLine` ends in one tab for each level of nesting.
  void addChain(const JavaException::Parts& outermost, const std::string& newLine) {
    for (const JavaException::Parts* parts = &outermost; parts != nullptr && text_.size() < limit_;) {
      append("", parts->javaType);
      append(": ", parts->message);
      append(newLine, parts->account);
      if (!parts->suppressed.empty()) addSuppressed(*parts, newLine + '\t');
      parts = parts->cause ? &parts->cause->parts() : nullptr;
      if (parts != nullptr) append(newLine, "Caused by: ");
    }
  }

  void addSuppressed(const JavaException::Parts& parts, const std::string& newLine) {
    std::size_t left = parts.suppressed.size();
    for (const std::shared_ptr<const JavaException>& each : parts.suppressed) {
      if (shown_ == kMostShown || newLine.size() > kDeepestShown) {
        return append(newLine, vm::concat("suppressed exceptions left out: ", left));
      }
      --left;
      if (!each) continue;
      ++shown_;
      append(newLine, "Suppressed: ");
      addChain(each->parts(), newLine);
    }
  }

  // A host may nest and share suppressed exceptions as it likes.
  static constexpr std::size_t kMostShown = 1024;
  static constexpr std::size_t kDeepestShown = 32;

  std::size_t limit_;
  std::size_t shown_ = 0;
  std::string text_;
};

std::string describe(const JavaException::Parts& parts, std::size_t limit) {
  return ExceptionText(parts, limit).take();
}

template <class Typed>
void raiseAs(const JavaException::Parts& parts) {
  throw Typed(parts);
}

struct KnownType {
  std::string_view name;
  void (*raise)(const JavaException::Parts&);
};

constexpr std::array kKnownTypes{
    KnownType{"java.lang.AbstractMethodError", raiseAs<AbstractMethodError>},
    KnownType{"java.lang.BootstrapMethodError", raiseAs<BootstrapMethodError>},
    KnownType{"java.lang.ClassCircularityError", raiseAs<ClassCircularityError>},
    KnownType{"java.lang.ClassFormatError", raiseAs<ClassFormatError>},
    KnownType{"java.lang.ClassNotFoundException", raiseAs<ClassNotFoundException>},
    KnownType{"java.lang.ExceptionInInitializerError", raiseAs<ExceptionInInitializerError>},
    KnownType{"java.lang.IllegalAccessError", raiseAs<IllegalAccessError>},
    KnownType{"java.lang.IncompatibleClassChangeError", raiseAs<IncompatibleClassChangeError>},
    KnownType{"java.lang.InstantiationError", raiseAs<InstantiationError>},
    KnownType{"java.lang.LinkageError", raiseAs<LinkageError>},
    KnownType{"java.lang.NoClassDefFoundError", raiseAs<NoClassDefFoundError>},
    KnownType{"java.lang.NoSuchFieldError", raiseAs<NoSuchFieldError>},
    KnownType{"java.lang.NoSuchMethodError", raiseAs<NoSuchMethodError>},
    KnownType{"java.lang.SecurityException", raiseAs<SecurityException>},
    KnownType{"java.lang.UnsatisfiedLinkError", raiseAs<UnsatisfiedLinkError>},
    KnownType{"java.lang.UnsupportedClassVersionError", raiseAs<UnsupportedClassVersionError>},
    KnownType{"java.lang.VerifyError", raiseAs<VerifyError>},
};

}  // namespace

LimitExceeded::LimitExceeded(Limit limit, const std::string& text, std::vector<StackFrame> stackTrace)
    : Error(text), limit_(limit), stackTrace_(std::make_shared<const std::vector<StackFrame>>(std::move(stackTrace))) {}

ExitRequested::ExitRequested(int status)
    : Error(vm::concat("Java code asked to exit with status ", status)), status_(status) {}

JavaException::JavaException(std::string javaType, std::string message)
    : JavaException(Parts{.javaType = std::move(javaType), .message = std::move(message)}) {}

JavaException::JavaException(Parts parts)
    : Error(describe(parts, kEagerTextBytes)), parts_(std::make_shared<const PartsAndText>(std::move(parts))) {}

const char* JavaException::what() const noexcept {
  const char* start = Error::what();
  if (std::strlen(start) < kEagerTextBytes) return start;
  const auto& held = static_cast<const PartsAndText&>(*parts_);
  try {
    const std::lock_guard guard(held.mutex);
    if (held.longText.empty()) held.longText = describe(held, std::string::npos);
    return held.longText.c_str();
  } catch (const std::exception&) {
    return start;  // there is no memory for the rest
  }
}

void JavaException::raise(Parts parts) {
  vm::raiseIfKnown(parts.javaType, parts);
  throw JavaException(std::move(parts));
}

void vm::raiseIfKnown(std::string_view asType, const JavaException::Parts& parts) {
  for (const KnownType& known : kKnownTypes) {
    if (known.name == asType) known.raise(parts);
  }
}

void vm::throwJava(std::string_view javaType, std::string message) {
  JavaException::raise({.javaType = std::string(javaType), .message = std::move(message)});
}

}  // namespace classload
