#pragma once

#include "diagnose/check/inspect/class_lookup.hpp"
#include "diagnose/check/inspect/value_flow.hpp"

namespace classload::vm {

/// Finds a value that `step` uses as an interface which its class does not implement. The verifier lets any class pass
/// for an interface (JVMS 4.10.1.2), so this fails only when a method is called on it.
void inspectFit(const Inspector& inspector, RuntimeMethod& method, const FlowStep& step);

}  // namespace classload::vm
