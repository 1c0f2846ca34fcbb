// What java.lang.Class asks about a class itself.

#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"
#include "jdk/intrinsics/intrinsics.hpp"
#include "jdk/jdk.hpp"
#include "jdk/reflect/java_arrays.hpp"
#include "jdk/reflect/members.hpp"
#include "jdk/reflect/reflection_natives.hpp"
#include "link/link_state.hpp"
#include "loader/loading.hpp"
#include "runtime/fields.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

bool isInstance(Thread& /*thread*/, Ref mirror, Ref object) {
  return object != nullptr && object->type().isSubtypeOf(classOf(mirror));
}

bool isAssignableFrom(Thread& /*thread*/, Ref mirror, Ref other) {
  return classOf(requireNonNull(other)).isSubtypeOf(classOf(mirror));
}

std::optional<bool> isAssignableUnlessNull(Thread& /*thread*/, Ref mirror, Ref other) {
  if (mirror == nullptr || other == nullptr) return std::nullopt;
  return classOf(other).isSubtypeOf(classOf(mirror));
}

bool isInterface(Thread& /*thread*/, Ref mirror) { return classOf(mirror).isInterface(); }
bool isArray(Thread& /*thread*/, Ref mirror) { return classOf(mirror).isArray(); }
bool isPrimitive(Thread& /*thread*/, Ref mirror) { return classOf(mirror).isPrimitive(); }
bool isHidden(Thread& /*thread*/, Ref mirror) { return classOf(mirror).isHidden; }
bool isRecordClass(Thread& /*thread*/, Ref mirror) { return isRecord(classOf(mirror)); }

std::int32_t getModifiers(Thread& /*thread*/, Ref mirror) {
  const std::int32_t modifiers = modifiersOf(classOf(mirror));
  linkStateOf(classOf(mirror)).modifiers.store(modifiers, std::memory_order_relaxed);
  return modifiers;
}

std::optional<std::int32_t> knownModifiers(Thread& /*thread*/, Ref mirror) {
  const LinkState* state = mirror != nullptr ? knownLinkStateOf(classOf(mirror)) : nullptr;
  const std::int32_t modifiers = state != nullptr ? state->modifiers.load(std::memory_order_relaxed) : -1;
  return modifiers >= 0 ? std::optional(modifiers) : std::nullopt;
}

std::int32_t getAccessFlags(Thread& /*thread*/, Ref mirror) {
  const RuntimeClass& type = classOf(requireNonNull(mirror));
  return type.file.exists() ? type.flags.bits : modifiersOf(type);
}

std::int32_t getClassFileVersion(Thread& thread, Ref mirror) {
  constexpr int kVersionOfJava0 = 44;
  const KeptFile& file = classOf(mirror).file;
  if (!file.exists()) return kVersionOfJava0 + Jdk::of(thread).version();
  return static_cast<std::int32_t>(std::uint32_t{file.outline().minorVersion} << 16 | file.outline().majorVersion);
}

Ref initClassName(Thread& thread, Ref mirror) {
  Ref name = internedString(thread, utf8ToModified(classOf(mirror).binaryName()));
  setField(mirror, "name", name);
  return name;
}

Ref getSuperclass(Thread& thread, Ref mirror) {
  const RuntimeClass& type = classOf(mirror);
  return type.superclass == nullptr || type.isInterface() ? nullptr : mirrorOf(thread, *type.superclass);
}

std::optional<Ref> knownSuperclass(Thread& /*thread*/, Ref mirror) {
  if (mirror == nullptr) return std::nullopt;
  const RuntimeClass& type = classOf(mirror);
  if (type.superclass == nullptr || type.isInterface()) return Ref{nullptr};
  return unlessNull(type.superclass->mirror.load(std::memory_order_acquire));
}

Ref getInterfaces(Thread& thread, Ref mirror) { return newMirrorArray(thread, classOf(mirror).interfaces); }

Ref getPrimitiveClass(Thread& thread, Ref name) {
  const std::string wanted = toUtf8(requireNonNull(name));
  for (const char type : std::string_view("ZBCSIJFDV")) {
    if (primitiveName(type) == wanted) return mirrorOf(thread, primitiveClass(thread, type));
  }
  throwJava("java.lang.ClassNotFoundException", wanted);
}

Ref getGenericSignature(Thread& thread, Ref mirror) {
  const KeptFile& file = classOf(mirror).file;
  const std::string_view signature = file.exists() ? file.keepWhole().signature(file.keepWhole().attributesAt) : "";
  return signature.empty() ? nullptr : internedString(thread, signature);
}

Ref classAttribute(Thread& thread, const RuntimeClass& type, std::string_view name) {
  return type.file.exists() ? attributeBytes(thread, type, type.file.keepWhole().attributesAt, name) : nullptr;
}

Ref getRawAnnotations(Thread& thread, Ref mirror) {
  return classAttribute(thread, classOf(mirror), "RuntimeVisibleAnnotations");
}

Ref getRawTypeAnnotations(Thread& thread, Ref mirror) {
  return classAttribute(thread, classOf(mirror), "RuntimeVisibleTypeAnnotations");
}

}  // namespace

void addClassQueryNatives(NativeTable& natives) {
  // JDK 25 answers four of these from fields of the mirror that a VM must fill, so there they are patches.
  natives.add("java/lang/Class", {{"registerNatives", native<nothingToDo>},
                                  {"isInstance", leaf<isInstance>},
                                  {"isAssignableFrom", native<isAssignableFrom>},
                                  {"isAssignableFrom", shortcut<isAssignableUnlessNull>},
                                  {"isInterface", leaf<isInterface>, upTo(21)},
                                  {"isInterface", asPatch(leaf<isInterface>), since(25)},
                                  {"isArray", leaf<isArray>, upTo(21)},
                                  {"isArray", asPatch(leaf<isArray>), since(25)},
                                  {"isPrimitive", leaf<isPrimitive>, upTo(21)},
                                  {"isPrimitive", asPatch(leaf<isPrimitive>), since(25)},
                                  {"isHidden", leaf<isHidden>},
                                  {"isRecord0", native<isRecordClass>},
                                  {"getModifiers", native<getModifiers>, upTo(21)},
                                  {"getModifiers", patch<getModifiers>, since(25)},
                                  {"getModifiers", shortcut<knownModifiers>},
                                  {"getClassAccessFlagsRaw0", native<getAccessFlags>, since(21)},
                                  {"getClassFileVersion0", native<getClassFileVersion>, since(21)},
                                  {"initClassName", native<initClassName>},
                                  {"getSuperclass", native<getSuperclass>},
                                  {"getSuperclass", shortcut<knownSuperclass>},
                                  {"getInterfaces0", native<getInterfaces>},
                                  {"getPrimitiveClass", native<getPrimitiveClass>},
                                  {"getGenericSignature0", native<getGenericSignature>},
                                  {"getRawAnnotations", native<getRawAnnotations>},
                                  {"getRawTypeAnnotations", native<getRawTypeAnnotations>}});
  natives.add("jdk/internal/reflect/Reflection", {{"getClassAccessFlags", leaf<getAccessFlags>}});
}

}  // namespace classload::vm
