#pragma once

#include "verify/context.hpp"

namespace classload::vm::verify {

/// HotSpot looks at a method with subroutines once more after verifying it, to find its references. That analysis does
/// not tell the callers of a subroutine apart: a ret gives each of them the locals of all, even a caller in a handler
/// that nothing reaches. Where this leaves a ret without one certain address, the class does not link.
///
/// Checks the context's method in that way; it must have passed type inference. Throws Fault.
void checkReturnAddresses(Context& context);

}  // namespace classload::vm::verify
