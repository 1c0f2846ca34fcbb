#pragma once

#include <cstddef>

namespace classload::test {

/// What the process holds of the system's.
struct Footprint {
  static Footprint now();

  /// What malloc has given out; 0 under a sanitizer, which replaces it.
  std::size_t allocatedBytes;
  /// The size of the writable mappings that have no file, such as the Java heap and stacks. 0 under a sanitizer too.
  std::size_t mappedBytes;
  /// The memory that is in RAM.
  std::size_t residentBytes;
  std::size_t mappings;
  std::size_t descriptors;
  std::size_t threads;
};

/// Whether a sanitizer has replaced malloc.
inline bool isSanitized() { return Footprint::now().allocatedBytes == 0; }

}  // namespace classload::test
