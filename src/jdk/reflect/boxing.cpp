#include "jdk/reflect/boxing.hpp"

#include <array>

#include "classfile/descriptor.hpp"
#include "jdk/invoke/invoke_state.hpp"
#include "jdk/jdk.hpp"
#include "loader/loader_delegate.hpp"
#include "runtime/calls.hpp"

namespace classload::vm {
namespace {

struct BoxClass {
  char type;
  std::string_view name;
  std::string_view valueOf;
  std::string_view widensTo;
};

constexpr std::array<BoxClass, 8> kBoxes{{
    {'I', "java/lang/Integer", "(I)Ljava/lang/Integer;", "JFD"},
    {'J', "java/lang/Long", "(J)Ljava/lang/Long;", "FD"},
    {'Z', "java/lang/Boolean", "(Z)Ljava/lang/Boolean;", ""},
    {'D', "java/lang/Double", "(D)Ljava/lang/Double;", ""},
    {'C', "java/lang/Character", "(C)Ljava/lang/Character;", "IJFD"},
    {'B', "java/lang/Byte", "(B)Ljava/lang/Byte;", "SIJFD"},
    {'S', "java/lang/Short", "(S)Ljava/lang/Short;", "IJFD"},
    {'F', "java/lang/Float", "(F)Ljava/lang/Float;", "D"},
}};

const BoxClass* boxFor(char type) {
  for (const BoxClass& known : kBoxes) {
    if (known.type == type) return &known;
  }
  return nullptr;
}

RuntimeMethod& valueOfIn(Thread& thread, const BoxClass& boxClass) {
  std::atomic<RuntimeMethod*>& known = Jdk::of(thread).invokeState().boxMakers[&boxClass - kBoxes.data()];
  if (RuntimeMethod* method = known.load(std::memory_order_acquire)) return *method;
  RuntimeMethod& method = methodOf(initializedBootClass(thread, boxClass.name), "valueOf", boxClass.valueOf);
  if (method.owner->isInitialized()) known.store(&method, std::memory_order_release);
  return method;
}

}  // namespace

std::string_view boxName(char type) {
  const BoxClass* known = boxFor(type);
  return known != nullptr ? known->name : std::string_view();
}

char unboxedType(const RuntimeClass& type) {
  if (!type.loader().isBootstrap()) return 'L';
  for (const BoxClass& known : kBoxes) {
    if (type.name == known.name) return known.type;
  }
  return 'L';
}

Ref box(Thread& thread, char type, Slot value) {
  const BoxClass* known = boxFor(type);
  if (known == nullptr) return type == 'V' ? nullptr : thread.keep(value.as<Ref>());
  RuntimeMethod& valueOf = valueOfIn(thread, *known);
  const std::array<Slot, 2> arguments{value};
  return invoke(thread, valueOf, std::span(arguments).first(slotsOf(type))).as<Ref>();
}

std::optional<Slot> unbox(Ref object, char wanted) {
  const char held = object != nullptr ? unboxedType(object->type()) : 'L';
  if (!widens(held, wanted)) return std::nullopt;
  return widen(loadSlot(object->addressAt(object->type().findField("value")->offset), held), held, wanted);
}

bool widens(char from, char to) {
  const BoxClass* known = boxFor(from);
  return known != nullptr && (from == to || known->widensTo.find(to) != std::string_view::npos);
}

Slot widen(Slot value, char from, char to) {
  if (from == to) return value;
  if (from == 'F') return Slot::of<double>(value.as<float>());
  const std::int64_t number = from == 'J' ? value.as<std::int64_t>() : value.as<std::int32_t>();
  switch (to) {
    case 'J': return Slot::of(number);
    case 'F': return Slot::of(static_cast<float>(number));
    case 'D': return Slot::of(static_cast<double>(number));
    default: return value;
  }
}

std::optional<Slot> valueFor(Ref object, const RuntimeClass& wanted) {
  if (wanted.isPrimitive()) return unbox(object, wanted.type);
  if (object != nullptr && !object->type().isSubtypeOf(wanted)) return std::nullopt;
  return Slot::of(object);
}

}  // namespace classload::vm
