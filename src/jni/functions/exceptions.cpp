// The pending exception.

#include <cstdio>
#include <cstdlib>

#include "classfile/modified_utf8.hpp"
#include "jdk/lang/thread_objects.hpp"
#include "jni/function_table.hpp"

#include "loader/loading.hpp"
#include "runtime/calls.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {
namespace {

void requireThrowable(Thread& thread, const RuntimeClass& type) {
  if (type.isPrimitive() || !type.isSubclassOf(bootClass(thread, "java/lang/Throwable"))) {
    throwJava("java.lang.IllegalArgumentException", concat("JNI cannot throw a ", type.binaryName()));
  }
}

jint throwExisting(Environment& env, jthrowable reference) {
  Ref throwable = env.require(reference);
  requireThrowable(env.thread(), throwable->type());
  env.stay().pending = throwable;
  return JNI_OK;
}

jint throwNew(Environment& env, jclass reference, const char* message) {
  Thread& thread = env.thread();
  RuntimeClass& type = env.requireClass(reference);
  requireThrowable(thread, type);
  const std::string_view descriptor = message != nullptr ? "(Ljava/lang/String;)V" : "()V";
  RuntimeMethod* constructor = type.findMethod("<init>", descriptor);
  if (constructor == nullptr) throw NoSuchMethodError(concat(type.binaryName(), ".<init>", descriptor));
  Ref throwable = newInstanceOf(thread, type);
  if (message != nullptr) {
    call(thread, *constructor, throwable, newString(thread, decodeModifiedUtf8(message)));
  } else {
    call(thread, *constructor, throwable);
  }
  env.stay().pending = throwable;
  return JNI_OK;
}

jthrowable pendingException(Environment& env) { return env.local<jthrowable>(env.stay().pending); }

/// A stop counts as pending until the native code has returned.
jboolean hasPendingException(JNIEnv* given) noexcept {
  const Environment::Stay& stay = static_cast<Environment*>(given)->stay();
  return stay.pending != nullptr || stay.stop != nullptr;
}

void clearException(Environment& env) {
  if (!env.stay().stop) env.stay().pending = nullptr;
}

void describeException(Environment& env) {
  if (env.stay().pending == nullptr || env.stay().stop) return;
  Thread& thread = env.thread();
  Ref throwable = thread.keep(std::exchange(env.stay().pending, nullptr));
  printToHost(thread, concat("Exception in thread \"", nameOfThread(thread), "\" "));
  try {
    callVirtual(thread, throwable, "printStackTrace", "()V");
  } catch (const JavaException&) {  // NOLINT(bugprone-empty-catch): this function leaves nothing pending
  }
}

/// The specification says that it does not return, so the code after its call may not exist.
[[noreturn]] void fatalError(JNIEnv* /*env*/, const char* message) noexcept {
  static_cast<void>(std::fprintf(stderr, "FATAL ERROR in native method: %s\n", message != nullptr ? message : ""));
  std::abort();
}

}  // namespace

void addExceptionFunctions(JNINativeInterface_& table) {
  table.Throw = servedWithStatus<throwExisting>;
  table.ThrowNew = servedWithStatus<throwNew>;
  table.ExceptionOccurred = served<pendingException>;
  table.ExceptionCheck = hasPendingException;
  table.ExceptionClear = served<clearException>;
  table.ExceptionDescribe = served<describeException>;
  table.FatalError = fatalError;
}

}  // namespace classload::vm
