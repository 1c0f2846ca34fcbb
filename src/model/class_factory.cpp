#include "model/class_factory.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"
#include "model/layout.hpp"
#include "model/member_order.hpp"

namespace classload::vm {
namespace {

RuntimeClass& makeNamed(ClassSpace& space, std::string_view name) {
  RuntimeClass& made = space.arena().make<RuntimeClass>();
  made.space = &space;
  made.name = space.arena().copyText(name);
  return made;
}

Symbol makeSymbol(Arena& arena, std::string_view text) {
  if (text.size() > Symbol::kLongest) {
    throwJava("java.lang.InternalError",
              concat("the name or descriptor of a generated method is over the limit of ", Symbol::kLongest, " bytes"));
  }
  return Symbol::store(text, static_cast<std::uint8_t*>(arena.allocate(Symbol::bytesFor(text))));
}

std::span<RuntimeClass* const> collectInterfaces(const RuntimeClass& made) {
  std::span<RuntimeClass* const> inherited;
  if (made.superclass != nullptr) inherited = made.superclass->allInterfaces;
  if (made.interfaces.empty()) return inherited;

  // A linear search is faster for a few interfaces. A set is used only for more than this many.
  constexpr std::size_t kFew = 64;
  std::vector<RuntimeClass*> all;
  all.reserve(inherited.size() + 4 * made.interfaces.size());
  all.assign(inherited.begin(), inherited.end());
  std::unordered_set<const RuntimeClass*> seen;
  const auto add = [&](RuntimeClass* candidate) {
    if (all.size() > kFew && seen.empty()) seen.insert(all.begin(), all.end());
    if (seen.empty() ? std::find(all.begin(), all.end(), candidate) == all.end() : seen.insert(candidate).second) {
      all.push_back(candidate);
    }
  };
  for (RuntimeClass* direct : made.interfaces) {
    add(direct);
    std::for_each(direct->allInterfaces.begin(), direct->allInterfaces.end(), add);
  }
  return made.space->arena().copy(all);
}

void inherit(RuntimeClass& made, RuntimeClass* superclass, std::span<RuntimeClass* const> interfaces) {
  Arena& arena = made.space->arena();
  made.superclass = superclass;
  const std::span<RuntimeClass*> lineage =
      arena.makeArray<RuntimeClass*>(superclass != nullptr ? superclass->lineage.size() + 1 : 1);
  if (superclass != nullptr) std::copy(superclass->lineage.begin(), superclass->lineage.end(), lineage.begin());
  lineage.back() = &made;
  made.lineage = lineage;
  made.interfaces = arena.copy(interfaces);
  made.allInterfaces = collectInterfaces(made);
}

std::uint16_t depthBelow(const ClassParts& parts) {
  std::uint16_t deepest = parts.superclass != nullptr ? parts.superclass->hierarchyDepth : 0;
  for (const RuntimeClass* direct : parts.interfaces) deepest = std::max(deepest, direct->hierarchyDepth);
  return deepest + 1;
}

}  // namespace

RuntimeClass& makeClass(ClassSpace& space, ClassParts parts) {
  const std::uint16_t depth = depthBelow(parts);
  RuntimeClass& made = makeNamed(space, parts.name);
  made.hierarchyDepth = depth;
  made.isJdkCode = parts.isJdkCode;
  made.file.keep(std::move(parts.file));
  const ClassOutline& file = made.file.outline();
  made.flags = file.flags;
  inherit(made, parts.superclass, parts.interfaces);

  made.fields = space.arena().makeArray<RuntimeField>(file.fields.size());
  for (std::size_t i = 0; i < file.fields.size(); ++i) {
    const char letter = file.fields[i].descriptor.text()[0];
    made.fields[i] = {&made, &file.fields[i], 0, isReference(letter) ? 'L' : letter};
  }
  made.methods = space.arena().makeArray<RuntimeMethod>(file.methods.size());
  for (std::size_t i = 0; i < file.methods.size(); ++i) {
    made.methods[i].owner = &made;
    made.methods[i].info = &file.methods[i];
  }
  made.fieldOrder = orderMembers(space.arena(), made.fields, made.isJdkCode);
  made.methodOrder = orderMembers(space.arena(), made.methods, made.isJdkCode);
  layOut(made, parts.definedByBootstrap);
  return made;
}

RuntimeClass& makeArrayClass(RuntimeClass& component, RuntimeClass& object, std::span<RuntimeClass* const> interfaces) {
  RuntimeClass& made = makeNamed(*component.space, concat('[', component.descriptor()));
  made.component = &component;
  made.kind = component.isPrimitive() ? ObjectKind::PrimitiveArray : ObjectKind::ReferenceArray;
  made.elementSize = sizeOfType(component.type);
  made.flags.bits = (component.flags.bits & acc::kPublic) | acc::kFinal | acc::kAbstract;
  made.stage = LifeStage::Initialized;
  inherit(made, &object, interfaces);
  return made;
}

RuntimeClass& makePrimitiveClass(ClassSpace& space, char type) {
  RuntimeClass& made = makeNamed(space, primitiveName(type));
  made.type = type;
  made.flags.bits = acc::kPublic | acc::kFinal | acc::kAbstract;
  made.stage = LifeStage::Initialized;
  inherit(made, nullptr, {});
  return made;
}

RuntimeMethod& makeSyntheticMethod(RuntimeClass& owner, std::string_view name, std::string_view descriptor,
                                   AccessFlags flags) {
  ClassSpace& space = *owner.space;
  MethodInfo& info = space.arena().make<MethodInfo>();
  info.name = makeSymbol(space.arena(), name);
  info.descriptor = makeSymbol(space.arena(), descriptor);
  info.fingerprint = fingerprintOf(name, descriptor);
  info.flags = flags;
  info.argumentSlots = static_cast<std::uint16_t>(parameterSlots(descriptor) + (flags.isStatic() ? 0 : 1));
  RuntimeMethod& method = space.arena().make<RuntimeMethod>();
  method.owner = &owner;
  method.info = &info;
  return method;
}

}  // namespace classload::vm
