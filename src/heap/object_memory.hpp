#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <unordered_set>
#include <vector>

#include "heap/size_classes.hpp"
#include "model/object.hpp"
#include "os/pages.hpp"

namespace classload::vm {

/// Where objects are: small ones in blocks of equal cells, large ones each in an allocation of its own.
/// Dead cells are never visited. Allocation looks for the gaps between the survivors of the last collection.
class ObjectMemory {
 public:
  /// Memory goes back to the system in pages of `pageBytes`. Only tests choose that.
  explicit ObjectMemory(std::size_t pageBytes = os::pageSize()) : pageBytes_(pageBytes) {}
  ObjectMemory(const ObjectMemory&) = delete;
  ObjectMemory& operator=(const ObjectMemory&) = delete;
  ~ObjectMemory();

  /// At least one zeroed cell, and at most `bytes` of them. Empty if the system has no memory. Thread-safe.
  FreeRun takeRun(std::size_t sizeClass, std::size_t bytes);
  /// Zeroed; null if the system has no memory. Thread-safe.
  std::byte* takeLarge(std::size_t bytes);
  /// The survivors, and all that was taken since.
  std::size_t usedBytes() const { return used_.load(std::memory_order_relaxed); }

  // The rest needs the world stopped.

  void clearMarks();
  /// False if it was marked already.
  static bool mark(Ref object);
  static bool isMarked(Ref object);
  /// The object that starts at `address`, or null.
  Ref objectAt(std::uintptr_t address) const;
  /// Frees all that is not marked; runs taken earlier must not be used again. `spoil` overwrites the dead.
  void sweep(bool spoil);

 private:
  class Bitmap;
  struct Block;
  struct LargeHeader;

  Block* takeBlock();
  bool addChunk();
  void sweepLarge();
  void returnSpareBlocks();

  std::size_t pageBytes_;
  std::mutex mutex_;
  std::vector<os::Pages> chunks_;  ///< by address
  std::vector<Block*> blocks_;
  std::array<std::vector<Block*>, kSizeClasses> withGaps_;
  std::vector<std::byte*> dirtyBlocks_;
  std::vector<std::byte*> zeroedBlocks_;
  std::unordered_set<std::byte*> large_;
  std::atomic<std::size_t> used_{0};
};

}  // namespace classload::vm
