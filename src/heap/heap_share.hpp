#pragma once

#include <cstdint>

namespace classload::vm {

/// HotSpot's rule for the largest heap, where none is asked for.
struct HeapShare {
  /// Of the memory, but about 125 MiB at least. This is MaxRAMPercentage.
  double percent = 25;
  /// It applies instead where it gives less than those 125 MiB. This is MinRAMPercentage.
  double percentOfSmallMemory = 50;

  std::uint64_t of(std::uint64_t memoryBytes) const;
};

}  // namespace classload::vm
