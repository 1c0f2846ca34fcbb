#pragma once

#include <cstdint>

// How much of the machine this process may use. Its control groups are read once, at the first call.
namespace classload::os {

enum class Cgroups : bool { Ignored, Heeded };

/// The processors in the calling thread's affinity mask, or fewer under a quota. At least 1.
unsigned usableProcessors(Cgroups cgroups = Cgroups::Heeded);
/// The machine's memory in bytes, or less under a limit.
std::uint64_t usableMemory(Cgroups cgroups = Cgroups::Heeded);

}  // namespace classload::os
