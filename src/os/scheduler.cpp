#include "os/scheduler.hpp"

#include <sched.h>

namespace classload::os {

void yieldProcessor() noexcept { sched_yield(); }

}  // namespace classload::os
