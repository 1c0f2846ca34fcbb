#pragma once

#include <chrono>

namespace classload::os {

/// A steady time that advances every few milliseconds, and is several times quicker to read than steady_clock.
std::chrono::nanoseconds coarseTime();

}  // namespace classload::os
