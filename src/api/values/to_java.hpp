#pragma once

#include "api/values/java_type.hpp"
#include "api/values/numbers.hpp"

// The host's values as Java's. The interpreter trusts the types of what it is given, so all of them are checked here.
namespace classload::vm {

/// Which rules may make a value fit.
enum class Rules : std::uint8_t {
  Plain,  // numbers, Strings, arrays and handles
  All,    // collections, enums, records, functions and Optionals too
};

struct Match {
  Fit fit = Fit::Strict;
  /// Whether it takes more than the plain rules.
  bool isConverted = false;
};

Match matchOf(Thread& thread, const detail::Input& value, const JavaType& type, Rules rules);
/// Why `value` does not fit, to follow the name of its place: ", element 2: null does not fit an int". Empty if it
/// fits.
std::string explainMismatch(Thread& thread, const detail::Input& value, const JavaType& type);

/// A reference is kept. Throws an Error that starts with what `describePlace` gives.
Slot toJava(Thread& thread, const detail::Input& value, const JavaType& type, FunctionRef<std::string()> describePlace);

/// Whether the conversion of `value` depends on the generic signature of its place, which has this descriptor.
bool needsGenericType(const detail::Input& value, std::string_view descriptor);

/// For messages: "int", "java.lang.String", "null".
std::string describeInput(Thread& thread, const detail::Input& value);

}  // namespace classload::vm
