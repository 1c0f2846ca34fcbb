#pragma once

#include <classload/check.hpp>

#include "heap/mutator.hpp"

namespace classload::vm {

/// The cycles among the initializers that those of `roots` can reach, in which two threads could each begin with
/// another class and wait for each other (JVMS 5.5). It runs nothing, and follows only calls whose target is certain.
std::vector<Finding> findInitializerCycles(Mutator& mutator, const std::vector<RuntimeClass*>& roots);

}  // namespace classload::vm
