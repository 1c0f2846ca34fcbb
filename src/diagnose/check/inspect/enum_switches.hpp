#pragma once

#include "diagnose/check/inspect/class_lookup.hpp"
#include "diagnose/check/inspect/value_flow.hpp"

namespace classload::vm {

/// If the call at `step` begins a switch that was exhaustive when it was compiled, finds out whether its enum has
/// gained constants since (JLS 13.4.26).
void inspectEnumSwitch(const Inspector& inspector, const RuntimeMethod& method, const FlowStep& step);

}  // namespace classload::vm
