// The invocation interface, as far as a library needs it.

#include "jni/java_vm.hpp"

#include <map>

#include "classfile/modified_utf8.hpp"
#include "jdk/jdk.hpp"
#include "jdk/lang/thread_objects.hpp"
#include "jni/jni_runtime.hpp"
#include "runtime/fields.hpp"
#include "runtime/monitors.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

std::shared_ptr<JniRuntime> runtimeBehind(JavaVM* machine) { return static_cast<LibraryVm*>(machine)->runtime(); }

Environment* usableEnvironment(const JniRuntime* runtime) {
  Environment* env = runtime != nullptr ? Environment::find(*runtime) : nullptr;
  return env != nullptr && env->isInUse() ? env : nullptr;
}

jint getEnvironment(JavaVM* machine, void** result, jint version) noexcept {
  *result = nullptr;
  const std::shared_ptr<JniRuntime> runtime = runtimeBehind(machine);
  Environment* env = usableEnvironment(runtime.get());
  if (env == nullptr) return JNI_EDETACHED;
  if (!runtime->supports(version)) return JNI_EVERSION;
  *result = static_cast<JNIEnv*>(env);
  return JNI_OK;
}

void makeThreadObject(Thread& thread, const JavaVMAttachArgs* arguments, bool isDaemon) {
  thread.prepare();
  const bool isNamed = arguments != nullptr && arguments->name != nullptr;
  Ref object = isNamed ? attachThreadObject(thread, modifiedToUtf8(arguments->name)) : currentThreadObject(thread);
  setField(settingsOf(thread, object), "daemon", isDaemon);
}

template <bool kIsDaemon>
jint attachThread(JavaVM* machine, void** result, void* untypedArguments) noexcept try {
  *result = nullptr;
  const std::shared_ptr<JniRuntime> runtime = runtimeBehind(machine);
  if (!runtime) return JNI_ERR;
  Environment& env = Environment::of(*runtime);
  if (usableEnvironment(runtime.get()) == nullptr) {
    const auto* arguments = static_cast<const JavaVMAttachArgs*>(untypedArguments);
    if (arguments != nullptr && !runtime->supports(arguments->version)) arguments = nullptr;
    runtime->enter([&](Thread& thread) {
      const bool isNew = thread.object == nullptr && !thread.hasFrames();
      if (isNew) makeThreadObject(thread, arguments, kIsDaemon);
      env.locals.pushFrame();
      env.outermostStay() = {.loader = runtime->libraries.loaderOf(*machine), .frames = env.locals.depth()};
      runtime->noteAttachment(env, {machine, isNew});
      if (isNew) static_cast<LibraryVm*>(machine)->hasHadThreads = true;
    });
  }
  *result = static_cast<JNIEnv*>(&env);
  return JNI_OK;
} catch (...) {
  return JNI_ERR;
}

void endAttachment(Environment& env) {
  Thread& thread = env.thread();
  Ref uncaught = thread.keep(env.outermostStay().pending);
  env.locals.popTo(0);
  env.outermostStay() = {};
  if (!env.attachment.hasMadeThreadObject || thread.hasFrames()) return;
  while (thread.holdsMonitors()) Monitors::exit(thread, thread.heldMonitors().back().object);
  try {
    if (uncaught != nullptr) throwObject(thread, uncaught);
  } catch (const JavaException& error) {
    dispatchUncaught(thread, error);
  }
  Jdk::of(thread).releaseThread(thread);
}

jint detachThread(JavaVM* machine) noexcept {
  const std::shared_ptr<JniRuntime> runtime = runtimeBehind(machine);
  Environment* env = usableEnvironment(runtime.get());
  if (env == nullptr) return JNI_OK;
  if (env->isInNativeCall()) return JNI_ERR;
  // The Runtime has let go of a thread that is ending, and would take it for a new one.
  const bool isEnding = Environment::isThreadEnding();
  if (!isEnding || env->attachment.hasMadeThreadObject) env->serve([&] { endAttachment(*env); });
  runtime->noteAttachment(*env, {});
  if (isEnding) Environment::dropUnused();
  return JNI_OK;
}

/// The Runtime is the host's to destroy.
jint refuseToDestroy(JavaVM* /*machine*/) noexcept { return JNI_ERR; }

constexpr JNIInvokeInterface_ kInvocationInterface{.DestroyJavaVM = refuseToDestroy,
                                                   .AttachCurrentThread = attachThread<false>,
                                                   .DetachCurrentThread = detachThread,
                                                   .GetEnv = getEnvironment,
                                                   .AttachCurrentThreadAsDaemon = attachThread<true>};

}  // namespace

LibraryVm::LibraryVm() : JavaVM{&kInvocationInterface} {}

LibraryVm& LibraryVm::of(const std::string& path) {
  struct Files {
    std::mutex mutex;
    std::map<std::string, LibraryVm> byPath;
  };
  // It is never destroyed, as the threads of libraries may still run during exit().
  static Files& files = *new Files;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)
  const std::lock_guard guard(files.mutex);
  return files.byPath[path];
}

LibraryVm::Owner LibraryVm::claim(const Owner& claimant) {
  const std::lock_guard guard(mutex_);
  if (phase_ != Phase::Free) return {phase_, runtime_.lock(), loaderId_, busy_};
  hasHadThreads = false;
  phase_ = claimant.phase;
  runtime_ = claimant.runtime;
  loaderId_ = claimant.loaderId;
  busy_ = claimant.busy;
  return {};
}

void LibraryVm::setPhase(Phase phase, const JNIEnv* busy) {
  const std::lock_guard guard(mutex_);
  phase_ = phase;
  busy_ = busy;
}

std::shared_ptr<JniRuntime> LibraryVm::runtime() {
  const std::lock_guard guard(mutex_);
  return runtime_.lock();
}

}  // namespace classload::vm
