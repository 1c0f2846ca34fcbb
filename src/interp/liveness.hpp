#pragma once

#include "base/function_ref.hpp"
#include "runtime/java_stack.hpp"

namespace classload::vm {

/// Visits the slots of a method's frame that may be read again, so that a variable that is done with pins nothing, as
/// on HotSpot. Some hold numbers. `isCalling` says that the frame has handed its arguments to a callee.
/// The world must be stopped.
void forEachLiveSlot(const Frame& frame, bool isCalling, FunctionRef<void(Slot)> visit);

}  // namespace classload::vm
