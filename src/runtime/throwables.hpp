#pragma once

#include "base/errors.hpp"
#include "runtime/thread.hpp"

// Between Java frames, a throwable travels as the thread's pending exception. In C++ it is a JavaException. One that
// C++ code threw (throwJava, or a typed error) is only text until Java code is to see it. One that Java code threw
// holds its object in `parts().original`.
namespace classload::vm {

/// Throws an existing throwable. The Error of a soft stop is thrown as its cause; see stopper.hpp.
[[noreturn]] void throwObject(Thread& thread, Ref throwable);
/// The same as a value, to be the cause of another. Runs no Java code, and has no stack trace.
JavaException::Parts partsOf(Thread& thread, Ref throwable);
/// The object behind `error`, made now if there is none.
Ref throwableOf(Thread& thread, const JavaException& error);
/// Makes that object the pending exception.
void setPending(Thread& thread, const JavaException& error);
/// The object behind `error`, or null.
Ref originalOf(Thread& thread, const JavaException& error);

/// Throws `error` again for the host, with the stack trace and getMessage() of it and of each cause. It drops its Java
/// object, unless Java code further up this thread's stack may get the exception back.
[[noreturn]] void throwToHost(Thread& thread, const JavaException& error);

/// Returns `object`, or throws NullPointerException.
inline Ref requireNonNull(Ref object) {
  if (object == nullptr) throwJava("java.lang.NullPointerException");
  return object;
}

}  // namespace classload::vm
