#pragma once

#include <cstddef>
#include <span>

namespace classload::os {

/// The usual size of a huge page. One fault fills it in the time of about 60 faults of 4 KiB.
inline constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;

/// Zeroed memory for the rest of the process, in huge pages if the system grants them. A page costs nothing until it is
/// touched. Empty if the system has no memory.
std::span<std::byte> reserveHugePages(std::size_t bytes);

/// Whether a sanitizer watches malloc's memory. It is blind to the pieces of any other memory.
bool isMallocChecked();

}  // namespace classload::os
