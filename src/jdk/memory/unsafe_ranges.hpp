#pragma once

#include <map>
#include <mutex>
#include <tuple>
#include <vector>

#include "jdk/memory/native_memory.hpp"

namespace classload::vm {

/// The native memory that code may reach through sun.misc.Unsafe without the permission. A holder is the loaderId of a
/// plug-in, or 0 for the code outside all plug-ins. Thread-safe.
class UnsafeRanges {
 public:
  /// Each includes those before it.
  enum class Right : std::uint8_t { Read, Write, Free };

  void grant(std::uint64_t holder, std::int64_t address, std::int64_t bytes, Right right);
  bool allows(std::uint64_t holder, std::int64_t address, std::int64_t bytes, Right right) const;
  /// Call it before the block at `address` is freed.
  void forgetBlock(std::int64_t address);
  /// Returns the blocks that the holder has allocated and not freed.
  std::vector<std::int64_t> forgetHolder(std::uint64_t holder);

 private:
  /// The address of a block, a holder and its right.
  using Key = std::tuple<std::int64_t, std::uint64_t, Right>;
  struct Range {
    std::int64_t begin;
    std::int64_t end;
  };

  mutable std::mutex mutex_;
  std::map<Key, Range> ranges_;
};

}  // namespace classload::vm
