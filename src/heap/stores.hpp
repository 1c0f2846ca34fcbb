#pragma once

#include "model/object.hpp"

// Every write to a field, an array element or a static. Java code may race on any of them, so each is atomic to C++.
namespace classload::vm {

enum class Write : std::uint8_t { Plain, Release, Volatile, Exchange, CompareAndExchange };

namespace store_detail {

template <Write kWrite, class T>
T write(void* address, T value, T expected) {
  T* cell = static_cast<T*>(address);
  if constexpr (kWrite == Write::Plain) {
    __atomic_store(cell, &value, std::is_pointer_v<T> ? __ATOMIC_RELEASE : __ATOMIC_RELAXED);
  } else if constexpr (kWrite == Write::Release) {
    __atomic_store(cell, &value, __ATOMIC_RELEASE);
  } else if constexpr (kWrite == Write::Volatile) {
    __atomic_store(cell, &value, __ATOMIC_SEQ_CST);
  } else if constexpr (kWrite == Write::Exchange) {
    __atomic_exchange(cell, &value, &expected, __ATOMIC_SEQ_CST);
  } else {
    __atomic_compare_exchange(cell, &expected, &value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  }
  return expected;
}

}  // namespace store_detail

/// Every reference that goes into an object or a static passes through here, so this is the place for a collector's
/// write barrier. Today's collector stops the world and needs none. The exchanges return what was there.
template <Write kWrite>
Ref storeReference(void* address, Ref value, Ref expected = nullptr) {
  return store_detail::write<kWrite>(address, value, expected);
}

/// A write of any type of value.
template <Write kWrite, class T>
T storeAs(void* address, T value, T expected = {}) {
  if constexpr (std::is_same_v<T, Ref>) {
    return storeReference<kWrite>(address, value, expected);
  } else {
    return store_detail::write<kWrite>(address, value, expected);
  }
}

template <class T>
void storeValue(void* address, T value) {
  storeAs<Write::Plain>(address, value);
}

template <class T>
void storeVolatile(void* address, T value) {
  storeAs<Write::Volatile>(address, value);
}

template <class T>
void storeField(Ref object, std::size_t offset, T value) {
  storeValue(object->addressAt(offset), value);
}

template <class T>
void storeElement(Ref array, std::size_t index, T value) {
  storeField(array, kArrayDataOffset + index * sizeof(T), value);  // NOLINT(bugprone-sizeof-expression)
}

/// A volatile write of a value whose type is known only at run time. `type` is the first letter of its descriptor.
inline void storeSlot(void* address, char type, Slot value) {
  switch (type) {
    case 'Z': return storeVolatile(address, static_cast<std::int8_t>(value.bits & 1U));
    case 'B': return storeVolatile(address, value.as<std::int8_t>());
    case 'C':
    case 'S': return storeVolatile(address, value.as<std::int16_t>());
    case 'I':
    case 'F': return storeVolatile(address, value.as<std::int32_t>());
    case 'J':
    case 'D': return storeVolatile(address, value.as<std::int64_t>());
    default: return storeVolatile(address, value.as<Ref>());
  }
}

}  // namespace classload::vm
