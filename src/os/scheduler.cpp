#include "os/scheduler.hpp"

#include <sched.h>

#include <ctime>

namespace classload::os {

void yieldProcessor() noexcept { sched_yield(); }

std::chrono::nanoseconds threadCpuTime() noexcept {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace classload::os
