#include "jdk/invoke/var_handles.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "classfile/descriptor.hpp"
#include "jdk/invoke/bootstrap_methods.hpp"
#include "jdk/invoke/known_bootstraps.hpp"
#include "jdk/invoke/method_types.hpp"
#include "link/initialization.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/mirrors.hpp"

namespace classload::vm {
namespace {

// Every mode is given the strongest ordering, which each of them allows.
enum class Operation : std::uint8_t { Get, Set, CompareAndSet, CompareAndExchange, GetAndSet, GetAndAdd };

struct AccessMode {
  std::string_view prefix;
  Operation operation;
  std::size_t values;
};

constexpr std::array<AccessMode, 7> kModes{{{"compareAndSet", Operation::CompareAndSet, 2},
                                            {"weakCompareAndSet", Operation::CompareAndSet, 2},
                                            {"compareAndExchange", Operation::CompareAndExchange, 2},
                                            {"getAndSet", Operation::GetAndSet, 1},
                                            {"getAndAdd", Operation::GetAndAdd, 1},
                                            {"get", Operation::Get, 0},
                                            {"set", Operation::Set, 1}}};

enum class Place : std::uint8_t { Elsewhere, Field, Element, ByteView };

/// What one class of VarHandle means to one call site, and the offsets of its fields.
struct HandleLayout {
  const RuntimeClass* handleClass;
  const HandleLayout* next;
  Place place = Place::Elsewhere;
  std::uint32_t isExact = 0;
  std::uint32_t holderType = 0;
  std::uint32_t fieldOffset = 0;
  std::uint32_t fieldType = 0;
  std::uint32_t isBigEndian = 0;
};

struct AccessSite {
  RuntimeClass* caller = nullptr;
  const RuntimeMethod* method = nullptr;
  std::string_view descriptor;
  AccessMode mode{};
  bool isIndexed = false;
  /// Whether the holder is passed as a byte[], which makes the call exact for a view of a byte array.
  bool takesBytes = false;
  char valueType = 0;
  const RuntimeClass* result = nullptr;

  mutable std::atomic<const HandleLayout*> layouts{nullptr};
  mutable std::atomic<const CallTarget*> general{nullptr};
};

std::string_view familyOf(char type) {
  switch (type) {
    case 'L': return "References";
    case 'I': return "Ints";
    case 'J': return "Longs";
    case 'S': return "Shorts";
    case 'C': return "Chars";
    default: return {};
  }
}

Place placeOf(const AccessSite& site, std::string_view handleClass) {
  const auto is = [&](std::string_view before, std::string_view after) {
    return handleClass == concat("java/lang/invoke/VarHandle", before, familyOf(site.valueType), after);
  };
  const bool isPlain = site.method->name() == "get" || site.method->name() == "set";
  if (site.isIndexed && isPlain && is("ByteArrayAs", "$ArrayHandle")) return Place::ByteView;
  if (sizeOfType(site.valueType) < sizeof(std::int32_t)) return Place::Elsewhere;
  if (site.isIndexed) return is("", "$Array") ? Place::Element : Place::Elsewhere;
  return is("", "$FieldInstanceReadWrite") ? Place::Field : Place::Elsewhere;
}

// Only the JDK has subclasses of VarHandle, so the list stays short. A race may lose an entry, which is then made
// again.
const HandleLayout* knownLayoutOf(const AccessSite& site, const RuntimeClass& type) {
  const HandleLayout* known = site.layouts.load(std::memory_order_acquire);
  while (known != nullptr && known->handleClass != &type) known = known->next;
  return known;
}

const HandleLayout& layoutOf(const AccessSite& site, const RuntimeClass& type) {
  if (const HandleLayout* known = knownLayoutOf(site, type)) return *known;
  HandleLayout layout{&type, site.layouts.load(std::memory_order_acquire), placeOf(site, type.name),
                      fieldOf(type, "exact").offset};
  if (layout.place == Place::Field) {
    layout.holderType = fieldOf(type, "receiverType").offset;
    layout.fieldOffset = fieldOf(type, "fieldOffset").offset;
    if (site.valueType == 'L') layout.fieldType = fieldOf(type, "fieldType").offset;
  }
  if (layout.place == Place::Element && site.valueType == 'L') layout.holderType = fieldOf(type, "arrayType").offset;
  if (layout.place == Place::ByteView) layout.isBigEndian = fieldOf(type, "be").offset;
  const HandleLayout& kept = site.caller->space->arena().make<HandleLayout>(layout);
  site.layouts.store(&kept, std::memory_order_release);
  return kept;
}

bool areInstances(const AccessSite& site, const Slot* values, const RuntimeClass& type) {
  return std::all_of(values, values + site.mode.values, [&](Slot value) {
    return value.as<Ref>() == nullptr || value.as<Ref>()->type().isSubtypeOf(type);
  });
}

// These give the address of the variable, or null if the JDK has to look at the call.
std::byte* locateField(const AccessSite& site, const HandleLayout& layout, const Slot* arguments) {
  Ref handle = arguments[0].as<Ref>();
  Ref holder = arguments[1].as<Ref>();
  if (!holder->type().isSubclassOf(classOf(handle->load<Ref>(layout.holderType)))) return nullptr;
  if (site.valueType == 'L' && !areInstances(site, arguments + 2, classOf(handle->load<Ref>(layout.fieldType)))) {
    return nullptr;
  }
  return holder->addressAt(handle->load<std::size_t>(layout.fieldOffset));
}

std::byte* locateInArray(const Slot* arguments, char elementType, std::size_t elementsUsed) {
  Ref array = arguments[1].as<Ref>();
  const std::size_t index = arguments[2].as<std::uint32_t>();
  const RuntimeClass& type = array->type();
  if (!type.isArray() || type.component->type != elementType) return nullptr;
  if (index + elementsUsed > static_cast<std::size_t>(array->length())) return nullptr;
  return array->addressAt(kArrayDataOffset + index * type.elementSize);
}

std::byte* locateElement(const AccessSite& site, const HandleLayout& layout, const Slot* arguments) {
  std::byte* element = locateInArray(arguments, site.valueType, 1);
  if (element == nullptr || site.valueType != 'L') return element;
  const RuntimeClass& type = arguments[1].as<Ref>()->type();
  const bool fits = type.isSubtypeOf(classOf(arguments[0].as<Ref>()->load<Ref>(layout.holderType))) &&
                    areInstances(site, arguments + 3, *type.component);
  return fits ? element : nullptr;
}

template <class T>
Slot applyAtomically(Operation operation, std::byte* address, const Slot* values) {
  T* variable = reinterpret_cast<T*>(address);
  if (operation == Operation::Get) return Slot::of(loadVolatile<T>(variable));
  const T first = values[0].as<T>();
  if (operation == Operation::Set || operation == Operation::GetAndSet) {
    return Slot::of(storeAs<Write::Exchange>(variable, first));
  }
  if constexpr (std::is_integral_v<T>) {
    if (operation == Operation::GetAndAdd) return Slot::of(__atomic_fetch_add(variable, first, __ATOMIC_SEQ_CST));
  }
  const T found = storeAs<Write::CompareAndExchange>(variable, values[kSlotWidth<T>].template as<T>(), first);
  return operation == Operation::CompareAndSet ? Slot::of(found == first) : Slot::of(found);
}

Slot accessVariable(const AccessSite& site, std::byte* address, const Slot* values) {
  if (site.valueType == 'I') return applyAtomically<std::int32_t>(site.mode.operation, address, values);
  if (site.valueType == 'J') return applyAtomically<std::int64_t>(site.mode.operation, address, values);
  return applyAtomically<Ref>(site.mode.operation, address, values);
}

bool failsCast(const AccessSite& site, Slot result) {
  Ref object = site.result->isPrimitive() ? nullptr : result.as<Ref>();
  return object != nullptr && !object->type().isSubtypeOf(*site.result);
}

template <class T>
Slot accessBytesAs(Operation operation, std::byte* bytes, bool isBigEndian, const Slot* values) {
  std::uint64_t bits = operation == Operation::Set ? values->bits : 0;
#pragma GCC unroll 8
  for (std::size_t index = 0; index < sizeof(T); ++index) {
    std::byte* byte = bytes + (isBigEndian ? sizeof(T) - 1 - index : index);
    if (operation == Operation::Set) {
      storeValue(byte, static_cast<std::uint8_t>(bits >> 8 * index));
    } else {
      bits |= std::uint64_t{loadValue<std::uint8_t>(byte)} << 8 * index;
    }
  }
  return Slot::of(static_cast<T>(bits));
}

Slot accessBytes(const AccessSite& site, std::byte* bytes, bool isBigEndian, const Slot* values) {
  switch (site.valueType) {
    case 'I': return accessBytesAs<std::int32_t>(site.mode.operation, bytes, isBigEndian, values);
    case 'J': return accessBytesAs<std::int64_t>(site.mode.operation, bytes, isBigEndian, values);
    case 'S': return accessBytesAs<std::int16_t>(site.mode.operation, bytes, isBigEndian, values);
    default: return accessBytesAs<char16_t>(site.mode.operation, bytes, isBigEndian, values);
  }
}

/// Nullopt if the JDK has to look at the call. The result has still to be cast.
std::optional<Slot> accessDirectly(const AccessSite& site, const HandleLayout& layout, const Slot* arguments) {
  Ref handle = arguments[0].as<Ref>();
  if (arguments[1].as<Ref>() == nullptr) return std::nullopt;
  if (handle->load<bool>(layout.isExact) && !(layout.place == Place::ByteView && site.takesBytes)) return std::nullopt;
  if (layout.place == Place::Field) {
    if (std::byte* field = locateField(site, layout, arguments)) return accessVariable(site, field, arguments + 2);
  } else if (layout.place == Place::Element) {
    if (std::byte* element = locateElement(site, layout, arguments))
      return accessVariable(site, element, arguments + 3);
  } else if (layout.place == Place::ByteView) {
    if (std::byte* bytes = locateInArray(arguments, 'B', sizeOfType(site.valueType))) {
      return accessBytes(site, bytes, handle->load<bool>(layout.isBigEndian), arguments + 3);
    }
  }
  return std::nullopt;
}

[[gnu::flatten]] bool accessAsShortcut(Thread& /*thread*/, const Slot* arguments, Slot& result, const void* data) {
  const auto& site = *static_cast<const AccessSite*>(data);
  Ref handle = arguments[0].as<Ref>();
  const HandleLayout* layout = handle != nullptr ? knownLayoutOf(site, handle->type()) : nullptr;
  const std::optional<Slot> made = layout != nullptr ? accessDirectly(site, *layout, arguments) : std::nullopt;
  if (!made || failsCast(site, *made)) return false;
  if (site.result->type != 'V') result = *made;
  return true;
}

const CallTarget& generalTarget(Thread& thread, const AccessSite& site) {
  if (const CallTarget* known = site.general.load(std::memory_order_acquire)) return *known;
  const CallTarget target = linkPolymorphicCallInJava(thread, *site.caller, *site.method, site.descriptor);
  initializeClass(thread, *target.method->owner, "a VarHandle");
  ClassSpace& space = *site.caller->space;
  space.retain(target.appendix);
  space.dependOn(*target.method->owner->space);
  const CallTarget& kept = space.arena().make<CallTarget>(target);
  site.general.store(&kept, std::memory_order_release);
  return kept;
}

Slot accessInJava(Thread& thread, const AccessSite& site, std::span<const Slot> given) {
  const CallTarget& target = generalTarget(thread, site);
  std::array<Slot, 8> arguments{};  // the handle, an array and an index, two longs, and the appendix
  *std::copy(given.begin(), given.end(), arguments.begin()) = Slot::of(target.appendix);
  return invoke(thread, *target.method, std::span(arguments).first(target.method->argumentSlots()));
}

Slot access(Thread& thread, const Executable& self, Slot* arguments) {
  const auto& site = siteData<AccessSite>(self);
  Ref handle = arguments[0].as<Ref>();
  if (handle == nullptr) throwJava("java.lang.NullPointerException");
  const std::optional<Slot> result = accessDirectly(site, layoutOf(site, handle->type()), arguments);
  if (!result) return accessInJava(thread, site, {arguments, self.method->argumentSlots()});
  if (failsCast(site, *result)) {
    throwJava("java.lang.ClassCastException",
              concat("Cannot cast ", result->as<Ref>()->type().binaryName(), " to ", site.result->binaryName()));
  }
  return *result;
}

const AccessMode* modeNamed(std::string_view name) {
  if (name.starts_with("getAndBitwise")) return nullptr;
  const auto* mode = std::find_if(kModes.begin(), kModes.end(),
                                  [&](const AccessMode& known) { return name.starts_with(known.prefix); });
  return mode != kModes.end() ? mode : nullptr;
}

// The type of the variable, if the call passes a holder, perhaps an index, and values that need no conversion; else 0.
char valueTypeOf(const AccessMode& mode, const MethodShape& shape) {
  const std::vector<RuntimeClass*>& parameters = shape.parameters;
  const bool isIndexed = parameters.size() == mode.values + 2 && parameters[1]->type == 'I';
  if ((!isIndexed && parameters.size() != mode.values + 1) || parameters[0]->isPrimitive()) return 0;
  const char result = shape.result->type;
  const char type = mode.values == 0 ? result : parameters.back()->type;
  if (familyOf(type).empty() || (mode.values == 2 && parameters[parameters.size() - 2]->type != type)) return 0;
  switch (mode.operation) {
    case Operation::Set: return result == 'V' ? type : '\0';
    case Operation::CompareAndSet: return result == 'Z' ? type : '\0';
    case Operation::GetAndAdd: return type != 'L' && (result == type || result == 'V') ? type : '\0';
    default: return result == type || result == 'V' ? type : '\0';
  }
}

}  // namespace

std::optional<CallTarget> linkVariableAccess(Thread& thread, RuntimeClass& caller, RuntimeMethod& method,
                                             std::string_view descriptor) {
  const AccessMode* mode = method.owner->name == "java/lang/invoke/VarHandle" ? modeNamed(method.name()) : nullptr;
  if (mode == nullptr) return std::nullopt;
  const MethodShape shape = resolveShape(thread, caller, descriptor);
  const char valueType = valueTypeOf(*mode, shape);
  if (valueType == 0) return std::nullopt;

  Arena& arena = caller.space->arena();
  auto& site = arena.make<AccessSite>();
  site.caller = &caller;
  site.method = &method;
  site.descriptor = arena.copyText(descriptor);
  site.mode = *mode;
  site.isIndexed = shape.parameters.size() == mode->values + 2;
  site.takesBytes = shape.parameters[0]->name == "[B";
  site.valueType = valueType;
  site.result = shape.result;
  // A shortcut cannot give up after it has written, so the cast of what an exchange returns must be unable to fail.
  const bool hasShortcut =
      mode->operation == Operation::Get || site.result->isPrimitive() || site.result->superclass == nullptr;
  return nativeTarget(caller, method.name(), concat("(Ljava/lang/invoke/VarHandle;", descriptor.substr(1)), access,
                      &site, hasShortcut ? accessAsShortcut : nullptr);
}

}  // namespace classload::vm
