#include "runtime/throwables.hpp"

#include <algorithm>

#include "classfile/modified_utf8.hpp"
#include "heap/heap.hpp"
#include "link/initialization.hpp"
#include "loader/loading.hpp"
#include "runtime/calls.hpp"
#include "runtime/class_library.hpp"
#include "runtime/fields.hpp"
#include "runtime/stopper.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwable_link.hpp"

namespace classload::vm {
namespace {

/// Causes may all share one large message, of which each gets a copy outside the heap.
constexpr std::size_t kMostCauses = 16;
/// The same goes for the suppressed exceptions of one error, with their causes. A long message counts as several.
constexpr std::ptrdiff_t kMostSuppressed = 128;
constexpr std::ptrdiff_t kMessageBytesCountedAsOne = 1 << 16;

using Parts = JavaException::Parts;

const RuntimeClass& throwableClassOf(Ref throwable) { return *throwable->type().lineage[1]; }

Ref fieldOfThrowable(Thread& thread, Ref throwable, std::string_view name) {
  return thread.keep(throwable->load<Ref>(fieldOf(throwableClassOf(throwable), name).offset));
}

[[noreturn]] void raiseAsClassOf(Ref throwable, Parts parts) {
  for (const RuntimeClass* type = &throwable->type(); type != nullptr; type = type->superclass) {
    if (type->isJdkCode) raiseIfKnown(type->binaryName(), parts);
  }
  throw JavaException(std::move(parts));
}

/// Calls an accessor of Throwable, which a subclass may override. If that fails, the field has to do.
Ref askThrowable(Thread& thread, Ref throwable, std::string_view method, std::string_view field) {
  if (RuntimeMethod* declared = throwableClassOf(throwable).findMethod(method)) {
    try {
      return call<Ref>(thread, dispatch(throwable->type(), *declared), throwable);
    } catch (const JavaException&) {  // NOLINT(bugprone-empty-catch)
    }
  }
  return fieldOfThrowable(thread, throwable, field);
}

/// The built-in core's Throwable cannot suppress.
RuntimeMethod* addSuppressedOf(Ref throwable) { return throwableClassOf(throwable).findMethod("addSuppressed"); }

/// What getSuppressed() would copy. No Java code runs, so the list may be of any length and the heap may be full.
std::span<const Ref> suppressedBy(Thread& thread, Ref throwable) {
  if (addSuppressedOf(throwable) == nullptr) return {};
  Ref list = fieldOfThrowable(thread, throwable, "suppressedExceptions");
  if (list == nullptr || list->type().name != "java/util/ArrayList") return {};
  const std::span<const Ref> elements = getField(thread, list, "elementData")->elements<Ref>();
  return elements.first(std::min<std::size_t>(elements.size(), getField<std::int32_t>(thread, list, "size")));
}

enum class Detail : std::uint8_t { FieldsOnly, ForTheHost };

/// Describes one throwable, with those that hang from it.
class Describer {
 public:
  Describer(Thread& thread, Detail detail) : thread_(thread), isFull_(detail == Detail::ForTheHost) {}

  Parts describe(Ref throwable, bool isUnderSuppressed = false) {
    Parts parts{.javaType = throwable->type().binaryName()};
    if (Ref message = ask(throwable, "getMessage", "detailMessage")) parts.message = toUtf8(message);
    if (isUnderSuppressed) roomForSuppressed_ -= 1 + std::ssize(parts.message) / kMessageBytesCountedAsOne;
    path_.push_back(throwable);
    Ref cause = ask(throwable, "getCause", "cause");
    if (cause != nullptr && !isOnPath(cause) && path_.size() <= kMostCauses) {
      parts.cause = std::make_shared<JavaException>(describe(cause, isUnderSuppressed));
    }
    thread_.errorAccounts().restore(thread_, throwable, parts);
    if (isFull_) {
      addSuppressed(throwable, parts);
      parts.stackTrace = thread_.world().get<ClassLibrary>().stackTraceOf(thread_, throwable);
      parts.original = ThrowableLink::make(thread_, throwable, ThrowableLink::Kind::ForTheHost);
    }
    path_.pop_back();
    return parts;
  }

 private:
  Ref ask(Ref throwable, std::string_view method, std::string_view field) {
    return isFull_ ? askThrowable(thread_, throwable, method, field) : fieldOfThrowable(thread_, throwable, field);
  }

  bool isOnPath(Ref throwable) const { return std::find(path_.begin(), path_.end(), throwable) != path_.end(); }

  void addSuppressed(Ref throwable, Parts& parts) {
    std::span<const Ref> rest = suppressedBy(thread_, throwable);
    for (; !rest.empty() && roomForSuppressed_ > 0 && path_.size() <= kMostCauses; rest = rest.subspan(1)) {
      Ref each = readField<Ref>(thread_, rest.data());
      if (each == nullptr || isOnPath(each) || !each->type().isSubclassOf(throwableClassOf(throwable))) continue;
      parts.suppressed.push_back(std::make_shared<JavaException>(describe(each, true)));
    }
    if (rest.empty()) return;
    parts.account += concat(parts.account.empty() ? "" : "\n", "suppressed exceptions left out: ", rest.size(),
                            " (an error holds at most ", kMostSuppressed, ", nested ", kMostCauses, " deep)");
  }

  Thread& thread_;
  bool isFull_;
  /// From the outermost throwable to the one at hand. A cycle ends where it meets one of them again.
  std::vector<Ref> path_;
  std::ptrdiff_t roomForSuppressed_ = kMostSuppressed;
};

/// Completes the parts that have an object behind them.
Parts describeForHost(Thread& thread, const JavaException& error, bool isRethrowable) {
  if (Ref original = originalOf(thread, error)) {
    Parts parts = Describer(thread, Detail::ForTheHost).describe(original);
    if (isRethrowable) parts.original = ThrowableLink::make(thread, original, ThrowableLink::Kind::Rethrowable);
    return parts;
  }
  Parts parts = error.parts();
  if (parts.cause) parts.cause = std::make_shared<JavaException>(describeForHost(thread, *parts.cause, isRethrowable));
  return parts;
}

/// A host may name a class of its plug-in's, so the loaders of the Java callers are asked, the nearest first.
RuntimeClass* findThrowableClass(Thread& thread, std::string_view name) {
  RuntimeClass& root = bootClass(thread, "java/lang/Throwable");
  std::vector<Loader*> loaders{&root.loader()};
  if (!name.starts_with("java/lang/")) {
    thread.walkFrames([&](const FrameInfo& frame) {
      Loader* loader = &frame.method->owner->loader();
      if (std::find(loaders.begin(), loaders.end(), loader) == loaders.end()) loaders.push_back(loader);
      return true;
    });
  }
  for (Loader* loader : loaders) {
    SearchTrail trail;
    RuntimeClass* type = tryLoadClass(thread, *loader, name, trail);
    if (type != nullptr && type->isSubclassOf(root) && !type->flags.isAbstract()) return type;
  }
  return nullptr;
}

Ref makeThrowable(Thread& thread, const JavaException& error) {
  Ref cause = error.cause() != nullptr ? throwableOf(thread, *error.cause()) : nullptr;
  std::string message = error.message();
  RuntimeClass* type = findThrowableClass(thread, internalName(error.javaType()));
  if (type == nullptr) {
    type = &bootClass(thread, "java/lang/RuntimeException");
    message = concat(error.javaType(), ": ", message);
  }
  initializeClass(thread, *type, "a throw");
  // A ClassNotFoundException's message is the name that was asked for, even an empty one.
  const bool hasMessage = !message.empty() || type->name == "java/lang/ClassNotFoundException";
  Ref made = thread.world().get<ClassLibrary>().newThrowable(thread, *type,
                                                             hasMessage ? newString(thread, message) : nullptr, cause);
  for (const std::shared_ptr<const JavaException>& each : error.suppressed()) {
    RuntimeMethod* add = addSuppressedOf(made);
    if (add != nullptr && each) call(thread, *add, made, throwableOf(thread, *each));
  }
  thread.errorAccounts().add(thread, made, error.parts());
  return made;
}

}  // namespace

Ref originalOf(Thread& thread, const JavaException& error) {
  return error.parts().original ? ThrowableLink::of(error)->object(thread) : nullptr;
}

JavaException::Parts partsOf(Thread& thread, Ref throwable) {
  const LocalScope scope(thread);
  Parts parts = Describer(thread, Detail::FieldsOnly).describe(throwable);
  parts.original = ThrowableLink::make(thread, throwable, ThrowableLink::Kind::InFlight);
  return parts;
}

void throwObject(Thread& thread, Ref throwable) {
  thread.stopper().rethrowIfStop(throwable);
  raiseAsClassOf(throwable, partsOf(thread, throwable));
}

Ref throwableOf(Thread& thread, const JavaException& error) {
  if (Ref original = originalOf(thread, error)) return original;
  const auto isShortage = [](const JavaException& each) {
    return each.javaType() == "java.lang.StackOverflowError" || each.javaType() == "java.lang.OutOfMemoryError";
  };
  try {
    if (!isShortage(error)) return makeThrowable(thread, error);
  } catch (const JavaException& failure) {
    if (Ref original = originalOf(thread, failure)) return original;
    if (!isShortage(failure)) throw;
    return throwableOf(thread, failure);
  }
  // The reserves of stack and heap are there for this.
  const ExemptScope exempt(thread);
  return makeThrowable(thread, error);
}

void setPending(Thread& thread, const JavaException& error) {
  const LocalScope scope(thread);
  thread.setPendingException(throwableOf(thread, error));
}

void throwToHost(Thread& thread, const JavaException& error) {
  const LocalScope scope(thread);
  Parts parts = describeForHost(thread, error, thread.hasFrames());
  if (Ref original = originalOf(thread, error)) raiseAsClassOf(original, std::move(parts));
  JavaException::raise(std::move(parts));
}

}  // namespace classload::vm
