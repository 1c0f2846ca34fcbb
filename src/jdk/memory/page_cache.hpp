#pragma once

#include <array>
#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "os/file_identity.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

/// The pages that Java code has lately read through read-only mappings. Thread-safe.
///
/// A page's bytes never change, and a page is freed only after each running thread has passed a safepoint, so reading
/// takes no lock. A page is read again once this Runtime has written to its file, or once it is kLifetime old.
class PageCache {
 public:
  static constexpr std::size_t kPageBytes = 4096;
  /// Bounds the time until another process's write shows.
  static constexpr std::chrono::milliseconds kLifetime{100};

  /// One for each file that is mapped.
  struct File {
    const std::uint64_t number;
    /// How often this Runtime has changed the file.
    std::atomic<std::uint64_t> version{0};
  };
  /// Reads from `position` until `into` is full or the file ends, and returns the count. It runs in a SafeRegion.
  using Reader = FunctionRef<std::size_t(std::int64_t position, std::span<std::byte> into)>;

  PageCache();
  PageCache(const PageCache&) = delete;
  PageCache& operator=(const PageCache&) = delete;
  ~PageCache();

  /// For a new mapping, which sees the file as it is now.
  std::shared_ptr<const File> open(const Thread& thread, os::FileIdentity identity);
  /// Call it after the change.
  void noteChange(os::FileIdentity identity);
  /// Frees the pages of files that are no longer mapped.
  void dropUnmapped(Thread& thread);

  /// False unless current pages hold the whole range. For a running thread; it passes no safepoint.
  bool tryRead(const File& file, std::int64_t position, std::span<std::byte> into) const;
  /// Reads the pages of the range again, and keeps them. False if the file ends before the range does.
  bool read(Thread& thread, const File& file, std::int64_t position, std::span<std::byte> into, Reader reader);

 private:
  struct Page;
  using Slot = std::atomic<Page*>;

  std::array<Slot*, 2> slotsFor(const File& file, std::uint64_t index) const;
  Page* find(const File& file, std::uint64_t index) const;
  void keep(Thread& thread, const File& file, std::unique_ptr<Page> page);
  void freeRetired(Thread& thread);

  /// Made by the first open(). Their number is a power of two.
  mutable std::vector<Slot> slots_;
  std::atomic<bool> hasFiles_{false};

  std::mutex mutex_;
  std::map<os::FileIdentity, std::weak_ptr<File>> files_;
  std::uint64_t filesOpened_ = 0;
  std::uint64_t evictions_ = 0;
  /// Running threads may still be reading these.
  std::vector<std::unique_ptr<Page>> retired_;
};

/// This Runtime has written to the file, or changed its size.
void noteFileChanged(const Thread& thread, os::FileIdentity identity);

}  // namespace classload::vm
