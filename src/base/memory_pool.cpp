#include "base/memory_pool.hpp"

#include <array>
#include <bit>
#include <mutex>
#include <new>
#include <utility>

#include "base/spin_lock.hpp"
#include "os/fork.hpp"
#include "os/huge_pages.hpp"

namespace classload::vm {
namespace {

constexpr std::size_t kLargestPooled = std::size_t{2} << 20;

/// In a build of shared libraries, each has its own copy of this code, and one may free what another has allocated.
#ifdef CLASSLOAD_SHARED_BUILD
constexpr bool kHasCopies = true;
#else
constexpr bool kHasCopies = false;
#endif

/// Sizes go up in steps of 16 bytes to 512, and from there in 16 steps to each power of two.
struct PoolSize {
  constexpr explicit PoolSize(std::size_t wanted) {
    const std::size_t last = wanted == 0 ? 0 : wanted - 1;
    const auto shift = static_cast<std::size_t>(std::bit_width(last | 511U)) - 5;
    index = (shift - 4) * 16 + (last >> shift);
    bytes = ((last >> shift) + 1) << shift;
  }

  std::size_t index;
  std::size_t bytes;
};

class MemoryPool {
 public:
  /// It is never destroyed, so that a static Runtime may end at any time.
  static MemoryPool& ofProcess() {
    alignas(MemoryPool) static std::array<std::byte, sizeof(MemoryPool)> place;
    // A forked child runs an unfinished call_once again, whereas it would wait for good at a static's initializer.
    static constinit std::once_flag isMade;
    static constinit std::atomic<MemoryPool*> pool{nullptr};
    if (pool.load(std::memory_order_acquire) == nullptr) {
      std::call_once(isMade, [] { pool.store(new (place.data()) MemoryPool, std::memory_order_release); });
    }
    return *pool.load(std::memory_order_acquire);
  }

  /// Null if there is no room.
  void* take(PoolSize size) {
    if (isAbandoned()) return nullptr;
    const std::lock_guard guard(lock_);
    void* piece = free_[size.index];
    if (piece != nullptr) {
      free_[size.index] = free_[size.index]->next;
    } else if (size.bytes <= untouched_.size()) {
      piece = untouched_.data();
      untouched_ = untouched_.subspan(size.bytes);
    } else {
      return nullptr;
    }
    bytesInUse_ += size.bytes;
    return piece;
  }

  bool holds(const void* memory) const {
    return reinterpret_cast<std::uintptr_t>(memory) - reinterpret_cast<std::uintptr_t>(pages_.data()) < pages_.size();
  }

  void giveBack(void* memory, PoolSize size) {
    if (isAbandoned()) return;
    const std::lock_guard guard(lock_);
    free_[size.index] = new (memory) FreePiece{free_[size.index]};
    bytesInUse_ -= size.bytes;
  }

  std::size_t bytesInUse() {
    if (isAbandoned()) return 0;
    const std::lock_guard guard(lock_);
    return bytesInUse_;
  }

 private:
  struct FreePiece {
    FreePiece* next;
  };

  /// In a forked child, a thread of the parent may hold the lock.
  bool isAbandoned() const { return madeIn_.isInherited(); }

  const os::ProcessStamp madeIn_;
  const std::span<std::byte> pages_ =
      kHasCopies || os::isMallocChecked() ? std::span<std::byte>() : os::reserveHugePages(kPoolBytes);
  SpinLock lock_;
  std::span<std::byte> untouched_ = pages_;
  std::array<FreePiece*, PoolSize(kLargestPooled).index + 1> free_{};
  std::size_t bytesInUse_ = 0;
};

}  // namespace

void* allocatePooled(std::size_t bytes) {
  void* piece = bytes <= kLargestPooled ? MemoryPool::ofProcess().take(PoolSize(bytes)) : nullptr;
  return piece != nullptr ? piece : ::operator new(bytes);
}

void freePooled(void* memory, std::size_t bytes) noexcept {
  MemoryPool& pool = MemoryPool::ofProcess();
  if (pool.holds(memory)) {
    pool.giveBack(memory, PoolSize(bytes));
  } else {
    ::operator delete(memory);
  }
}

std::size_t pooledBytesInUse() { return MemoryPool::ofProcess().bytesInUse(); }

}  // namespace classload::vm
