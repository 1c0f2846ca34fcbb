#pragma once

#include "runtime/thread.hpp"

// Fields of the class library's objects, by name. The search is linear: hot code keeps the RuntimeField's offset.
// T must be the field's own type. No class is initialized and no guard is asked.
namespace classload::vm {

/// A field of `type` or a superclass. JDK classes are searched first, so that a guest's subclass cannot put a
/// field of its own in the place of the JDK's. Throws NoSuchFieldError.
RuntimeField& fieldOf(const RuntimeClass& type, std::string_view name);

template <class T>
T readField(Mutator& mutator, const void* address) {
  const T value = loadVolatile<T>(address);
  if constexpr (std::is_same_v<T, Ref>) mutator.keep(value);
  return value;
}

template <class T = Ref>
T getField(Mutator& mutator, Ref object, std::string_view name) {
  return readField<T>(mutator, object->addressAt(fieldOf(object->type(), name).offset));
}

template <class T>
void setField(Ref object, std::string_view name, T value) {
  storeVolatile<T>(object->addressAt(fieldOf(object->type(), name).offset), value);
}

template <class T = Ref>
T getStatic(Mutator& mutator, const RuntimeClass& type, std::string_view name) {
  return readField<T>(mutator, fieldOf(type, name).staticAddress());
}

template <class T>
void setStatic(const RuntimeClass& type, std::string_view name, T value) {
  storeVolatile<T>(fieldOf(type, name).staticAddress(), value);
}

}  // namespace classload::vm
