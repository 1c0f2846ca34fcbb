#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

// Java's arithmetic (JVMS 2.8 and 6.5) where C++ leaves the result undefined or gives another.
namespace classload::vm::math {

/// Integers wrap around, so they are computed unsigned.
template <class T>
auto wrapping(T value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<std::make_unsigned_t<T>>(value);
  } else {
    return value;
  }
}

template <class T>
unsigned shiftCount(T count) {
  return static_cast<unsigned>(count) & (sizeof(T) * 8 - 1);
}

template <class T>
T add(T left, T right) {
  return static_cast<T>(wrapping(left) + wrapping(right));
}
template <class T>
T subtract(T left, T right) {
  return static_cast<T>(wrapping(left) - wrapping(right));
}
template <class T>
T multiply(T left, T right) {
  return static_cast<T>(wrapping(left) * wrapping(right));
}
template <class T>
T negate(T value) {
  return static_cast<T>(-wrapping(value));
}
template <class T>
T shiftLeft(T value, T count) {
  return static_cast<T>(wrapping(value) << shiftCount(count));
}
template <class T>
T shiftRight(T value, T count) {
  return value >> shiftCount(count);
}
template <class T>
T shiftRightUnsigned(T value, T count) {
  return static_cast<T>(wrapping(value) >> shiftCount(count));
}
template <class T>
T bitAnd(T left, T right) {
  return left & right;
}
template <class T>
T bitOr(T left, T right) {
  return left | right;
}
template <class T>
T bitXor(T left, T right) {
  return left ^ right;
}

/// An integer divisor must not be zero.
template <class T>
T divide(T left, T right) {
  return std::is_integral_v<T> && right == -1 ? negate(left) : left / right;
}

template <class T>
T remainder(T left, T right) {
  if constexpr (std::is_integral_v<T>) {
    return right == -1 ? 0 : left % right;
  } else {
    return std::fmod(left, right);
  }
}

/// To an integer, NaN becomes 0 and what is out of range the nearest end.
template <class From, class To>
To convert(From value) {
  if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
    constexpr To kLowest = std::numeric_limits<To>::min();
    if (std::isnan(value)) return 0;
    if (value <= static_cast<From>(kLowest)) return kLowest;
    if (value >= -static_cast<From>(kLowest)) return std::numeric_limits<To>::max();
  }
  return static_cast<To>(value);
}

template <class T>
std::int32_t compare(T left, T right, std::int32_t ifUnordered) {
  if (left > right) return 1;
  if (left < right) return -1;
  return left == right ? 0 : ifUnordered;
}

}  // namespace classload::vm::math
