#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "os/mapped_file.hpp"
#include "source/file.hpp"

namespace classload::vm {

/// A file that stays readable for a long time without holding a descriptor for all of it. Any thread may read it.
///
/// All pooled files of the process share an eighth of its limit on open files. The one that has been idle for longest
/// gives up its descriptor, and opens its path again when it is next read. Like an open file, it goes on giving its own
/// bytes after that path has been deleted or has come to name another file.
class PooledFile {
 public:
  struct ReadResult {
    std::size_t count;
    /// False if the file has been written to since it was first opened, or if that cannot be told.
    bool isUnchanged;
  };

  /// `path` is the absolute path at which `file` was opened.
  PooledFile(File file, std::string path);
  ~PooledFile();
  PooledFile(const PooledFile&) = delete;
  PooledFile& operator=(const PooledFile&) = delete;

  /// The size that it had when it was first opened.
  std::uint64_t size() const { return stamp_.size; }
  /// Fills `buffer` as far as the file goes. Throws SourceError.
  ReadResult readAt(std::uint64_t offset, std::span<std::uint8_t> buffer) const;

 private:
  struct Pool;
  using SharedFile = std::shared_ptr<const File>;

  static Pool& pool();
  /// Null if the file can no longer be opened.
  SharedFile borrow() const;
  SharedFile enterPool(File file) const;
  void leavePool() const;
  std::size_t readMapping(std::uint64_t offset, std::span<std::uint8_t> buffer) const;

  std::string path_;
  os::FileStamp stamp_;

  // os::processMutex() guards these.
  mutable SharedFile file_;  ///< null while it has no descriptor; a read under way keeps the last one open
  mutable std::list<const PooledFile*>::iterator placeInPool_;
  /// Keeps the file in existence once it has given up a descriptor, as a mapping needs none.
  mutable std::optional<os::MappedFile> mapping_;
};

}  // namespace classload::vm
