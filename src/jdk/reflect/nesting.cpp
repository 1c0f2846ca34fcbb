// What java.lang.Class asks about the classes around one: inner and outer ones, its nest and its permitted subclasses.

#include "jdk/reflect/java_arrays.hpp"
#include "jdk/reflect/reflection_natives.hpp"
#include "link/engine.hpp"
#include "link/member_access.hpp"
#include "link/resolution.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

std::vector<InnerClass> innerClassesOf(const RuntimeClass& type) {
  return type.file.exists() ? type.file.keepWhole().innerClasses() : std::vector<InnerClass>();
}

// Names are compared first, so that no other class is loaded.
bool refersTo(Thread& thread, RuntimeClass& user, std::uint16_t index, const RuntimeClass& wanted) {
  return index != 0 && user.file.keepWhole().pool.className(index) == wanted.file.keepWhole().name() &&
         &resolveClass(thread, user, index) == &wanted;
}

std::optional<InnerClass> ownEntry(Thread& thread, RuntimeClass& type) {
  for (const InnerClass& entry : innerClassesOf(type)) {
    if (refersTo(thread, type, entry.inner, type)) return entry;
  }
  return std::nullopt;
}

// Both classes must tell the same story.
void checkOuterClass(Thread& thread, RuntimeClass& outer, const RuntimeClass& inner, bool isMember) {
  for (const InnerClass& entry : innerClassesOf(outer)) {
    const bool fits = isMember ? refersTo(thread, outer, entry.outer, outer) : entry.outer == 0;
    if (fits && inner.file.exists() && refersTo(thread, outer, entry.inner, inner)) return;
  }
  throw IncompatibleClassChangeError(
      concat(outer.binaryName(), " and ", inner.binaryName(), " disagree on InnerClasses attribute"));
}

struct EnclosingMethod {
  std::uint16_t classIndex = 0;
  std::uint16_t methodIndex = 0;
};

// JVMS 4.7.7.
EnclosingMethod enclosingMethodOf(const RuntimeClass& type) {
  const auto body = type.file.exists()
                        ? type.file.keepWhole().attribute(type.file.keepWhole().attributesAt, "EnclosingMethod")
                        : std::nullopt;
  if (!body || body->size() < 4) return {};
  return {readU2(body->data()), readU2(body->data() + 2)};
}

Ref getDeclaringClass(Thread& thread, Ref mirror) {
  RuntimeClass& type = classOf(mirror);
  const std::optional<InnerClass> entry = ownEntry(thread, type);
  if (!entry) return nullptr;
  const bool isMember = entry->outer != 0;
  const std::uint16_t outerIndex = isMember ? entry->outer : enclosingMethodOf(type).classIndex;
  if (outerIndex == 0) return nullptr;
  RuntimeClass& outer = resolveClass(thread, type, outerIndex);
  checkOuterClass(thread, outer, type, isMember);
  return isMember ? mirrorOf(thread, outer) : nullptr;
}

Ref getDeclaredClasses(Thread& thread, Ref mirror) {
  RuntimeClass& type = classOf(mirror);
  std::vector<RuntimeClass*> members;
  for (const InnerClass& entry : innerClassesOf(type)) {
    if (entry.inner != 0 && refersTo(thread, type, entry.outer, type)) {
      members.push_back(&resolveClass(thread, type, entry.inner));
    }
  }
  return newMirrorArray(thread, members);
}

Ref getSimpleBinaryName(Thread& thread, Ref mirror) {
  RuntimeClass& type = classOf(mirror);
  const std::optional<InnerClass> entry = ownEntry(thread, type);
  return entry && entry->name != 0 ? internedString(thread, type.file.keepWhole().pool.utf8(entry->name)) : nullptr;
}

Ref getEnclosingMethod(Thread& thread, Ref mirror) {
  RuntimeClass& type = classOf(mirror);
  const EnclosingMethod enclosing = enclosingMethodOf(type);
  if (enclosing.classIndex == 0) return nullptr;
  std::array<Ref, 3> parts{mirrorOf(thread, resolveClass(thread, type, enclosing.classIndex))};
  if (enclosing.methodIndex != 0) {
    const NameAndType method = type.file.keepWhole().pool.nameAndType(enclosing.methodIndex);
    parts[1] = internedString(thread, method.name);
    parts[2] = internedString(thread, method.descriptor);
  }
  return newArrayOf(thread, "java/lang/Object", parts);
}

// The classes of a list that can be resolved: reflection leaves out the others.
std::vector<RuntimeClass*> resolvable(Thread& thread, RuntimeClass& user, const std::vector<std::uint16_t>& indexes) {
  std::vector<RuntimeClass*> found;
  for (const std::uint16_t index : indexes) {
    try {
      RuntimeClass& type = resolveClass(thread, user, index);
      if (!type.isArray()) found.push_back(&type);
    } catch (const JavaException& error) {
      if (thread.world().get<Engine>().isInstance(thread, error, "java/lang/VirtualMachineError")) throw;
    }
  }
  return found;
}

RuntimeClass& hostOf(Thread& thread, Ref mirror) {
  RuntimeClass& type = classOf(requireNonNull(mirror));
  return type.file.exists() ? nestHostOf(thread, type) : type;
}

Ref getNestHost(Thread& thread, Ref mirror) { return mirrorOf(thread, hostOf(thread, mirror)); }

bool haveOneHost(Thread& thread, Ref one, Ref other) { return &hostOf(thread, one) == &hostOf(thread, other); }

Ref getNestMembers(Thread& thread, Ref mirror) {
  RuntimeClass& host = hostOf(thread, mirror);
  std::vector<RuntimeClass*> nest{&host};
  if (host.file.exists() && !host.isHidden) {
    for (RuntimeClass* member : resolvable(thread, host, host.file.keepWhole().nestMembers())) {
      if (&nestHostOf(thread, *member) == &host) nest.push_back(member);
    }
  }
  return newMirrorArray(thread, nest);
}

Ref getPermittedSubclasses(Thread& thread, Ref mirror) {
  RuntimeClass& type = classOf(mirror);
  const auto permitted = type.file.exists() ? type.file.keepWhole().permittedSubclasses() : std::nullopt;
  return permitted ? newMirrorArray(thread, resolvable(thread, type, *permitted)) : nullptr;
}

}  // namespace

void addNestingNatives(NativeTable& natives) {
  natives.add("java/lang/Class", {{"getDeclaringClass0", native<getDeclaringClass>},
                                  {"getDeclaredClasses0", native<getDeclaredClasses>},
                                  {"getSimpleBinaryName0", native<getSimpleBinaryName>},
                                  {"getEnclosingMethod0", native<getEnclosingMethod>},
                                  {"getNestHost0", native<getNestHost>},
                                  {"getNestMembers0", native<getNestMembers>},
                                  {"getPermittedSubclasses0", native<getPermittedSubclasses>}});
  natives.add("jdk/internal/reflect/Reflection", {{"areNestMates", native<haveOneHost>}});
}

}  // namespace classload::vm
