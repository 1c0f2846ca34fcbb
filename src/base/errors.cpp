#include "base/errors.hpp"

#include <array>

namespace classload {
namespace {

std::string describe(const JavaException::Parts& parts) {
  std::string text = parts.javaType;
  if (!parts.message.empty()) text += ": " + parts.message;
  if (!parts.account.empty()) text += "\n" + parts.account;
  if (parts.cause) text += vm::concat("\nCaused by: ", parts.cause->what());
  return text;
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

ExitRequested::ExitRequested(int status)
    : Error(vm::concat("Java code asked to exit with status ", status)), status_(status) {}

JavaException::JavaException(std::string javaType, std::string message)
    : JavaException(Parts{.javaType = std::move(javaType), .message = std::move(message)}) {}

JavaException::JavaException(Parts parts)
    : Error(describe(parts)), parts_(std::make_shared<const Parts>(std::move(parts))) {}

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
