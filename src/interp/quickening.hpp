#pragma once

#include "interp/instruction.hpp"
#include "runtime/java_stack.hpp"

namespace classload::vm {

/// Links the Link instruction that `frame` is running: resolves its reference, initializes the class that it uses, and
/// sets its operand. Returns the op to run now. That op replaces Link once later runs can skip these steps.
Op quicken(Thread& thread, const Frame& frame);

}  // namespace classload::vm
