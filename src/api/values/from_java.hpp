#pragma once

#include <classload/detail/values.hpp>

#include "runtime/thread.hpp"

// Java's values as the host's. `letter` is the first of the value's descriptor.
namespace classload::vm {

/// Whether some values of the Java type with this descriptor, or "V", can be stored in the C++ type.
bool mayReceive(const detail::OutputType& type, std::string_view descriptor);

/// Throws an Error that names the place that `describePlace` gives if `output` cannot hold `value`.
/// A reference must be kept.
void fromJava(Thread& thread, Slot value, char letter, detail::Output output, FunctionRef<std::string()> describePlace);

/// For messages: "std::vector<std::int32_t>".
std::string describeOutput(const detail::OutputType& type);

}  // namespace classload::vm
