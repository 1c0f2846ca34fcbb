#pragma once

#include <vector>

#include "model/runtime_class.hpp"

namespace classload::vm {

/// The methods that a new subclass or implementer of `type` inherits and may override, one for each name and
/// descriptor.
std::vector<RuntimeMethod*> overridableMethodsOf(const RuntimeClass& type);

/// The abstract method of a functional interface (JLS 9.8), and then its other erasures. Empty for any other type.
std::vector<RuntimeMethod*> functionalMethodsOf(const RuntimeClass& type);

}  // namespace classload::vm
