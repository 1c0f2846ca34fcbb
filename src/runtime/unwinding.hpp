#pragma once

#include "runtime/thread.hpp"

namespace classload::vm {

/// Pops frames as far as the handler for the pending exception (JVMS 2.10), and releases their monitors.
/// True means that the innermost frame is now at that handler, and nothing is pending. False means that it is a
/// boundary, and the exception is still pending.
bool unwindToHandler(Thread& thread);

}  // namespace classload::vm
