#pragma once

#include "heap/mutator.hpp"

// Where loader constraints arise. Each function throws LinkageError if the two loaders are known to disagree.
namespace classload::vm {

/// JVMS 5.4.3.2 to 5.4.3.4: between the user of a member and the class that declares it.
void constrainUse(Mutator& mutator, const RuntimeClass& user, const RuntimeField& field);
void constrainUse(Mutator& mutator, const RuntimeClass& user, const RuntimeClass& named, const RuntimeMethod& method);

/// JVMS 5.4.2: between each method of `type` and those that it overrides or implements.
void constrainOverrides(Mutator& mutator, RuntimeClass& type);

}  // namespace classload::vm
