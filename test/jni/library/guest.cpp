// The native half of java/Guest.java.

#include <jni.h>
#include <pthread.h>

namespace {

// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables)
JavaVM* machine;
jint* unloads;
jint stopsSeen;
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

/// Calls `run()` for as long as it throws nothing, and then tries to carry on.
void runUntilThrown(JNIEnv* env, jobject task) {
  jmethodID run = env->GetMethodID(env->GetObjectClass(task), "run", "()V");
  while (env->ExceptionCheck() == JNI_FALSE) env->CallVoidMethod(task, run);
  if (env->ExceptionOccurred() != nullptr) ++stopsSeen;
  env->ExceptionClear();
}

void* visit(void* task) {
  JNIEnv* env = nullptr;
  machine->AttachCurrentThread(reinterpret_cast<void**>(&env), nullptr);
  runUntilThrown(env, static_cast<jobject>(task));
  env->DeleteGlobalRef(static_cast<jobject>(task));
  machine->DetachCurrentThread();
  return nullptr;
}

pthread_key_t lastWords;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

void detachAtEnd(void* wasAttached) {
  JNIEnv* env = nullptr;
  *static_cast<bool*>(wasAttached) =
      machine->GetEnv(reinterpret_cast<void**>(&env), JNI_VERSION_1_8) == JNI_OK && env->ExceptionCheck() == JNI_FALSE;
  machine->DetachCurrentThread();
}

void* attachUntilEnd(void* wasAttached) {
  void* env = nullptr;
  machine->AttachCurrentThread(&env, nullptr);
  pthread_setspecific(lastWords, wasAttached);
  return nullptr;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): JNI dictates the names
extern "C" {

JNIEXPORT jint JNI_OnLoad(JavaVM* vm, void* /*reserved*/) {
  machine = vm;
  unloads = nullptr;
  stopsSeen = 0;
  return JNI_VERSION_1_8;
}

JNIEXPORT void JNI_OnUnload(JavaVM* vm, void* /*reserved*/) {
  void* env = nullptr;
  if (unloads != nullptr && vm->GetEnv(&env, JNI_VERSION_1_8) == JNI_OK) ++*unloads;
}

JNIEXPORT jint Java_Guest_answer(JNIEnv* /*env*/, jclass /*type*/) { return 42; }

JNIEXPORT jint Java_Guest_stopsSeen(JNIEnv* /*env*/, jclass /*type*/) { return stopsSeen; }

JNIEXPORT void Java_Guest_countUnloadsIn(JNIEnv* env, jclass /*type*/, jobject buffer) {
  unloads = static_cast<jint*>(env->GetDirectBufferAddress(buffer));
}

JNIEXPORT void Java_Guest_leakClass(JNIEnv* env, jclass type) { env->NewGlobalRef(type); }

JNIEXPORT void Java_Guest_repeat(JNIEnv* env, jclass /*type*/, jobject task) { runUntilThrown(env, task); }

JNIEXPORT void Java_Guest_runOnce(JNIEnv* env, jclass /*type*/, jobject task) {
  env->CallVoidMethod(task, env->GetMethodID(env->GetObjectClass(task), "run", "()V"));
}

JNIEXPORT void Java_Guest_repeatOnOwnThread(JNIEnv* env, jclass /*type*/, jobject task) {
  pthread_t thread{};
  pthread_create(&thread, nullptr, visit, env->NewGlobalRef(task));
  pthread_join(thread, nullptr);
}

JNIEXPORT jboolean Java_Guest_isAttachedInDestructor(JNIEnv* /*env*/, jclass /*type*/) {
  bool wasAttached = false;
  pthread_key_create(&lastWords, detachAtEnd);
  pthread_t thread{};
  pthread_create(&thread, nullptr, attachUntilEnd, &wasAttached);
  pthread_join(thread, nullptr);
  pthread_key_delete(lastWords);
  return wasAttached ? JNI_TRUE : JNI_FALSE;
}

/// Says in the first int that it has begun, and returns once the second is set.
JNIEXPORT void Java_Guest_block(JNIEnv* env, jclass /*type*/, jobject buffer) {
  auto* flags = static_cast<jint*>(env->GetDirectBufferAddress(buffer));
  __atomic_store_n(&flags[0], 1, __ATOMIC_SEQ_CST);
  while (__atomic_load_n(&flags[1], __ATOMIC_SEQ_CST) == 0) sched_yield();
}
}
// NOLINTEND(readability-identifier-naming)
