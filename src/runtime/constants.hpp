#pragma once

#include "runtime/thread.hpp"

namespace classload::vm {

/// The value of any loadable constant (JVMS 4.4), as ldc gives it. A reference lives as long as `user` does.
Slot loadConstant(Thread& thread, RuntimeClass& user, std::uint16_t index);

}  // namespace classload::vm
