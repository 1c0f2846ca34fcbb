#pragma once

#include <classload/bytes.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/paths.hpp"
#include "os/read_only_file.hpp"

namespace classload::vm {

/// RFC 1951 can spend no fewer than two bits on 258 bytes.
inline constexpr std::uint64_t kBestDeflateRatio = 1032;

/// A regular file whose failures are reported as a byte source's. Any thread may read it.
class File : public os::ReadOnlyFile {
 public:
  /// Nullopt if there is no regular file at `path`. Throws UnusableLocation if there is one that we may not read, and
  /// SourceError for a failure that may pass, such as too many open files.
  static std::optional<File> open(const std::string& path);

  /// Throws SourceError, which names `location`.
  Bytes readAll(std::string_view location) const;

 private:
  explicit File(ReadOnlyFile opened) : ReadOnlyFile(std::move(opened)) {}
};

/// Memory that is filled once and then becomes Bytes. It is not cleared first.
class Buffer {
 public:
  /// It has `spare` bytes more at its end, which may be written to.
  explicit Buffer(std::size_t size, std::size_t spare = 0);

  std::span<std::uint8_t> span() const { return {memory_.get(), size_}; }
  Bytes finish() &&;

 private:
  std::shared_ptr<std::uint8_t[]> memory_;
  std::size_t size_;
};

/// To be called before memory is set aside for the file at `path` in `location`. Throws ClassFormatError for a class
/// file over its limit, and SourceError for any other file over its own.
void checkFileSize(std::string_view location, std::string_view path, std::uint64_t size);

}  // namespace classload::vm
