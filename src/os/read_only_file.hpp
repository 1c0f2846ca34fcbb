#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <system_error>

#include "os/descriptor.hpp"

namespace classload::os {

/// Which file a descriptor stands for, and in which state.
struct FileStamp {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  std::uint64_t size = 0;
  std::int64_t modified = 0;

  bool isSameFileAs(const FileStamp& other) const { return device == other.device && inode == other.inode; }
  bool operator==(const FileStamp& other) const = default;
};

/// A regular file, open for reading. Any thread may read it.
class ReadOnlyFile {
 public:
  /// Nullopt if there is no regular file at `path`. If one may be there but cannot be opened, `error` also says why.
  /// It never waits for the writer of a pipe.
  static std::optional<ReadOnlyFile> open(const std::string& path, std::error_code& error);

  int descriptor() const { return descriptor_.get(); }
  /// The size that it had when it was opened.
  std::uint64_t size() const { return stamp_.size; }
  /// As it was when it was opened.
  const FileStamp& stamp() const { return stamp_; }
  /// False if it has been written to since it had that stamp, or if the system cannot tell.
  bool stillHas(const FileStamp& stamp) const;

  /// Fills `buffer` as far as the file goes. Returns the count, or minus the error's number.
  std::int64_t readAt(std::uint64_t offset, std::span<std::uint8_t> buffer) const noexcept;

 private:
  ReadOnlyFile(Descriptor descriptor, const FileStamp& stamp) : descriptor_(std::move(descriptor)), stamp_(stamp) {}

  Descriptor descriptor_;
  FileStamp stamp_;
};

/// Fills `buffer` from the start of a file or a pipe, as far as that goes, and leaves no copy elsewhere in memory.
/// Returns the count. Throws std::system_error.
std::size_t readStartOf(const std::string& path, std::span<std::uint8_t> buffer);

/// Whether this process may execute the file, or search the folder, at `path`.
bool mayExecute(const std::string& path);

}  // namespace classload::os
