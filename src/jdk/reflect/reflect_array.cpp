// java.lang.reflect.Array.

#include "classfile/descriptor.hpp"
#include "jdk/intrinsics/intrinsics.hpp"
#include "jdk/reflect/boxing.hpp"
#include "jdk/reflect/reflection_natives.hpp"
#include "loader/loading.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

[[noreturn]] void throwIllegalArgument(std::string message = {}) {
  throwJava("java.lang.IllegalArgumentException", std::move(message));
}

const RuntimeClass& componentOf(Ref array) {
  if (!requireNonNull(array)->type().isArray()) throwIllegalArgument("Argument is not an array");
  return *array->type().component;
}

char primitiveComponentOf(Ref array) {
  const RuntimeClass& component = componentOf(array);
  if (!component.isPrimitive()) throwIllegalArgument("Argument is not an array of primitive type");
  return component.type;
}

void* elementAt(Ref array, std::int32_t index) {
  if (index < 0 || index >= array->length()) throwJava("java.lang.ArrayIndexOutOfBoundsException");
  return array->addressAt(kArrayDataOffset + static_cast<std::size_t>(index) * array->type().elementSize);
}

Slot widened(Slot value, char from, char to) {
  if (!widens(from, to)) throwIllegalArgument("argument type mismatch");
  return widen(value, from, to);
}

std::int32_t getLength(Thread& /*thread*/, Ref array) {
  componentOf(array);
  return array->length();
}

std::optional<std::int32_t> lengthIfArray(Thread& /*thread*/, Ref array) {
  return array != nullptr && array->type().isArray() ? std::optional(array->length()) : std::nullopt;
}

Ref getElement(Thread& thread, Ref array, std::int32_t index) {
  const char type = componentOf(array).type;
  return box(thread, type, loadSlot(elementAt(array, index), type));
}

void setElement(Thread& /*thread*/, Ref array, std::int32_t index, Ref object) {
  const RuntimeClass& component = componentOf(array);
  if (component.isPrimitive() && object == nullptr) throwIllegalArgument();
  void* element = elementAt(array, index);
  const std::optional<Slot> value = valueFor(object, component);
  if (!value) throwIllegalArgument(component.isPrimitive() ? "argument type mismatch" : "array element type mismatch");
  storeSlot(element, component.type, *value);
}

template <char kType>
Slot getPrimitive(Thread& /*thread*/, Ref array, std::int32_t index) {
  const char type = primitiveComponentOf(array);
  return widened(loadSlot(elementAt(array, index), type), type, kType);
}

template <char kType, class Value>
void setPrimitive(Thread& /*thread*/, Ref array, std::int32_t index, Value value) {
  const char type = primitiveComponentOf(array);
  void* element = elementAt(array, index);
  storeSlot(element, type, widened(Slot::of(value), kType, type));
}

RuntimeClass& arrayTypeFor(Thread& thread, Ref componentMirror, std::span<const std::int32_t> lengths) {
  RuntimeClass* type = &classOf(requireNonNull(componentMirror));
  for (const std::int32_t length : lengths) {
    if (length < 0) throwJava("java.lang.NegativeArraySizeException", concat(length));
  }
  if (type->type == 'V' || dimensionsOf(type->name) + lengths.size() > kMaxArrayDimensions) throwIllegalArgument();
  for (std::size_t count = 0; count < lengths.size(); ++count) type = &arrayClassOf(thread, *type);
  return *type;
}

Ref newNestedArray(Thread& thread, RuntimeClass& type, std::span<const std::int32_t> lengths) {
  Ref array = thread.newArray(type, lengths[0]);
  if (lengths.size() == 1) return array;
  for (std::int32_t index = 0; index < lengths[0]; ++index) {
    const LocalScope scope(thread);
    thread.charge(1);
    storeElement(array, index, newNestedArray(thread, *type.component, lengths.subspan(1)));
  }
  return array;
}

Ref newArray(Thread& thread, Ref componentMirror, std::int32_t length) {
  return thread.newArray(arrayTypeFor(thread, componentMirror, {&length, 1}), length);
}

std::optional<Ref> newSmallArray(Thread& thread, Ref componentMirror, std::int32_t length) {
  if (componentMirror == nullptr) return std::nullopt;
  RuntimeClass* type = classOf(componentMirror).arrayClass.load(std::memory_order_acquire);
  return unlessNull(type != nullptr ? tryAllocateArray(thread, *type, length) : nullptr);
}

Ref multiNewArray(Thread& thread, Ref componentMirror, Ref dimensions) {
  const std::span<std::int32_t> given = requireNonNull(dimensions)->elements<std::int32_t>();
  if (given.empty() || given.size() > kMaxArrayDimensions) throwIllegalArgument();
  const std::vector<std::int32_t> lengths(given.begin(), given.end());  // another thread may change the original
  return newNestedArray(thread, arrayTypeFor(thread, componentMirror, lengths), lengths);
}

}  // namespace

void addReflectArrayNatives(NativeTable& natives) {
  natives.add("java/lang/reflect/Array", {{"getLength", native<getLength>},
                                          {"getLength", shortcut<lengthIfArray>},
                                          {"newArray", native<newArray>},
                                          {"newArray", shortcut<newSmallArray>},
                                          {"multiNewArray", native<multiNewArray>},
                                          {"get", native<getElement>},
                                          {"getBoolean", native<getPrimitive<'Z'>>},
                                          {"getByte", native<getPrimitive<'B'>>},
                                          {"getChar", native<getPrimitive<'C'>>},
                                          {"getShort", native<getPrimitive<'S'>>},
                                          {"getInt", native<getPrimitive<'I'>>},
                                          {"getLong", native<getPrimitive<'J'>>},
                                          {"getFloat", native<getPrimitive<'F'>>},
                                          {"getDouble", native<getPrimitive<'D'>>},
                                          {"set", native<setElement>},
                                          {"setBoolean", native<setPrimitive<'Z', bool>>},
                                          {"setByte", native<setPrimitive<'B', std::int8_t>>},
                                          {"setChar", native<setPrimitive<'C', char16_t>>},
                                          {"setShort", native<setPrimitive<'S', std::int16_t>>},
                                          {"setInt", native<setPrimitive<'I', std::int32_t>>},
                                          {"setLong", native<setPrimitive<'J', std::int64_t>>},
                                          {"setFloat", native<setPrimitive<'F', float>>},
                                          {"setDouble", native<setPrimitive<'D', double>>}});
}

}  // namespace classload::vm
