#pragma once

#include <functional>

#include "base/function_ref.hpp"

namespace classload::vm {

/// Calls `work` with each index below `count`, on this thread and `jobs` - 1 others; 0 jobs is one for each processor.
/// The first exception ends the work and is passed on. `onProgress` may be empty, and runs on one thread at a time.
void forEachInParallel(std::size_t count, unsigned jobs,
                       const std::function<void(std::size_t, std::size_t)>& onProgress,
                       FunctionRef<void(std::size_t)> work);

}  // namespace classload::vm
