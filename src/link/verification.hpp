#pragma once

#include "heap/mutator.hpp"

namespace classload::vm {

/// Runs the verifier on `type`, if it needs verification, and gives it the classes that it asks for.
void verifyIfNeeded(Mutator& mutator, RuntimeClass& type, const ClassFile& file);

}  // namespace classload::vm
