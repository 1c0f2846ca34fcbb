#pragma once

#include "heap/mutator.hpp"

namespace classload::vm {

/// Verifies and prepares a class and its supertypes (JVMS 5.4), once. Runs no bytecode but that of Java loaders.
/// Preparation stores the ConstantValue of primitive fields, and touches no heap.
void linkClass(Mutator& mutator, RuntimeClass& type);

/// The same for a class that may never run. To save memory, its parsed class file is dropped until it is needed: see
/// SharedFile.
void linkAheadOfUse(Mutator& mutator, RuntimeClass& type);

/// Stores the ConstantValue of a linked class's String fields, once. Initialization does so first of all.
void prepareStringConstants(Mutator& mutator, RuntimeClass& type);

}  // namespace classload::vm
