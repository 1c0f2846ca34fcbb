#pragma once

#include "diagnose/check/inspect/class_lookup.hpp"
#include "diagnose/check/inspect/value_flow.hpp"

// What the JDK in use refuses to do, as its own bytecode tells.
namespace classload::vm {

/// Finds a call of a deprecated method of the JDK that does nothing but throw UnsupportedOperationException, and that
/// is not left for the subclasses of an abstract class to implement.
void inspectJdkCall(const Inspector& inspector, const RuntimeMethod& method, const FlowStep& step);

/// Whether the JDK leaves the field out of what reflection finds.
bool isHiddenFromReflection(const Inspector& inspector, const RuntimeClass& owner, std::string_view field);

}  // namespace classload::vm
