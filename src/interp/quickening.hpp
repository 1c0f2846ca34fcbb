#pragma once

#include "interp/instruction.hpp"
#include "runtime/java_stack.hpp"

namespace classload::vm {

/// Resolves what the Link instruction under way in `frame` refers to, initializes the class that it uses, and sets its
/// operand. Returns the op to run now. That op takes Link's place as soon as no later run needs these steps.
Op quicken(Thread& thread, const Frame& frame);

}  // namespace classload::vm
