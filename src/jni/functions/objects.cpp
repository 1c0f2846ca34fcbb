// References, and what works on any object: its class, its monitor, and the memory of a direct buffer.

#include "jdk/lang/thread_objects.hpp"
#include "jni/function_table.hpp"
#include "jni/jni_runtime.hpp"
#include "link/initialization.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/monitors.hpp"

namespace classload::vm {
namespace {

template <jobjectRefType kType>
jobject newGlobalReference(Environment& env, jobject reference) {
  return env.runtime().globals.add(env.objectOf(reference), kType, env.stay().loader);
}

void deleteGlobalReference(Environment& env, jobject reference) { env.runtime().globals.remove(reference); }

jobject newLocalReference(Environment& env, jobject reference) { return env.local(env.objectOf(reference)); }

void deleteLocalReference(Environment& env, jobject reference) { env.locals.remove(reference); }

jint ensureLocalCapacity(Environment& /*env*/, jint capacity) { return capacity < 0 ? JNI_ERR : JNI_OK; }

jint pushLocalFrame(Environment& env, jint capacity) {
  if (capacity < 0) return JNI_ERR;
  env.locals.pushFrame();
  return JNI_OK;
}

jobject popLocalFrame(Environment& env, jobject survivor) {
  Ref object = env.objectOf(survivor);
  if (env.locals.depth() > env.stay().frames) env.locals.popTo(env.locals.depth() - 1);
  return env.local(object);
}

jobjectRefType typeOfReference(Environment& /*env*/, jobject reference) {
  return reference == nullptr ? JNIInvalidRefType : cellOf(reference)->type;
}

jboolean isSameObject(Environment& env, jobject left, jobject right) {
  return env.objectOf(left) == env.objectOf(right);
}

jobject allocateObject(Environment& env, jclass type) {
  return env.local(newInstanceOf(env.thread(), env.requireClass(type)));
}

jclass classOfObject(Environment& env, jobject object) {
  return env.local<jclass>(mirrorOf(env.thread(), env.require(object)->type()));
}

jboolean isInstance(Environment& env, jobject reference, jclass wanted) {
  Ref object = env.objectOf(reference);
  if (object == nullptr) return JNI_TRUE;
  const RuntimeClass& type = env.requireClass(wanted);
  return !type.isPrimitive() && object->type().isSubtypeOf(type);
}

jint enterMonitor(Environment& env, jobject object) {
  Monitors::enter(env.thread(), env.require(object));
  return JNI_OK;
}

jint exitMonitor(Environment& env, jobject object) {
  Monitors::exit(env.thread(), env.require(object));
  return JNI_OK;
}

jobject wrapInBuffer(Environment& env, void* data, jlong capacity) {
  return env.local(env.runtime().directBuffers.wrap(env.thread(), data, capacity));
}

void* bufferAddress(Environment& env, jobject buffer) { return directAddressOf(env.thread(), env.objectOf(buffer)); }

jlong bufferCapacity(Environment& env, jobject buffer) { return directCapacityOf(env.thread(), env.objectOf(buffer)); }

}  // namespace

Ref newInstanceOf(Thread& thread, RuntimeClass& type) {
  if (type.isPrimitive() || type.isArray() || type.isInterface() || type.flags.isAbstract() ||
      type.kind == ObjectKind::Mirror) {
    throwJava("java.lang.InstantiationException", type.binaryName());
  }
  initializeClass(thread, type, "JNI");
  return thread.newObject(type);
}

jboolean isVirtualThreadObject(Environment& env, jobject object) {
  Ref thread = env.objectOf(object);
  return thread != nullptr && isVirtualThread(thread);
}

void addObjectFunctions(JNINativeInterface_& table) {
  table.NewGlobalRef = served<newGlobalReference<JNIGlobalRefType>>;
  table.NewWeakGlobalRef = served<newGlobalReference<JNIWeakGlobalRefType>>;
  table.DeleteGlobalRef = served<deleteGlobalReference>;
  table.DeleteWeakGlobalRef = served<deleteGlobalReference>;
  table.NewLocalRef = served<newLocalReference>;
  table.DeleteLocalRef = served<deleteLocalReference>;
  table.EnsureLocalCapacity = servedWithStatus<ensureLocalCapacity>;
  table.PushLocalFrame = servedWithStatus<pushLocalFrame>;
  table.PopLocalFrame = served<popLocalFrame>;
  table.GetObjectRefType = served<typeOfReference>;
  table.IsSameObject = served<isSameObject>;
  table.AllocObject = served<allocateObject>;
  table.GetObjectClass = served<classOfObject>;
  table.IsInstanceOf = served<isInstance>;
  table.MonitorEnter = servedWithStatus<enterMonitor>;
  table.MonitorExit = servedWithStatus<exitMonitor>;
  table.NewDirectByteBuffer = served<wrapInBuffer>;
  table.GetDirectBufferAddress = served<bufferAddress>;
  table.GetDirectBufferCapacity = servedWithStatus<bufferCapacity>;
}

}  // namespace classload::vm
