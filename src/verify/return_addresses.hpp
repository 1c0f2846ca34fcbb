#pragma once

#include "verify/context.hpp"

namespace classload::vm::verify {

/// After verifying a method with subroutines, HotSpot analyses it again to find its references. That analysis does not
/// tell a subroutine's callers apart. A ret gives each caller the merged locals of all callers, even of one in an
/// unreachable handler. If a ret then has no single certain return address, the class fails to link.
///
/// Checks the context's method in that way; it must have passed type inference. Throws Fault.
void checkReturnAddresses(Context& context);

}  // namespace classload::vm::verify
