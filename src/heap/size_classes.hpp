#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

// Small objects live in cells of fixed sizes: steps of 8 bytes up to 128, then four sizes to each doubling.
namespace classload::vm {

inline constexpr std::size_t kLargestCell = 4096;
inline constexpr std::size_t kSizeClasses = 37;

constexpr std::size_t sizeClassOf(std::size_t bytes) {
  if (bytes <= 128) return (bytes + 7) / 8;
  const auto doublings = static_cast<std::size_t>(std::bit_width(bytes - 1) - 8);
  return 13 + doublings * 4 + ((bytes - 1) >> (doublings + 5));
}

constexpr std::size_t cellSizeOf(std::size_t sizeClass) {
  return sizeClass <= 16 ? sizeClass * 8 : (5 + (sizeClass - 17) % 4) << (5 + (sizeClass - 17) / 4);
}

static_assert(sizeClassOf(129) == 17 && cellSizeOf(17) == 160);
static_assert(sizeClassOf(kLargestCell) == kSizeClasses - 1 && cellSizeOf(kSizeClasses - 1) == kLargestCell);

/// Zeroed cells in a row, which one thread hands out with no lock.
struct FreeRun {
  std::byte* next = nullptr;
  std::uint32_t bytesLeft = 0;
  std::uint32_t cellSize = 0;

  std::byte* take() {
    if (bytesLeft == 0) return nullptr;
    bytesLeft -= cellSize;
    next += cellSize;
    return next - cellSize;
  }
};

}  // namespace classload::vm
