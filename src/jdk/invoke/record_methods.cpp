// ObjectMethods.bootstrap: equals, hashCode and toString of records.

#include <algorithm>
#include <cmath>

#include "classfile/descriptor.hpp"
#include "jdk/invoke/known_bootstraps.hpp"
#include "jdk/invoke/method_types.hpp"
#include "jdk/invoke/text_builder.hpp"
#include "link/resolution.hpp"
#include "runtime/calls.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

constexpr std::size_t kFirstGetter = 2;

struct Component {
  const RuntimeField* field;
  /// For toString: "Point[x=" or ", y=".
  Ref label = nullptr;
};

struct RecordSite {
  const RuntimeClass* type;
  /// Object's method of the site's name.
  RuntimeMethod* objectMethod;
  std::vector<Component> components;
  Ref ending = nullptr;
};

Slot valueIn(Thread& thread, Ref record, const RuntimeField& field) {
  const Slot value = loadSlot(requireNonNull(record)->addressAt(field.offset), field.type);
  if (field.type == 'L') thread.keep(value.as<Ref>());
  return value;
}

// The boxes of floating-point numbers treat all NaNs as one.
std::uint64_t comparableBits(char type, Slot value) {
  if (type == 'F' && std::isnan(value.as<float>())) return 0x7FC00000U;
  if (type == 'D' && std::isnan(value.as<double>())) return 0x7FF8000000000000U;
  return value.bits;
}

bool areEqual(Thread& thread, const RecordSite& site, char type, Slot one, Slot other) {
  if (comparableBits(type, one) == comparableBits(type, other)) return true;
  Ref object = type == 'L' ? one.as<Ref>() : nullptr;
  return object != nullptr && call<bool>(thread, dispatch(object->type(), *site.objectMethod), object, other.as<Ref>());
}

std::uint32_t hashOf(Thread& thread, const RecordSite& site, char type, Slot value) {
  if (type == 'Z') return value.as<bool>() ? 1231 : 1237;
  if (type != 'L') {
    const std::uint64_t bits = comparableBits(type, value);
    return static_cast<std::uint32_t>(bits ^ bits >> 32);
  }
  Ref object = value.as<Ref>();
  return object == nullptr ? 0 : call<std::uint32_t>(thread, dispatch(object->type(), *site.objectMethod), object);
}

// Like the JDK's, it starts with the last component.
Slot equals(Thread& thread, const Executable& self, Slot* arguments) {
  const auto& site = siteData<RecordSite>(self);
  Ref one = arguments[0].as<Ref>();
  Ref other = arguments[1].as<Ref>();
  if (one == other) return Slot::of(true);
  if (other == nullptr || !other->type().isSubclassOf(*site.type)) return Slot::of(false);
  return Slot::of(std::all_of(site.components.rbegin(), site.components.rend(), [&](const Component& component) {
    const RuntimeField& field = *component.field;
    return areEqual(thread, site, field.type, valueIn(thread, one, field), valueIn(thread, other, field));
  }));
}

Slot hashCode(Thread& thread, const Executable& self, Slot* arguments) {
  const auto& site = siteData<RecordSite>(self);
  std::uint32_t hash = 0;
  for (const Component& component : site.components) {
    const RuntimeField& field = *component.field;
    hash = hash * 31 + hashOf(thread, site, field.type, valueIn(thread, arguments[0].as<Ref>(), field));
  }
  return Slot::of(hash);
}

Slot toString(Thread& thread, const Executable& self, Slot* arguments) {
  const auto& site = siteData<RecordSite>(self);
  TextBuilder text(thread);
  for (const Component& component : site.components) {
    text.appendString(component.label);
    text.appendValue(component.field->type, valueIn(thread, arguments[0].as<Ref>(), *component.field));
  }
  text.appendString(site.ending);
  return Slot::of(text.finish());
}

NativeFunction functionFor(const DynamicSite& site) {
  const std::string receiver = descriptorOf(site.caller.file.keepWhole().name());
  if (site.name == "equals" && site.descriptor == concat('(', receiver, "Ljava/lang/Object;)Z")) return equals;
  if (site.name == "hashCode" && site.descriptor == concat('(', receiver, ")I")) return hashCode;
  if (site.name == "toString" && site.descriptor == concat('(', receiver, ")Ljava/lang/String;")) return toString;
  return nullptr;
}

// The instance field of the caller that a static argument gets, or null.
const RuntimeField* fieldOfGetter(Thread& thread, const DynamicSite& site, std::size_t at) {
  if (!site.hasArgument(at, Tag::MethodHandle)) return nullptr;
  const MethodHandleRef getter = site.pool().methodHandle(site.arguments[at]);
  if (getter.kind != ReferenceKind::GetField) return nullptr;
  const RuntimeField& field = resolveField(thread, site.caller, getter.memberIndex);
  resolveType(thread, site.caller, field.descriptor());
  return field.owner == &site.caller && !field.flags().isStatic() ? &field : nullptr;
}

void addLabels(Thread& thread, RuntimeClass& type, RecordSite& record) {
  Ref simpleName = callVirtual<Ref>(thread, mirrorOf(thread, type), "getSimpleName", "()Ljava/lang/String;");
  const std::string opening = toModifiedUtf8(simpleName) + '[';
  for (Component& component : record.components) {
    const bool isFirst = &component == record.components.data();
    const std::string label = concat(isFirst ? opening : ", ", component.field->name(), '=');
    component.label = type.space->retain(internedString(thread, label));
  }
  record.ending = type.space->retain(internedString(thread, record.components.empty() ? opening + ']' : "]"));
}

}  // namespace

std::optional<CallTarget> linkRecordMethod(Thread& thread, const DynamicSite& site) {
  RuntimeClass& type = site.caller;
  const NativeFunction function = functionFor(site);
  if (function == nullptr || type.isHidden || !site.hasArgument(0, Tag::Class) || !site.hasArgument(1, Tag::String) ||
      &resolveClass(thread, type, site.arguments[0]) != &type) {
    return std::nullopt;
  }
  RecordSite record{&type, type.lineage[0]->findMethod(site.name), {}};
  std::string names;
  for (std::size_t at = kFirstGetter; at < site.arguments.size(); ++at) {
    const RuntimeField* field = fieldOfGetter(thread, site, at);
    if (field == nullptr) return std::nullopt;
    record.components.push_back({field});
    names += concat(names.empty() ? "" : ";", field->name());
  }
  if (names != site.pool().string(site.arguments[1])) return std::nullopt;
  if (function == toString) addLabels(thread, type, record);
  return nativeTarget(type, site.name, site.descriptor, function,
                      &type.space->arena().make<RecordSite>(std::move(record)));
}

}  // namespace classload::vm
