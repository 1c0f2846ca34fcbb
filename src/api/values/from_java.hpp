#pragma once

#include "api/values/java_type.hpp"

// Java's values as the host's.
namespace classload::vm {

/// A value, and what is known of its place.
struct JavaValue {
  /// A reference must be kept.
  Slot slot;
  /// The first letter of its descriptor.
  char letter;
  /// The type of its place, which says which interface a std::function is to call. May be null.
  const GenericType* declared = nullptr;
};

/// Throws an Error that starts with what `describePlace` gives if `output` cannot hold `value`.
void fromJava(Thread& thread, const JavaValue& value, detail::Output output, FunctionRef<std::string()> describePlace);

/// Whether JavaValue::declared matters for this C++ type.
bool needsGenericType(const detail::OutputType& type);

/// Whether the C++ type has a value for null.
bool takesNull(const detail::OutputType& type);

/// Reads `count` elements of `array` from `start` on into the C++ array that begins at `first`.
void elementsFromJava(Thread& thread, Ref array, std::size_t start, std::size_t count, detail::Output first);

}  // namespace classload::vm
