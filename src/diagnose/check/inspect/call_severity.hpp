#pragma once

#include "diagnose/check/inspect/class_lookup.hpp"
#include "diagnose/check/inspect/value_flow.hpp"

namespace classload::vm {

/// Decides how grave `problem` is, which the call at `step` throws. Code that probes for a class, or for what its JDK
/// allows, expects such a failure. So it is an error only if no guard, handler or caller in sight provides for it.
void weighFailedCall(Mutator& mutator, const RuntimeMethod& method, const FlowStep& step, Problem& problem);

}  // namespace classload::vm
