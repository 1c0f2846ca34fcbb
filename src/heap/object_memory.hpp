#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <mutex>
#include <unordered_set>
#include <vector>

#include "base/function_ref.hpp"
#include "heap/growth_policy.hpp"
#include "heap/size_classes.hpp"
#include "heap/spare_memory.hpp"
#include "model/object.hpp"
#include "os/pages.hpp"

namespace classload::vm {

/// Where objects are: small ones in blocks of equal cells, large ones each in an allocation of its own.
/// Dead cells are never visited. Allocation looks for the gaps between the survivors of the last collection.
///
/// Objects never move, so a few survivors can pin many blocks of a size that is no longer wanted. Before the heap grows
/// for that reason, such blocks become *mixed*: their gaps are given to cells of any size.
class ObjectMemory {
 public:
  /// Memory goes back to the system in pages of `pageBytes`. Only tests choose that.
  explicit ObjectMemory(GrowthPolicy policy, std::size_t pageBytes = os::pageSize())
      : pageBytes_(pageBytes), policy_(policy) {}
  ObjectMemory(const ObjectMemory&) = delete;
  ObjectMemory& operator=(const ObjectMemory&) = delete;
  ~ObjectMemory();

  /// At least one zeroed cell, and at most `bytes` of them. Empty if the system has no memory. Thread-safe.
  FreeRun takeRun(std::size_t sizeClass, std::size_t bytes);
  /// Zeroed; null if the system has no memory. Thread-safe.
  std::byte* takeLarge(std::size_t bytes);
  /// The survivors, and all that was taken since.
  std::size_t usedBytes() const { return used_.load(std::memory_order_relaxed); }

  /// Says that an allocation has brought on the next collection. Thread-safe.
  void noteFilled() { hasFilled_ = true; }

  // The rest needs the world stopped.

  void clearMarks();
  /// Starts to fetch the header and the mark of `object`, which may be null. It reads nothing.
  static void prefetch(Ref object);
  /// False if it was marked already.
  static bool mark(Ref object);
  static bool isMarked(Ref object);
  static void unmark(Ref object);
  /// A number that the collector may attach to a marked object. It is 0 after clearMarks(), and good until sweep().
  static std::uint16_t labelOf(Ref object);
  static void prefetchLabel(Ref object);
  void setLabel(Ref object, std::uint16_t label);
  /// The bytes that `object` takes, with the rest of its cell.
  static std::size_t footprintOf(Ref object);
  /// The object that starts at `address`, or null.
  Ref objectAt(std::uintptr_t address) const;
  /// Visits every object, or only the marked ones.
  void forEachObject(bool onlyMarked, FunctionRef<void(Ref)> visit) const;
  /// Frees all that is not marked; runs taken earlier must not be used again. `spoil` overwrites the dead.
  void sweep(bool spoil);
  /// How much should be allocated between the last sweep and the next.
  std::size_t plannedGrowth() const { return policy_.growth(); }

 private:
  class Bitmap;
  struct Block;
  struct Gap;
  struct LargeHeader;

  FreeRun takeMixedRun(std::size_t sizeClass, std::size_t bytes);
  Block* takeBlockToMix();
  void addGap(std::byte* start, std::size_t bytes);
  void dropLabels();
  Block* takeBlock();
  bool addChunk();
  void countAsUsed(std::size_t bytes) { used_.store(usedBytes() + bytes, std::memory_order_relaxed); }
  void sweepLarge(std::size_t mostSpareBytes);
  void planGrowth(std::size_t usedBefore);
  void listBlocksWithGaps();
  void returnSpareBlocks();

  std::size_t pageBytes_;
  std::mutex mutex_;
  std::vector<os::Pages> chunks_;  ///< by address
  std::vector<Block*> blocks_;
  /// By size class. No object is of class 0, so the mixed blocks are there.
  std::array<std::vector<Block*>, kSizeClasses> withGaps_;
  /// The free bytes of those blocks, but for the mixed ones.
  std::size_t gapBytes_ = 0;
  /// Gaps of mixed blocks, by the largest size class that fits, and a bit for each list that is not empty.
  std::array<Gap*, kSizeClasses> gaps_{};
  std::uint64_t classesWithGaps_ = 0;
  std::vector<Block*> labelled_;
  std::vector<std::byte*> dirtyBlocks_;
  std::vector<std::byte*> zeroedBlocks_;
  std::unordered_set<std::byte*> large_;
  SpareMemory spareLarge_;
  /// Only the holder of the mutex, or the collector, changes it.
  std::atomic<std::size_t> used_{0};

  GrowthPolicy policy_;
  std::atomic<bool> hasFilled_{false};
  std::size_t survivingBytes_ = 0;
  std::chrono::steady_clock::time_point sweptAt_ = std::chrono::steady_clock::now();
  std::chrono::steady_clock::time_point markingSince_ = sweptAt_;
};

}  // namespace classload::vm
