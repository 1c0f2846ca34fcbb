#pragma once

#include <chrono>

namespace classload::os {

/// Lets another thread run, if one is ready.
void yieldProcessor() noexcept;
/// The processor time that the calling thread has used.
std::chrono::nanoseconds threadCpuTime() noexcept;

}  // namespace classload::os
