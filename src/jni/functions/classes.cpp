// Classes, the IDs of their members, and the registration of their native methods.

#include <algorithm>

#include "base/errors.hpp"
#include "classfile/modified_utf8.hpp"
#include "jdk/boot/class_context.hpp"
#include "jdk/jdk.hpp"
#include "jdk/reflect/members.hpp"
#include "jni/function_table.hpp"
#include "jni/jni_runtime.hpp"
#include "link/initialization.hpp"
#include "link/member_lookup.hpp"
#include "loader/definition.hpp"
#include "loader/loaders.hpp"
#include "loader/loading.hpp"
#include "runtime/mirrors.hpp"

namespace classload::vm {
namespace {

std::string_view requireText(const char* text) {
  if (text == nullptr) throwJava("java.lang.NullPointerException");
  return text;
}

jclass localClass(Environment& env, RuntimeClass& type) { return env.local<jclass>(mirrorOf(env.thread(), type)); }

RuntimeClass& initializedClass(Environment& env, jclass reference) {
  RuntimeClass& type = env.requireClass(reference);
  if (!type.isArray() && !type.isPrimitive()) initializeClass(env.thread(), type, "JNI");
  return type;
}

jclass defineClassFromBytes(Environment& env, const char* name, jobject loader, const jbyte* bytes, jsize length) {
  Thread& thread = env.thread();
  if (bytes == nullptr || length < 0) throwJava("java.lang.ClassFormatError", "Truncated class file");
  const auto* start = reinterpret_cast<const std::uint8_t*>(bytes);
  Definition definition{.bytes = std::vector(start, start + length),
                        .origin = {.protectionDomain = domainForOrigin(thread, nullptr)}};
  if (name != nullptr) definition.name = name;
  Loader& definer = Jdk::of(thread).loaderOf(thread, env.objectOf(loader));
  return localClass(env, defineClass(thread, definer, std::move(definition)));
}

jclass findClass(Environment& env, const char* given) {
  if (given == nullptr) throwJava("java.lang.NoClassDefFoundError", "No class name given");
  std::string_view name = given;
  // HotSpot takes a descriptor too, and libraries rely on it.
  if (name.starts_with('L') && name.ends_with(';')) name = name.substr(1, name.size() - 2);
  Thread& thread = env.thread();
  Loader& loader = env.stay().findsClasses ? *env.stay().loader : thread.world().get<Loaders>().system();
  RuntimeClass& type = loadClass(thread, loader, name, nullptr);
  if (!type.isArray()) initializeClass(thread, type, "JNI");
  return localClass(env, type);
}

jclass superclassOf(Environment& env, jclass reference) {
  const RuntimeClass& type = env.requireClass(reference);
  return type.isInterface() || type.superclass == nullptr ? nullptr : localClass(env, *type.superclass);
}

jboolean isAssignable(Environment& env, jclass from, jclass to) {
  const RuntimeClass& source = env.requireClass(from);
  const RuntimeClass& target = env.requireClass(to);
  return source.isPrimitive() || target.isPrimitive() ? &source == &target : source.isSubtypeOf(target);
}

jobject moduleOfClass(Environment& env, jclass type) {
  return env.local(moduleObjectOf(env.thread(), env.requireClass(type)));
}

template <bool kIsStatic>
jmethodID findMethodId(Environment& env, jclass reference, const char* givenName, const char* givenDescriptor) {
  const RuntimeClass& type = initializedClass(env, reference);
  const std::string_view name = givenName != nullptr ? givenName : "<init>";
  const std::string_view descriptor = requireText(givenDescriptor);
  RuntimeMethod* method = nullptr;
  if (!type.isPrimitive() && !descriptor.empty()) {
    method = name == "<init>" ? type.findMethod(name, descriptor) : lookUpMethod(type, name, descriptor);
  }
  if (method == nullptr || method->flags().isStatic() != kIsStatic || method->descriptor() != descriptor) {
    throw NoSuchMethodError(
        modifiedToUtf8(concat(kIsStatic ? "static " : "", type.descriptor(), '.', name, descriptor)));
  }
  return reinterpret_cast<jmethodID>(method);
}

template <bool kIsStatic>
jfieldID findFieldId(Environment& env, jclass reference, const char* name, const char* descriptor) {
  const RuntimeClass& type = initializedClass(env, reference);
  RuntimeField* field = nullptr;
  if (!requireText(descriptor).empty()) field = lookUpField(type, requireText(name), descriptor);
  if (field == nullptr || field->flags().isStatic() != kIsStatic) {
    throw NoSuchFieldError(modifiedToUtf8(requireText(name)));
  }
  return reinterpret_cast<jfieldID>(field);
}

jmethodID fromReflectedMethod(Environment& env, jobject object) {
  RuntimeMethod& method = reflectedMethod(env.thread(), env.require(object));
  initializeClass(env.thread(), *method.owner, "JNI");
  return reinterpret_cast<jmethodID>(&method);
}

jfieldID fromReflectedField(Environment& env, jobject object) {
  RuntimeField& field = reflectedField(env.thread(), env.require(object));
  initializeClass(env.thread(), *field.owner, "JNI");
  return reinterpret_cast<jfieldID>(&field);
}

jobject toReflectedMethod(Environment& env, jclass /*type*/, jmethodID method, jboolean /*isStatic*/) {
  return env.local(newMethodObject(env.thread(), memberOf<RuntimeMethod>(method)));
}

jobject toReflectedField(Environment& env, jclass /*type*/, jfieldID field, jboolean /*isStatic*/) {
  return env.local(newFieldObject(env.thread(), memberOf<RuntimeField>(field)));
}

RuntimeMethod& methodToRegister(const RuntimeClass& type, std::string_view name, std::string_view descriptor) {
  RuntimeMethod* method = descriptor.empty() ? nullptr : lookUpMethod(type, name, descriptor);
  if (method == nullptr) {
    throw NoSuchMethodError(
        concat("Method ", type.binaryName(), '.', modifiedToUtf8(concat(name, descriptor)), " not found"));
  }
  if (!method->flags().isNative()) {
    throw NoSuchMethodError(concat("Method '", method->describe(), "' is not declared as native"));
  }
  if (method->owner->isJdkCode) {
    throw NoSuchMethodError(concat("Method '", method->describe(), "' is the JDK's, and cannot be registered"));
  }
  return *method;
}

jint registerNatives(Environment& env, jclass reference, const JNINativeMethod* methods, jint count) {
  const RuntimeClass& type = env.requireClass(reference);
  for (const JNINativeMethod& each : std::span(methods, std::max(count, 0))) {
    RuntimeMethod& method = methodToRegister(type, requireText(each.name), requireText(each.signature));
    env.runtime().nativeMethods.setFunction(env.thread(), method, each.fnPtr, env.stay().loader);
  }
  return JNI_OK;
}

jint unregisterNatives(Environment& env, jclass reference) {
  const RuntimeClass& type = env.requireClass(reference);
  for (RuntimeMethod& method : type.methods) {
    if (!method.flags().isNative() || type.isJdkCode) continue;
    env.runtime().nativeMethods.setFunction(env.thread(), method, nullptr, nullptr);
  }
  return JNI_OK;
}

jint versionOfJni(JNIEnv* env) noexcept { return static_cast<Environment*>(env)->runtime().version(); }

jint getJavaVm(Environment& env, JavaVM** result) {
  *result = env.runtime().libraries.javaVmFor(env.stay().loader);
  return JNI_OK;
}

}  // namespace

void addClassFunctions(JNINativeInterface_& table) {
  table.GetVersion = versionOfJni;
  table.GetJavaVM = servedWithStatus<getJavaVm>;
  table.DefineClass = served<defineClassFromBytes>;
  table.FindClass = served<findClass>;
  table.GetSuperclass = served<superclassOf>;
  table.IsAssignableFrom = served<isAssignable>;
  table.GetModule = served<moduleOfClass>;
  table.GetMethodID = served<findMethodId<false>>;
  table.GetStaticMethodID = served<findMethodId<true>>;
  table.GetFieldID = served<findFieldId<false>>;
  table.GetStaticFieldID = served<findFieldId<true>>;
  table.FromReflectedMethod = served<fromReflectedMethod>;
  table.FromReflectedField = served<fromReflectedField>;
  table.ToReflectedMethod = served<toReflectedMethod>;
  table.ToReflectedField = served<toReflectedField>;
  table.RegisterNatives = servedWithStatus<registerNatives>;
  table.UnregisterNatives = servedWithStatus<unregisterNatives>;
}

}  // namespace classload::vm
