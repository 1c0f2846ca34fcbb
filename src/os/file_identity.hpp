#pragma once

#include <compare>
#include <cstdint>

namespace classload::os {

/// Tells a file from all others, under whichever name it was opened.
struct FileIdentity {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;

  friend auto operator<=>(const FileIdentity& left, const FileIdentity& right) = default;
};

}  // namespace classload::os
