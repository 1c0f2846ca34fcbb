#pragma once

#include "diagnose/check/inspect/class_lookup.hpp"
#include "diagnose/check/inspect/value_flow.hpp"

namespace classload::vm {

/// If the invokedynamic `step` makes a lambda or a method reference, holds it against its interface as that now is.
void inspectLambda(const Inspector& inspector, const RuntimeMethod& method, const FlowStep& step);

}  // namespace classload::vm
