#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace classload::os {

/// What Linux's control groups, version 1 or 2, allow a process. Each is the lowest limit of its group and of the
/// groups above it, or nullopt if none sets one.
struct CgroupLimits {
  std::optional<std::uint64_t> memoryBytes;
  /// The quota of processor time, rounded up to whole processors.
  std::optional<std::uint64_t> processors;

  /// Reads them for this process. `root` is put before the paths in /proc and /sys, for tests.
  static CgroupLimits read(const std::string& root = "");
};

}  // namespace classload::os
