#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

namespace classload::vm {

class HeapObject;
/// A Java reference. Objects never move, so this is a plain pointer; heap/mutator.hpp says what keeps one alive.
using Ref = HeapObject*;

/// A local variable or an operand. A long or a double takes two slots and lives in the first.
struct Slot {
  std::uint64_t bits;

  /// T is a pointer, bool, float, double or an integer; char16_t stands for Java's char.
  template <class T>
  static Slot of(T value) {
    if constexpr (std::is_null_pointer_v<T>) {
      return {0};
    } else if constexpr (std::is_pointer_v<T>) {
      return {reinterpret_cast<std::uintptr_t>(value)};
    } else if constexpr (sizeof(T) == 8) {
      return {std::bit_cast<std::uint64_t>(value)};
    } else if constexpr (sizeof(T) == 4) {
      return {std::bit_cast<std::uint32_t>(value)};
    } else {
      return of(static_cast<std::int32_t>(value));
    }
  }

  template <class T>
  T as() const {
    if constexpr (std::is_pointer_v<T>) {
      return reinterpret_cast<T>(bits);  // NOLINT(performance-no-int-to-ptr)
    } else if constexpr (sizeof(T) == 8) {
      return std::bit_cast<T>(bits);
    } else if constexpr (sizeof(T) == 4) {
      return std::bit_cast<T>(static_cast<std::uint32_t>(bits));
    } else {
      return static_cast<T>(static_cast<std::uint32_t>(bits));
    }
  }
};

/// Java code may race on any field, so every access is atomic to C++. A relaxed one is an ordinary move.
/// References are published with release and read with acquire, so that no thread meets a half-made object.
/// The writes are in heap/stores.hpp.
template <class T>
T loadValue(const void* address) {
  T value;
  __atomic_load(static_cast<const T*>(address), &value, std::is_pointer_v<T> ? __ATOMIC_ACQUIRE : __ATOMIC_RELAXED);
  return value;
}

template <class T>
T loadVolatile(const void* address) {
  T value;
  __atomic_load(static_cast<const T*>(address), &value, __ATOMIC_SEQ_CST);
  return value;
}

/// The bytes that a value takes in a field or an array. `type` is the first letter of its descriptor.
constexpr std::uint8_t sizeOfType(char type) {
  switch (type) {
    case 'Z':
    case 'B': return 1;
    case 'C':
    case 'S': return 2;
    case 'I':
    case 'F': return 4;
    default: return 8;
  }
}

/// A volatile read of a value whose type is known only at run time.
Slot loadSlot(const void* address, char type);

}  // namespace classload::vm
