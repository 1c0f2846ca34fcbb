#include <jni.h>

#include <cstdarg>
#include <cstring>
#include <string>
#include <thread>

namespace {

using Table = JNINativeInterface_;

JavaVM* machine;
thread_local JNIEnv* env;
jclass mainClass;

void say(jobject what) {
  env->CallStaticVoidMethod(mainClass, env->GetStaticMethodID(mainClass, "say", "(Ljava/lang/Object;)V"), what);
}
void say(const std::string& text) { say(env->NewStringUTF(text.c_str())); }

std::string text(jobject object) { return object != nullptr ? "object" : "null"; }
std::string text(double number) { return std::to_string(number); }

template <class... Values>
void show(const std::string& label, Values... values) {
  say((label + ... + (" " + text(values))));
}

/// Shows and clears the pending exception.
void showThrown(bool withMessage = true) {
  jthrowable thrown = env->ExceptionOccurred();
  env->ExceptionClear();
  say(withMessage || thrown == nullptr ? static_cast<jobject>(thrown) : env->GetObjectClass(thrown));
}

template <class Result, class... Leading>
struct Listed {
  static Result call(Result (*function)(JNIEnv*, Leading..., jmethodID, va_list), Leading... leading, jmethodID id,
                     ...) {
    struct List {
      ~List() { va_end(values); }
      va_list values;
    } list;
    va_start(list.values, id);
    return function(env, leading..., id, list.values);
  }
};

template <class T, class Plain, class WithList, class WithArray, class... Leading>
void callEachWay(T value, jmethodID id, Plain plain, WithList withList, WithArray withArray, Leading... leading) {
  jvalue packed{};
  std::memcpy(&packed, &value, sizeof value);
  using Result = decltype(plain(env, leading..., id, value));
  if constexpr (std::is_void_v<Result>) {
    plain(env, leading..., id, value);
    Listed<void, Leading...>::call(withList, leading..., id, value);
    withArray(env, leading..., id, &packed);
  } else {
    const Result first = plain(env, leading..., id, value);
    const Result second = Listed<Result, Leading...>::call(withList, leading..., id, value);
    show("gave", first, second, withArray(env, leading..., id, &packed));
  }
}

// These spell the names of one type's functions.
#define CALLS(Type, value, name, descriptor)                                                                \
  callEachWay(value, env->GetMethodID(base, name, descriptor), t.Call##Type##Method, t.Call##Type##MethodV, \
              t.Call##Type##MethodA, object);                                                               \
  callEachWay(value, env->GetMethodID(base, name, descriptor), t.CallNonvirtual##Type##Method,              \
              t.CallNonvirtual##Type##MethodV, t.CallNonvirtual##Type##MethodA, object, base);              \
  callEachWay(value, env->GetStaticMethodID(base, name "Static", descriptor), t.CallStatic##Type##Method,   \
              t.CallStatic##Type##MethodV, t.CallStatic##Type##MethodA, base)

#define MEMBERS(Type, value, letter)                                                                 \
  CALLS(Type, value, "echo", "(" letter ")" letter);                                                 \
  env->Set##Type##Field(object, env->GetFieldID(derived, "field" #Type, letter), value);             \
  env->SetStatic##Type##Field(base, env->GetStaticFieldID(derived, "static" #Type, letter), value);  \
  show(#Type " fields", env->Get##Type##Field(object, env->GetFieldID(base, "field" #Type, letter)), \
       env->GetStatic##Type##Field(base, env->GetStaticFieldID(base, "static" #Type, letter)))

#define ARRAYS(Type, value)                                                                       \
  {                                                                                               \
    auto array = env->New##Type##Array(4);                                                        \
    decltype(value) region[4] = {value};                                                          \
    env->Set##Type##ArrayRegion(array, 0, 1, region);                                             \
    auto* elements = env->Get##Type##ArrayElements(array, nullptr);                               \
    elements[1] = elements[0];                                                                    \
    env->Release##Type##ArrayElements(array, elements, JNI_COMMIT);                               \
    elements[2] = value;                                                                          \
    env->Release##Type##ArrayElements(array, elements, JNI_ABORT);                                \
    elements = env->Get##Type##ArrayElements(array, nullptr);                                     \
    elements[3] = value;                                                                          \
    env->Release##Type##ArrayElements(array, elements, 0);                                        \
    env->Get##Type##ArrayRegion(array, 0, 4, region);                                             \
    show(#Type " array", env->GetArrayLength(array), region[0], region[1], region[2], region[3]); \
  }

jint two(JNIEnv*, jclass) { return 2; }

void collect() {
  jclass system = env->FindClass("java/lang/System");
  env->CallStaticVoidMethod(system, env->GetStaticMethodID(system, "gc", "()V"));
}

/// A function that JDK 17's header lacks.
template <class Function>
Function newerFunction(int index) {
  return reinterpret_cast<const Function*>(env->functions)[index];
}

}  // namespace

extern "C" {

jint JNI_OnLoad(JavaVM* vm, void*) {
  machine = vm;
  vm->GetEnv(reinterpret_cast<void**>(&env), JNI_VERSION_1_8);
  mainClass = static_cast<jclass>(env->NewGlobalRef(env->FindClass("Main")));
  say("loaded");
  return JNI_VERSION_10;
}

void Java_Main_members(JNIEnv*, jclass) {
  const Table& t = *env->functions;
  jclass base = env->FindClass("Main$Base");
  jclass derived = env->FindClass("Main$Derived");
  jmethodID constructor = env->GetMethodID(derived, "<init>", "(IDLjava/lang/String;)V");
  jvalue arguments[3];
  arguments[0].i = 1;
  arguments[1].d = 2;
  arguments[2].l = nullptr;
  env->NewObjectA(derived, constructor, arguments);
  Listed<jobject, jclass>::call(t.NewObjectV, derived, constructor, 3, 4.0, env->NewStringUTF("list"));
  t.NewObject(env, derived, constructor, 5, 6.0, env->NewStringUTF("plain"));
  jobject object = env->AllocObject(derived);
  MEMBERS(Boolean, static_cast<jboolean>(JNI_TRUE), "Z");
  MEMBERS(Byte, static_cast<jbyte>(-2), "B");
  MEMBERS(Char, static_cast<jchar>(0xffee), "C");
  MEMBERS(Short, static_cast<jshort>(-300), "S");
  MEMBERS(Int, static_cast<jint>(-70000), "I");
  MEMBERS(Long, static_cast<jlong>(-5000000000), "J");
  MEMBERS(Float, static_cast<jfloat>(1.5F), "F");
  MEMBERS(Double, static_cast<jdouble>(-2.25), "D");
  MEMBERS(Object, static_cast<jobject>(env->NewStringUTF("text")), "Ljava/lang/Object;");
  CALLS(Void, 7, "run", "(I)V");

  jmethodID run = env->GetMethodID(base, "run", "(I)V");
  jobject method = env->ToReflectedMethod(base, run, JNI_FALSE);
  jfieldID fieldInt = env->GetFieldID(base, "fieldInt", "I");
  jobject field = env->ToReflectedField(base, fieldInt, JNI_FALSE);
  say(method);
  say(field);
  say(env->ToReflectedMethod(derived, constructor, JNI_FALSE));
  show("reflected", env->FromReflectedMethod(method) == run, env->FromReflectedField(field) == fieldInt);
  env->GetMethodID(base, "runStatic", "(I)V");
  showThrown(false);
  env->GetFieldID(base, "fieldInt", "J");
  showThrown(false);
  env->AllocObject(env->FindClass("java/util/List"));
  showThrown();

  jclass system = env->FindClass("java/lang/System");
  show("out", env->GetStaticObjectField(system, env->GetStaticFieldID(system, "out", "Ljava/io/PrintStream;")));
}

void Java_Main_arrays(JNIEnv*, jclass) {
  ARRAYS(Boolean, static_cast<jboolean>(JNI_TRUE))
  ARRAYS(Byte, static_cast<jbyte>(-2))
  ARRAYS(Char, static_cast<jchar>(0xffee))
  ARRAYS(Short, static_cast<jshort>(-300))
  ARRAYS(Int, static_cast<jint>(-70000))
  ARRAYS(Long, static_cast<jlong>(-5000000000))
  ARRAYS(Float, static_cast<jfloat>(1.5F))
  ARRAYS(Double, static_cast<jdouble>(-2.25))
  jintArray numbers = env->NewIntArray(2);
  auto* critical = static_cast<jint*>(env->GetPrimitiveArrayCritical(numbers, nullptr));
  critical[1] = 9;
  env->ReleasePrimitiveArrayCritical(numbers, critical, 0);
  jint region[2];
  env->GetIntArrayRegion(numbers, 1, 1, region);
  show("critical", region[0]);
  env->GetIntArrayRegion(numbers, 1, 2, region);
  showThrown();

  jobjectArray words = env->NewObjectArray(2, env->FindClass("java/lang/String"), env->NewStringUTF("first"));
  env->SetObjectArrayElement(words, 1, env->NewStringUTF("second"));
  say(env->GetObjectArrayElement(words, 0));
  say(env->GetObjectArrayElement(words, 1));
  env->GetObjectArrayElement(words, 2);
  showThrown();
  env->SetObjectArrayElement(words, 0, mainClass);
  showThrown();
  env->NewByteArray(-1);
  showThrown();
}

void Java_Main_strings(JNIEnv*, jclass, jstring string) {
  show("lengths", env->GetStringLength(string), env->GetStringUTFLength(string));
  const char* utf = env->GetStringUTFChars(string, nullptr);
  show("utf", std::strlen(utf), static_cast<unsigned char>(utf[1]), env->GetStringLength(env->NewStringUTF(utf)));
  env->ReleaseStringUTFChars(string, utf);
  const jchar* chars = env->GetStringChars(string, nullptr);
  show("chars", chars[2], chars[3]);
  say(env->NewString(chars + 5, 1));
  env->ReleaseStringChars(string, chars);
  chars = env->GetStringCritical(string, nullptr);
  const jchar last = chars[5];
  env->ReleaseStringCritical(string, chars);
  jchar region[2];
  env->GetStringRegion(string, 4, 2, region);
  char bytes[8] = "xxxxxxx";
  env->GetStringUTFRegion(string, 0, 3, bytes);
  show("regions", last, region[0], region[1], std::strlen(bytes));
  env->GetStringRegion(string, 5, 2, region);
  showThrown(false);
  const bool hasLong = env->GetVersion() >= 24 << 16;
  show("as long", hasLong ? newerFunction<jlong (*)(JNIEnv*, jstring)>(235)(env, string) : 12);
}

void Java_Main_classes(JNIEnv*, jclass, jbyteArray late, jobject loader) {
  jbyte* bytes = env->GetByteArrayElements(late, nullptr);
  jclass defined = env->DefineClass("Late", loader, bytes, env->GetArrayLength(late));
  say(env->AllocObject(defined));
  env->DefineClass("Other", loader, bytes, 10);
  showThrown(false);
  env->ReleaseByteArrayElements(late, bytes, JNI_ABORT);
  jclass list = env->FindClass("java/util/List");
  say(env->GetSuperclass(defined));
  say(env->GetSuperclass(list));
  say(env->FindClass("[[I"));
  say(env->GetModule(list));
  show("types", env->IsSameObject(defined, env->FindClass("Late")), env->IsAssignableFrom(defined, list),
       env->IsAssignableFrom(env->FindClass("java/util/ArrayList"), list), env->IsInstanceOf(late, list),
       env->IsInstanceOf(nullptr, list), env->IsInstanceOf(late, env->GetObjectClass(late)));
  env->FindClass("no/Such");
  showThrown();
  const bool hasVirtual = env->GetVersion() >= 21 << 16;
  show("virtual", hasVirtual && newerFunction<jboolean (*)(JNIEnv*, jobject)>(234)(env, loader));
}

void Java_Main_references(JNIEnv*, jclass) {
  jobject local = env->NewStringUTF("kept");
  jobject global = env->NewGlobalRef(local);
  jweak weak = env->NewWeakGlobalRef(local);
  show("kinds", env->GetObjectRefType(local), env->GetObjectRefType(global), env->GetObjectRefType(weak));
  env->DeleteLocalRef(local);
  collect();
  show("frames", env->EnsureLocalCapacity(100), env->PushLocalFrame(4));
  local = env->PopLocalFrame(env->NewLocalRef(weak));
  env->DeleteGlobalRef(global);
  collect();
  show("alive", env->IsSameObject(weak, local), env->IsSameObject(weak, nullptr));
  env->DeleteLocalRef(local);
  collect();
  show("cleared", env->IsSameObject(weak, nullptr), env->NewLocalRef(weak));
  env->DeleteWeakGlobalRef(weak);
  show("entered", env->MonitorEnter(mainClass));
  show("left", env->MonitorExit(mainClass));
  const jint status = env->MonitorExit(mainClass);
  showThrown(false);
  show("not held", status < 0);
}

void Java_Main_exceptions(JNIEnv*, jclass) {
  env->ThrowNew(env->FindClass("java/io/IOException"), "from C");
  const bool wasPending = env->ExceptionCheck();
  showThrown();
  env->ThrowNew(env->FindClass("java/io/IOException"), nullptr);
  env->ExceptionDescribe();
  show("pending", wasPending, env->ExceptionCheck());
  env->CallStaticVoidMethod(mainClass, env->GetStaticMethodID(mainClass, "fail", "()V"));
  jthrowable thrown = env->ExceptionOccurred();
  env->ExceptionClear();
  collect();
  env->Throw(thrown);
}

void Java_Main_threads(JNIEnv*, jclass) {
  JavaVM* asked = nullptr;
  void* own = nullptr;
  env->GetJavaVM(&asked);
  show("machine", asked == machine, machine->GetEnv(&own, 0x7f0000), machine->DetachCurrentThread() < 0);
  for (const auto attach : {&JavaVM::AttachCurrentThread, &JavaVM::AttachCurrentThreadAsDaemon}) {
    std::thread([&] {
      const jint before = machine->GetEnv(&own, JNI_VERSION_1_6);
      JavaVMAttachArgs arguments{JNI_VERSION_1_6, const_cast<char*>("visitor"), nullptr};
      (machine->*attach)(reinterpret_cast<void**>(&env), &arguments);
      jobject kept = env->NewStringUTF("kept between calls");
      collect();
      say(kept);
      show("attached", before, machine->GetEnv(&own, JNI_VERSION_1_6));
      env->CallStaticVoidMethod(mainClass, env->GetStaticMethodID(env->FindClass("Main"), "greet", "()V"));
      env->CallStaticVoidMethod(mainClass, env->GetStaticMethodID(mainClass, "fail", "()V"));
      showThrown();
      machine->DetachCurrentThread();
    }).join();
  }
}

jobject Java_Main_buffers(JNIEnv*, jclass, jobject direct, jobject heap) {
  auto* bytes = static_cast<jbyte*>(env->GetDirectBufferAddress(direct));
  show("buffers", bytes[0], env->GetDirectBufferCapacity(direct), env->GetDirectBufferCapacity(heap),
       env->GetDirectBufferAddress(heap) == nullptr);
  bytes[1] = 44;
  static jbyte own[] = {7, 8, 9};
  jobject wrapped = env->NewDirectByteBuffer(own, sizeof own);
  show("wrapped", env->GetDirectBufferAddress(wrapped) == own);
  return wrapped;
}

jint Java_Main_up(JNIEnv*, jclass type, jint depth) {
  return env->CallStaticIntMethod(type, env->GetStaticMethodID(type, "down", "(I)I"), depth);
}

jboolean Java_Main_holdsLock(JNIEnv*, jclass type) {
  jclass thread = env->FindClass("java/lang/Thread");
  return env->CallStaticBooleanMethod(thread, env->GetStaticMethodID(thread, "holdsLock", "(Ljava/lang/Object;)Z"),
                                      type);
}

jint Java_Main_overloaded___3ILjava_lang_String_2(JNIEnv*, jclass, jintArray, jstring) { return 1; }
jint Java_Main_overloaded__J(JNIEnv*, jclass, jlong) { return 2; }
jint Java_Main_under_1score_00024_000e9(JNIEnv*, jclass) { return 3; }
jint Java_Main_rebound(JNIEnv*, jclass) { return 1; }
jbyte Java_Main_negativeByte(JNIEnv*, jclass) { return -3; }
jchar Java_Main_highChar(JNIEnv*, jclass) { return 0xfffe; }

void Java_Main_rebind(JNIEnv*, jclass type, jboolean on) {
  JNINativeMethod method{const_cast<char*>("rebound"), const_cast<char*>("()I"), reinterpret_cast<void*>(two)};
  show("bound", on ? env->RegisterNatives(type, &method, 1) : env->UnregisterNatives(type));
  method.name = const_cast<char*>("unknown");
  env->RegisterNatives(type, &method, 1);
  showThrown(false);
}

jdouble Java_Main_many(JNIEnv*, jclass, jboolean z, jbyte b, jchar c, jshort s, jint i, jlong j, jfloat f, jdouble d,
                       jobject o, jint i2, jfloat f2, jdouble d2, jfloat f3, jdouble d3, jfloat f4, jdouble d4,
                       jfloat f5, jlong j2) {
  show("many", z, b, c, s, i, j, f, d, o, i2, f2, d2, f3, d3, f4, d4, f5, j2);
  return f + d;
}
}
