#pragma once

#include <cstdint>

// How much of the machine this process may use. Its control groups are read once, at the first call.
namespace classload::vm {

enum class Cgroups : bool { Ignored, Heeded };

/// The processors in the calling thread's affinity mask, or fewer under a quota. At least 1.
unsigned usableProcessors(Cgroups cgroups = Cgroups::Heeded);
/// The machine's memory in bytes, or less under a limit.
std::uint64_t usableMemory(Cgroups cgroups = Cgroups::Heeded);

/// HotSpot's rule for the largest heap, where none is asked for.
struct HeapShare {
  /// Of the memory, but about 125 MiB at least. This is MaxRAMPercentage.
  double percent = 25;
  /// It applies instead where it gives less than those 125 MiB. This is MinRAMPercentage.
  double percentOfSmallMemory = 50;

  std::uint64_t of(std::uint64_t memoryBytes) const;
};

}  // namespace classload::vm
