#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "heap/heap.hpp"
#include "heap/lent_memory_use.hpp"
#include "jdk/blocking.hpp"
#include "jdk/memory/page_cache.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

/// The bytes of a block that are not in memory. Its calls throw InternalError where a real mapping would fault.
/// read(), write() and the destructor may block: use a SafeRegion.
class BlockStorage {
 public:
  virtual ~BlockStorage() = default;
  virtual void read(std::size_t offset, std::span<std::byte> into) const = 0;
  virtual void write(std::size_t offset, std::span<const std::byte> from) const = 0;

  // For running threads. The first passes no safepoint, and fails unless the bytes are in the PageCache.
  virtual bool tryReadCached(std::size_t offset, std::span<std::byte> into) const = 0;
  virtual void readAndCache(Thread& thread, std::size_t offset, std::span<std::byte> into) const = 0;
};

/// A range that Java code can reach by address.
struct MemoryBlock {
  /// Null if the bytes are in `storage`.
  std::byte* data = nullptr;
  std::size_t size = 0;
  bool isWritable = true;
  /// Keeps `data` valid. It may be empty if `data` outlives all Java code.
  std::shared_ptr<const void> owner{};
  std::shared_ptr<const BlockStorage> storage{};
};

enum class Use : std::uint8_t { Read, Write };

/// All memory that Java code reaches by address. An address is no pointer: its upper half names a block and its lower
/// half is an offset, so every access is checked. Thread-safe.
class NativeMemory final : public CollectionParticipant, public std::enable_shared_from_this<NativeMemory> {
 public:
  static constexpr std::size_t kLargestBlock = UINT32_MAX;

  struct Entry : MemoryBlock {
    std::uint32_t id;
    bool isLent = false;
  };

  explicit NativeMemory(World& world) { world.get<Heap>().addParticipant(*this); }
  NativeMemory(const NativeMemory&) = delete;
  NativeMemory& operator=(const NativeMemory&) = delete;
  ~NativeMemory();

  /// Returns the address of the block's first byte. Throws OutOfMemoryError.
  std::int64_t add(MemoryBlock block);
  /// The same for memory of the host's. remove() refuses it, and its address is never given out again.
  std::int64_t addLent(MemoryBlock block);
  /// Makes a lent block unreachable. Keep the result until each running thread has passed a safepoint. Any thread may
  /// call it, in any state.
  std::unique_ptr<const Entry> withdrawLent(std::int64_t address) noexcept;
  /// Zeroed memory, which counts against the limit.
  MemoryBlock makeBlock(Thread& thread, std::size_t bytes);
  /// Throws InternalError unless `address` is the start of a block.
  void remove(Thread& thread, std::int64_t address);
  /// Counts `bytes` until the result is dropped. The total may be as large as the heap, and a plug-in's part counts
  /// against its limit on the heap. Past either, this throws OutOfMemoryError.
  std::shared_ptr<const void> reserve(Thread& thread, std::size_t bytes);
  void awaitCleanUp(Mutator& mutator) override;

  /// The block that holds the whole range, valid until the caller's next safepoint. Throws InternalError.
  const Entry& find(std::int64_t address, std::size_t bytes, Use use) const {
    const Entry* entry = entryAt(address);
    if (!allows(entry, address, bytes, use)) throwFault(address, bytes, entry);
    return *entry;
  }
  /// Where the range is in memory, for as long. Null if find() would throw, or if the block is in storage.
  std::byte* tryLocate(std::int64_t address, std::size_t bytes, Use use) const {
    const Entry* entry = entryAt(address);
    return allows(entry, address, bytes, use) && entry->data != nullptr ? entry->data + offsetOf(address) : nullptr;
  }
  static std::size_t offsetOf(std::int64_t address) { return static_cast<std::uint32_t>(address); }

  PageCache& pageCache() { return pageCache_; }
  /// For an update of a block in storage, which no instruction can make atomic.
  /// Take it in a SafeRegion.
  std::mutex& storageMutex() { return storageMutex_; }
  /// The same for an unaligned value in memory. Running threads take it.
  std::mutex& unalignedMutex() { return unalignedMutex_; }

 private:
  // The upper half of an address is a slot and, so that stale addresses miss, how often that slot has been used.
  static constexpr std::uint32_t kSlots = 1U << 22;
  static constexpr std::uint32_t kPageSlots = 1U << 12;

  using Page = std::array<std::atomic<Entry*>, kPageSlots>;

  const Entry* entryAt(std::int64_t address) const {
    const auto id = static_cast<std::uint32_t>(address >> 32);
    const Page* page = pages_[id % kSlots / kPageSlots].load(std::memory_order_acquire);
    const Entry* entry = page == nullptr ? nullptr : (*page)[id % kPageSlots].load(std::memory_order_acquire);
    return entry != nullptr && entry->id == id ? entry : nullptr;
  }
  static bool allows(const Entry* entry, std::int64_t address, std::size_t bytes, Use use) {
    return entry != nullptr && bytes <= entry->size && offsetOf(address) <= entry->size - bytes &&
           (use == Use::Read || entry->isWritable);
  }
  [[noreturn]] static void throwFault(std::int64_t address, std::size_t bytes, const Entry* entry);
  std::atomic<Entry*>& slotOf(std::uint32_t id);
  bool tryReserve(std::size_t bytes, std::size_t limit);
  void releaseRemoved(Thread& thread);

  std::array<std::atomic<Page*>, kSlots / kPageSlots> pages_{};
  std::shared_ptr<std::atomic<std::size_t>> reserved_ = std::make_shared<std::atomic<std::size_t>>(0);
  PageCache pageCache_;
  std::mutex storageMutex_;
  std::mutex unalignedMutex_;

  std::mutex mutex_;
  std::uint32_t slotsUsed_ = 1;
  std::deque<std::uint32_t> freeIds_;
  /// Loans have slots of their own, each of which retires when its count of uses is full. It has room for them all.
  std::vector<std::uint32_t> freeLentIds_;
  std::size_t lentSlots_ = 0;
  /// Running threads may still be looking at these.
  std::vector<std::unique_ptr<Entry>> removed_;
  std::size_t removedBytes_ = 0;
};

/// A checked range of a byte array or of native memory. It stays valid in a SafeRegion, even if its block is freed.
class ByteWindow {
 public:
  /// Of a kept array. Throws NullPointerException and IndexOutOfBoundsException.
  ByteWindow(Ref byteArray, std::int32_t offset, std::int32_t length);
  ByteWindow(Thread& thread, std::int64_t address, std::int64_t length, Use use);

  std::span<std::byte> bytes() const { return bytes_; }
  template <class T>
  T* as() const {
    return reinterpret_cast<T*>(bytes_.data());
  }
  /// Call it after writing the first `count` bytes.
  void commit(std::size_t count) const;

 private:
  std::span<std::byte> bytes_;
  Thread* thread_ = nullptr;
  std::shared_ptr<const void> owner_;
  std::optional<LentMemoryUse> lentUse_;
  /// Null unless the bytes are a copy from there.
  InUse<const BlockStorage> storage_;
  std::size_t offset_ = 0;
  std::vector<std::byte> copy_;
};

/// Copies from the block in storage at `address`. False if that block is in memory.
bool readFromStorage(Thread& thread, std::int64_t address, std::span<std::byte> into);

/// The text up to the first NUL at `address`.
std::string nativeString(Thread& thread, std::int64_t address);

/// What bulk work costs, in instructions.
inline void chargeForBytes(Thread& thread, std::size_t bytes) { thread.charge(static_cast<std::int64_t>(bytes / 16)); }

}  // namespace classload::vm
