#include "heap/heap_share.hpp"

#include <algorithm>

namespace classload::vm {

std::uint64_t HeapShare::of(std::uint64_t memoryBytes) const {
  // HotSpot's default for MaxHeapSize: 96 MiB, and 30% more for 64 bits.
  constexpr std::uint64_t kSmallHeap = (std::uint64_t{96} << 20) * 13 / 10;
  const auto share = [memory = static_cast<double>(std::min<std::uint64_t>(memoryBytes, INT64_MAX))](double part) {
    return static_cast<std::uint64_t>(memory * part / 100);
  };
  const std::uint64_t small = share(percentOfSmallMemory);
  return small < kSmallHeap ? small : std::max(share(percent), kSmallHeap);
}

}  // namespace classload::vm
