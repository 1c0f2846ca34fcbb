#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "base/function_ref.hpp"
#include "base/spin_lock.hpp"
#include "os/fork.hpp"
#include "source/store/shared_file.hpp"

namespace classload::vm {

/// Whether a file may stay in the store after its last user has gone.
enum class Retention : bool {
  /// For bytes that may be secret, or the host's own memory: decrypted, transformed, generated or handed over. The
  /// store makes its own copy of them.
  WhileUsed,
  /// For bytes that the library has read from a file on disk, just as they are there.
  Cached,
};

/// The parsed class files of a process; see docs/sharing.md. Thread-safe.
///
/// A file is found by its content, and never by a name, a path or a time. So a loader gets only what it has shown that
/// it could have made, and nothing here can be out of date. A checksum picks the candidates, and all their bytes are
/// compared.
class ClassStore {
 public:
  /// The most that files without a user take together. The one that has been unused for longest goes first.
  static constexpr std::size_t kMostUnusedBytes = std::size_t{32} << 20;

  struct Release {
    void operator()(SharedFile* file) const noexcept { file->store().release(*file); }
  };
  /// Makes its holder a user of the file.
  using Use = std::unique_ptr<SharedFile, Release>;

  /// It is never destroyed, so that a static Runtime may end at any time. A forked child gets an empty one, as a
  /// thread of the parent may have held a lock in the old one.
  static ClassStore& ofProcess();

  explicit ClassStore(std::size_t mostUnusedBytes = kMostUnusedBytes);
  ClassStore(const ClassStore&) = delete;
  ClassStore& operator=(const ClassStore&) = delete;
  /// No file may be in use.
  ~ClassStore();

  /// Gives `content` the checksum by which it is looked up, unless it has its jar's.
  static void addChecksum(FileContent& content);

  /// The file with these bytes that was parsed with the same options; null if there is none.
  Use find(const FileContent& content, const ParseOptions& options, Retention retention);
  /// Keeps `parsed`, which came of `content` and `options`.
  Use add(const ClassFile& parsed, FileContent content, const ParseOptions& options, Retention retention);
  /// What a jar's entry inflates to, if a file here came from the same deflated bytes.
  std::optional<FileContent> findInflated(const Bytes& deflated, std::size_t size, std::uint32_t crc);

  struct Statistics {
    std::size_t files = 0;
    std::size_t unusedBytes = 0;
  };
  Statistics statistics() const;
  /// Destroys the files that have no user.
  void dropUnused() noexcept { trimUnusedTo(0); }

 private:
  /// The first file with this size and checksum that `accept` takes. `accept` runs without the lock.
  Use search(std::size_t size, std::uint32_t crc, FunctionRef<bool(SharedFile&)> accept);
  void release(SharedFile& file) noexcept;
  void trimUnusedTo(std::size_t mostBytes) noexcept;

  // These need the lock.
  SharedFile*& bucketOf(std::size_t size, std::uint32_t crc);
  void list(SharedFile& file);
  void unlist(SharedFile& file);
  void rehash(std::size_t bucketCount);
  void markUnused(SharedFile& file);
  void unmarkUnused(SharedFile& file);

  const std::size_t mostUnusedBytes_;
  const os::ProcessStamp madeIn_;

  mutable SpinLock lock_;
  std::vector<SharedFile*> buckets_;  // each a list, the newest first
  SharedFile* oldestUnused_ = nullptr;
  SharedFile* newestUnused_ = nullptr;
  std::uint64_t lastSerial_ = 0;
  Statistics statistics_;
};

}  // namespace classload::vm
