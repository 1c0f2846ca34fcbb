#pragma once

#include <classload/bytes.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace classload::vm {

/// RFC 1951 can spend no fewer than two bits on 258 bytes.
inline constexpr std::uint64_t kBestDeflateRatio = 1032;

/// Which file a descriptor stands for, and in which state.
struct FileStamp {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  std::uint64_t size = 0;
  std::int64_t modified = 0;

  bool isSameFileAs(const FileStamp& other) const { return device == other.device && inode == other.inode; }
  bool operator==(const FileStamp& other) const = default;
};

/// Nullopt if the system cannot tell.
std::optional<FileStamp> stampOf(int descriptor);

/// A regular file, open for reading. Any thread may read it.
class File {
 public:
  /// Nullopt if there is no regular file at `path`. Throws UnusableLocation if there is one that we may not read, and
  /// SourceError for a failure that may pass, such as too many open files.
  static std::optional<File> open(const std::string& path);

  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  int descriptor() const { return descriptor_; }
  /// The size that it had when it was opened.
  std::uint64_t size() const { return stamp_.size; }
  /// As it was when it was opened.
  const FileStamp& stamp() const { return stamp_; }

  /// Fills `buffer` as far as the file goes, and gives the count; -1 with errno set on failure.
  std::int64_t readAt(std::uint64_t offset, std::span<std::uint8_t> buffer) const noexcept;
  /// Throws SourceError, which names `location`.
  Bytes readAll(std::string_view location) const;

 private:
  explicit File(int descriptor) : descriptor_(descriptor) {}

  int descriptor_;
  FileStamp stamp_;
};

/// Memory that is filled once and then becomes Bytes. It is not cleared first.
class Buffer {
 public:
  /// It has `spare` bytes more at its end, which may be written to.
  explicit Buffer(std::size_t size, std::size_t spare = 0)
      : memory_(std::make_shared_for_overwrite<std::uint8_t[]>(size + spare)), size_(size) {}

  std::span<std::uint8_t> span() const { return {memory_.get(), size_}; }
  Bytes finish() &&;

 private:
  std::shared_ptr<std::uint8_t[]> memory_;
  std::size_t size_;
};

/// The absolute path with links resolved, or nullopt if nothing is there.
std::optional<std::string> canonicalPath(const std::string& path);
bool pathExists(const std::string& path);
bool isFolder(const std::string& path);

/// To be called before memory is set aside for the file at `path` in `location`. Throws ClassFormatError for a class
/// file over its limit, and SourceError for any other file over its own.
void checkFileSize(std::string_view location, std::string_view path, std::uint64_t size);

}  // namespace classload::vm
