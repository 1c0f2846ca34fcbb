#pragma once

#include "heap/mutator.hpp"

namespace classload::vm {

/// multianewarray (JVMS 6.5). `lengths` are ints, the outermost first. The caller roots the result at once.
Ref allocateMultiArray(Mutator& mutator, RuntimeClass& type, std::span<const Slot> lengths);

}  // namespace classload::vm
