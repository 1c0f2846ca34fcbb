#include "os/coarse_clock.hpp"

#include <ctime>

namespace classload::os {

std::chrono::nanoseconds coarseTime() {
  timespec now{};
  ::clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

}  // namespace classload::os
