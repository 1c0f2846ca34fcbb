#pragma once

#include "diagnose/check/inspect/class_lookup.hpp"
#include "diagnose/check/inspect/value_flow.hpp"

namespace classload::vm {

/// If the call at `step` asks for a class, a member or an enum constant by a constant name, looks for that. If it is
/// `setAccessible` on a member that was found in this way, asks the module system.
void inspectReflectiveCall(const Inspector& inspector, const RuntimeMethod& method, const FlowStep& step);

}  // namespace classload::vm
