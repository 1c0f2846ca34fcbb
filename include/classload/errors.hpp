#pragma once

#include <classload/export.hpp>

#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace classload {

namespace vm {
struct ErrorFacts;
}

/// The base class of the library's exceptions. A call may also throw `std::bad_alloc`, and whatever the host's
/// callbacks throw. An Error owns its text, so it may outlive the Runtime. It is immutable, so any thread may read it.
/// Its accessors never throw.
class CLASSLOAD_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A source exists but could not be read. A file that is merely absent is never reported this way.
class CLASSLOAD_API SourceError : public Error {
 public:
  using Error::Error;
};

/// A handle or a loader was used after its Runtime was destroyed.
class CLASSLOAD_API RuntimeClosed : public Error {
 public:
  /// An error with a fixed message.
  RuntimeClosed() : Error("the Runtime has been destroyed") {}
};

/// One line of a Java stack trace.
struct StackFrame {
  std::string className;   ///< the binary name
  std::string methodName;  ///< without its descriptor
  std::string fileName;    ///< empty if the class does not say
  int line = -1;           ///< -1 if unknown, -2 in a native method
};

/// What stopped a call.
enum class Limit {
  Instructions,  ///< it ran more instructions than `Limits::instructions`
  CallTime,      ///< it took longer than `Limits::callTime`
  Cancelled,     ///< it was cancelled, or its Plugin was stopped
};

/// A call was stopped. The stopped code cannot catch this, but its `finally` blocks have run.
class CLASSLOAD_API LimitExceeded : public Error {
 public:
  /// An error for `limit` that reads `text`.
  LimitExceeded(Limit limit, const std::string& text, std::vector<StackFrame> stackTrace = {});
  /// Shares the stack trace of `other`. Moving also copies, so a moved-from error stays usable.
  LimitExceeded(const LimitExceeded& other) = default;
  /// The same, as an assignment.
  LimitExceeded& operator=(const LimitExceeded& other) = default;

  /// What stopped the call.
  Limit limit() const noexcept { return limit_; }
  /// Where the call was when it was stopped, innermost call first. Empty if no Java code was running.
  const std::vector<StackFrame>& stackTrace() const noexcept { return *stackTrace_; }

 private:
  Limit limit_;
  std::shared_ptr<const std::vector<StackFrame>> stackTrace_;
};

/// Java code called `System.exit` or `Runtime.halt`. The process goes on, and so does the Runtime.
class CLASSLOAD_API ExitRequested : public Error {
 public:
  /// An error for an exit with `status`.
  explicit ExitRequested(int status);
  /// The status that Java code asked for.
  int status() const noexcept { return status_; }

 private:
  int status_;
};

/// A Java throwable. If host code that Java called throws one, Java code sees an instance of `javaType()`.
class CLASSLOAD_API JavaException : public Error {
 public:
  /// The contents of an exception.
  struct Parts {
    std::string javaType{};                         ///< the throwable's class, as a binary name
    std::string message{};                          ///< what `getMessage()` gives; empty for null
    std::string account{};                          ///< who wanted what and where it was looked for; may span lines
    std::shared_ptr<const JavaException> cause{};   ///< may be null
    std::vector<StackFrame> stackTrace{};           ///< the innermost call first
    std::shared_ptr<const void> original{};         ///< the library's link to the Java object; hosts leave it empty
    std::shared_ptr<const vm::ErrorFacts> facts{};  ///< for the library's diagnostics; hosts leave it empty
    std::vector<std::shared_ptr<const JavaException>> suppressed{};  ///< what `getSuppressed()` gives; none is null
  };

  /// An exception of the class named `javaType`, such as "java.lang.IllegalStateException".
  JavaException(std::string javaType, std::string message);
  /// An exception made of `parts`.
  explicit JavaException(Parts parts);
  /// Shares the parts of `other`. Moving also copies, so a moved-from exception stays usable.
  JavaException(const JavaException& other) = default;
  /// The same, as an assignment.
  JavaException& operator=(const JavaException& other) = default;

  /// Throws `parts` as the C++ class that stands for its Java class, or as a plain JavaException if none does.
  [[noreturn]] static void raise(Parts parts);

  /// The type, the message and the account, and then the same for each suppressed exception and each cause.
  const char* what() const noexcept override;
  /// The throwable's class, as a binary name.
  const std::string& javaType() const noexcept { return parts_->javaType; }
  /// The message that Java code sees.
  const std::string& message() const noexcept { return parts_->message; }
  /// Who wanted what, and where it was looked for. May be empty.
  const std::string& account() const noexcept { return parts_->account; }
  /// The cause, or null. It lives as long as this exception.
  const JavaException* cause() const noexcept { return parts_->cause.get(); }
  /// The exceptions that it has suppressed, as try-with-resources does.
  const std::vector<std::shared_ptr<const JavaException>>& suppressed() const noexcept { return parts_->suppressed; }
  /// The Java stack when the throwable was created, innermost call first. Empty if no Java code was running.
  const std::vector<StackFrame>& stackTrace() const noexcept { return parts_->stackTrace; }
  /// All of the above. Copy and edit it to make a similar exception.
  const Parts& parts() const noexcept { return *parts_; }

 private:
  std::shared_ptr<const Parts> parts_;
};

/// Declares the C++ class for `java.lang.Name`, which is made from a message and an optional account.
#define CLASSLOAD_JAVA_ERROR(Name, Base)                                                                               \
  class CLASSLOAD_API Name : public Base { /* NOLINT(bugprone-macro-parentheses) */                                    \
   public:                                                                                                             \
    /** An exception with this message and account. */                                                                 \
    explicit Name(std::string message, std::string account = {})                                                       \
        : Base(Parts{.javaType = "java.lang." #Name, .message = std::move(message), .account = std::move(account)}) {} \
    /** An exception made of these parts. */                                                                           \
    explicit Name(Parts parts) : Base(std::move(parts)) {}                                                             \
  }

/// A loader was asked for a class that it cannot find.
CLASSLOAD_JAVA_ERROR(ClassNotFoundException, JavaException);
/// A permission is missing, or a prohibited package, a seal or a signature was violated.
CLASSLOAD_JAVA_ERROR(SecurityException, JavaException);
/// A class cannot be defined, linked or initialized. Thrown as itself for duplicates and loader constraints.
CLASSLOAD_JAVA_ERROR(LinkageError, JavaException);
/// An `invokedynamic` or a dynamic constant could not be linked.
CLASSLOAD_JAVA_ERROR(BootstrapMethodError, LinkageError);
/// A class is its own supertype.
CLASSLOAD_JAVA_ERROR(ClassCircularityError, LinkageError);
/// A class file is malformed, or over a limit.
CLASSLOAD_JAVA_ERROR(ClassFormatError, LinkageError);
/// A class file's version is one that the JDK in use does not accept.
CLASSLOAD_JAVA_ERROR(UnsupportedClassVersionError, ClassFormatError);
/// A static initializer threw; `cause()` is what it threw.
CLASSLOAD_JAVA_ERROR(ExceptionInInitializerError, LinkageError);
/// A class that another needs is missing, has the wrong name, or failed to initialize earlier.
CLASSLOAD_JAVA_ERROR(NoClassDefFoundError, LinkageError);
/// A native method has no implementation.
CLASSLOAD_JAVA_ERROR(UnsatisfiedLinkError, LinkageError);
/// A method's code is not type safe.
CLASSLOAD_JAVA_ERROR(VerifyError, LinkageError);
/// A class has changed incompatibly since the code that uses it was compiled.
CLASSLOAD_JAVA_ERROR(IncompatibleClassChangeError, LinkageError);
/// The method selected for a call has no body.
CLASSLOAD_JAVA_ERROR(AbstractMethodError, IncompatibleClassChangeError);
/// A class or a member is not accessible to its user.
CLASSLOAD_JAVA_ERROR(IllegalAccessError, IncompatibleClassChangeError);
/// Code tried to instantiate an abstract class or an interface.
CLASSLOAD_JAVA_ERROR(InstantiationError, IncompatibleClassChangeError);
/// A field is missing.
CLASSLOAD_JAVA_ERROR(NoSuchFieldError, IncompatibleClassChangeError);
/// A method is missing.
CLASSLOAD_JAVA_ERROR(NoSuchMethodError, IncompatibleClassChangeError);

#undef CLASSLOAD_JAVA_ERROR

}  // namespace classload
