#pragma once

#include "diagnose/check/problem.hpp"
#include "diagnose/check/reachability.hpp"

namespace classload::vm {

/// A warning for each permission, component or unsupported part of the JDK that the code of `types` uses. These must be
/// linked. With `reachable`, only what that has is looked at.
std::vector<Finding> findNeeds(Mutator& mutator, Inventory& inventory, std::span<RuntimeClass* const> types,
                               const Reachability* reachable);

}  // namespace classload::vm
