#include "jdk/reflect/members.hpp"

#include "classfile/descriptor.hpp"
#include "jdk/reflect/java_arrays.hpp"
#include "jdk/reflect/reflection_natives.hpp"
#include "link/initialization.hpp"
#include "link/linking.hpp"
#include "link/resolution.hpp"
#include "loader/loading.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kField = "java/lang/reflect/Field";
constexpr std::string_view kMethod = "java/lang/reflect/Method";
constexpr std::string_view kConstructor = "java/lang/reflect/Constructor";
constexpr std::string_view kRecordComponent = "java/lang/reflect/RecordComponent";
constexpr std::string_view kParameter = "java/lang/reflect/Parameter";
constexpr std::string_view kAnnotations = "RuntimeVisibleAnnotations";
constexpr std::string_view kTypeAnnotations = "RuntimeVisibleTypeAnnotations";

constexpr unsigned kVisibility = acc::kPublic | acc::kPrivate | acc::kProtected;
constexpr unsigned kMemberModifiers = kVisibility | acc::kStatic | acc::kFinal | acc::kSynthetic;
constexpr unsigned kFieldModifiers = kMemberModifiers | acc::kVolatile | acc::kTransient | acc::kEnum;
constexpr unsigned kMethodModifiers =
    kMemberModifiers | acc::kSynchronized | acc::kBridge | acc::kVarargs | acc::kNative | acc::kAbstract | acc::kStrict;

Ref signatureAt(Thread& thread, const RuntimeClass& type, std::uint32_t tableAt) {
  const std::string_view signature = type.file.keepWhole().signature(tableAt);
  return signature.empty() ? nullptr : internedString(thread, signature);
}

Ref typeMirror(Thread& thread, const RuntimeClass& user, std::string_view descriptor) {
  return mirrorOf(thread, loadType(thread, user, descriptor));
}

Ref parameterMirrors(Thread& thread, const RuntimeMethod& method) {
  std::vector<RuntimeClass*> types;
  for (const std::string_view type : parameterTypes(method.descriptor())) {
    types.push_back(&loadType(thread, *method.owner, type));
  }
  return newMirrorArray(thread, types);
}

Ref exceptionMirrors(Thread& thread, const RuntimeMethod& method) {
  std::vector<RuntimeClass*> types;
  for (const std::uint16_t index : method.owner->file.keepWhole().declaredExceptions(*method.info)) {
    types.push_back(&resolveClass(thread, *method.owner, index));
  }
  return newMirrorArray(thread, types);
}

// A member's object names it by its class and its index there, which the JDK calls its slot.
template <class Member>
Member& memberBehind(Thread& thread, Ref object, std::span<Member> RuntimeClass::*table) {
  const std::span<Member> members = classOf(requireNonNull(getField(thread, object, "clazz"))).*table;
  const auto slot = static_cast<std::size_t>(getField<std::int32_t>(thread, object, "slot"));
  if (slot >= members.size())
    throwJava("java.lang.InternalError", "a reflected member has a slot that its class lacks");
  return members[slot];
}

Ref getDeclaredFields(Thread& thread, Ref mirror, bool publicOnly) {
  RuntimeClass& type = classOf(mirror);
  if (type.file.exists()) linkClass(thread, type);
  std::vector<Ref> objects;
  for (RuntimeField& field : type.fields) {
    if (!publicOnly || field.flags().isPublic()) objects.push_back(newFieldObject(thread, field));
  }
  return newArrayOf(thread, kField, objects);
}

Ref declaredExecutables(Thread& thread, RuntimeClass& type, bool publicOnly, bool constructors) {
  if (type.file.exists()) linkClass(thread, type);
  std::vector<Ref> objects;
  for (RuntimeMethod& method : type.methods) {
    if (method.isConstructor() != constructors || method.name() == "<clinit>") continue;
    if (!publicOnly || method.flags().isPublic()) objects.push_back(newMethodObject(thread, method));
  }
  return newArrayOf(thread, constructors ? kConstructor : kMethod, objects);
}

Ref getDeclaredMethods(Thread& thread, Ref mirror, bool publicOnly) {
  return declaredExecutables(thread, classOf(mirror), publicOnly, false);
}

Ref getDeclaredConstructors(Thread& thread, Ref mirror, bool publicOnly) {
  return declaredExecutables(thread, classOf(mirror), publicOnly, true);
}

Ref newRecordComponent(Thread& thread, RuntimeClass& record, const RecordComponent& component) {
  Ref object = thread.newObject(initializedBootClass(thread, kRecordComponent));
  setField(object, "clazz", mirrorOf(thread, record));
  setField(object, "name", internedString(thread, component.name));
  setField(object, "type", typeMirror(thread, record, component.descriptor));
  if (RuntimeMethod* accessor = record.findMethod(component.name, concat("()", component.descriptor))) {
    setField(object, "accessor", newMethodObject(thread, *accessor));
  }
  setField(object, "signature", signatureAt(thread, record, component.attributesAt));
  setField(object, "annotations", attributeBytes(thread, record, component.attributesAt, kAnnotations));
  setField(object, "typeAnnotations", attributeBytes(thread, record, component.attributesAt, kTypeAnnotations));
  return object;
}

Ref getRecordComponents(Thread& thread, Ref mirror) {
  RuntimeClass& type = classOf(mirror);
  const auto components = type.file.exists() ? type.file.keepWhole().recordComponents() : std::nullopt;
  if (!components) return nullptr;
  std::vector<Ref> objects;
  for (const RecordComponent& component : *components) objects.push_back(newRecordComponent(thread, type, component));
  return newArrayOf(thread, kRecordComponent, objects);
}

// JVMS 4.7.24. Loading does not check the names, and Executable turns this exception into MalformedParametersException.
Ref parameterName(Thread& thread, const ConstantPool& pool, std::uint16_t index) {
  if (index == 0) return nullptr;
  if (index >= pool.size()) throwJava("java.lang.IllegalArgumentException", "Constant pool index out of bounds");
  if (pool.tag(index) != Tag::Utf8)
    throwJava("java.lang.IllegalArgumentException", "Wrong type at constant pool index");
  return internedString(thread, pool.utf8(index));
}

Ref getParameters(Thread& thread, Ref executable) {
  const RuntimeMethod& method = reflectedMethod(thread, executable);
  const ClassFile& file = method.owner->file.keepWhole();
  const std::optional<ByteSpan> table = file.attribute(method.info->attributesAt, "MethodParameters");
  if (!table) return nullptr;
  std::vector<Ref> objects;
  for (std::size_t at = 1; at + 4 <= table->size(); at += 4) {
    Ref name = parameterName(thread, file.pool, readU2(table->data() + at));
    const std::int32_t modifiers = readU2(table->data() + at + 2);
    objects.push_back(
        construct(thread, kParameter, {}, name, modifiers, executable, static_cast<std::int32_t>(objects.size())));
  }
  return newArrayOf(thread, kParameter, objects);
}

Ref fieldTypeAnnotations(Thread& thread, Ref object) {
  const RuntimeField& field = reflectedField(thread, object);
  return attributeBytes(thread, *field.owner, field.info->attributesAt, kTypeAnnotations);
}

Ref methodTypeAnnotations(Thread& thread, Ref object) {
  const RuntimeMethod& method = reflectedMethod(thread, object);
  return attributeBytes(thread, *method.owner, method.info->attributesAt, kTypeAnnotations);
}

// The JDK's own version starts the annotation parser, and with it Proxy.
bool isCallerSensitiveObject(Thread& thread, Ref method) {
  return isCallerSensitive(reflectedMethod(thread, requireNonNull(method)));
}

// HotSpot's goes through JNI, which initializes the class on the way.
bool hasStaticInitializer(Thread& thread, Ref mirror) {
  RuntimeClass& type = classOf(requireNonNull(mirror));
  initializeClass(thread, type, "serialization");
  return type.findMethod("<clinit>", "()V") != nullptr;
}

}  // namespace

Ref newFieldObject(Thread& thread, RuntimeField& field) {
  RuntimeClass& owner = *field.owner;
  const std::uint32_t tableAt = field.info->attributesAt;
  return construct(thread, kField, {}, mirrorOf(thread, owner), internedString(thread, field.name()),
                   typeMirror(thread, owner, field.descriptor()), modifiersOf(field), isTrustedFinal(field),
                   static_cast<std::int32_t>(&field - owner.fields.data()), signatureAt(thread, owner, tableAt),
                   attributeBytes(thread, owner, tableAt, kAnnotations));
}

Ref newMethodObject(Thread& thread, RuntimeMethod& method) {
  RuntimeClass& owner = *method.owner;
  const std::uint32_t tableAt = method.info->attributesAt;
  const auto slot = static_cast<std::int32_t>(&method - owner.methods.data());
  Ref parameters = parameterMirrors(thread, method);
  Ref result = typeMirror(thread, owner, returnType(method.descriptor()));
  Ref exceptions = exceptionMirrors(thread, method);
  Ref signature = signatureAt(thread, owner, tableAt);
  Ref annotations = attributeBytes(thread, owner, tableAt, kAnnotations);
  Ref parameterAnnotations = attributeBytes(thread, owner, tableAt, "RuntimeVisibleParameterAnnotations");
  if (method.isConstructor()) {
    return construct(thread, kConstructor, {}, mirrorOf(thread, owner), parameters, exceptions, modifiersOf(method),
                     slot, signature, annotations, parameterAnnotations);
  }
  return construct(thread, kMethod, {}, mirrorOf(thread, owner), internedString(thread, method.name()), parameters,
                   result, exceptions, modifiersOf(method), slot, signature, annotations, parameterAnnotations,
                   attributeBytes(thread, owner, tableAt, "AnnotationDefault"));
}

RuntimeField& reflectedField(Thread& thread, Ref object) { return memberBehind(thread, object, &RuntimeClass::fields); }

RuntimeMethod& reflectedMethod(Thread& thread, Ref object) {
  return memberBehind(thread, object, &RuntimeClass::methods);
}

std::int32_t modifiersOf(const RuntimeClass& type) {
  if (type.isPrimitive()) return acc::kPublic | acc::kAbstract | acc::kFinal;
  if (type.isArray())
    return static_cast<std::int32_t>(modifiersOf(*type.component) & kVisibility) | acc::kAbstract | acc::kFinal;
  AccessFlags flags = type.flags;
  for (const InnerClass& entry : type.file.keepWhole().innerClasses()) {
    if (entry.inner != 0 && type.file.keepWhole().pool.className(entry.inner) == type.file.keepWhole().name()) {
      flags = entry.flags;
      break;
    }
  }
  return flags.bits & ~(acc::kSuper | acc::kModule);
}

std::int32_t modifiersOf(const RuntimeField& field) {
  return static_cast<std::int32_t>(field.flags().bits & kFieldModifiers);
}

std::int32_t modifiersOf(const RuntimeMethod& method) {
  return static_cast<std::int32_t>(method.flags().bits & kMethodModifiers);
}

bool isRecord(const RuntimeClass& type) {
  return type.flags.isFinal() && type.superclass != nullptr && type.superclass->name == "java/lang/Record" &&
         type.file.keepWhole().recordComponents().has_value();
}

bool isTrustedFinal(const RuntimeField& field) {
  return field.flags().isFinal() && (field.flags().isStatic() || field.owner->isHidden || isRecord(*field.owner));
}

bool isCallerSensitive(const RuntimeMethod& method) {
  const LoaderKind kind = method.owner->loader().kind();
  return (kind == LoaderKind::Bootstrap || kind == LoaderKind::Platform) && method.info->attributesAt != 0 &&
         method.owner->file.keepWhole().hasAnnotation(method.info->attributesAt,
                                                      "Ljdk/internal/reflect/CallerSensitive;");
}

void addMemberNatives(NativeTable& natives) {
  natives.add("java/lang/Class", {{"getDeclaredFields0", native<getDeclaredFields>},
                                  {"getDeclaredMethods0", native<getDeclaredMethods>},
                                  {"getDeclaredConstructors0", native<getDeclaredConstructors>},
                                  {"getRecordComponents0", native<getRecordComponents>}});
  natives.add(kField, {{"getTypeAnnotationBytes0", native<fieldTypeAnnotations>}});
  natives.add("java/lang/reflect/Executable",
              {{"getParameters0", native<getParameters>}, {"getTypeAnnotationBytes0", native<methodTypeAnnotations>}});
  natives.add("jdk/internal/reflect/Reflection", {{"isCallerSensitive", patch<isCallerSensitiveObject>}});
  natives.add("java/io/ObjectStreamClass",
              {{"initNative", native<nothingToDo>}, {"hasStaticInitializer", native<hasStaticInitializer>}});
}

}  // namespace classload::vm
