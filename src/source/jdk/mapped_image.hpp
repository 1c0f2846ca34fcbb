#pragma once

#include <classload/bytes.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <unordered_map>

#include "os/mapped_file.hpp"
#include "source/file.hpp"

namespace classload::vm {

/// What the Runtimes of one JDK share of its image: the mapping, and the class files that have been read from it.
/// Thread-safe.
class MappedImage {
 public:
  /// The one that is in use for `file`, or else a new one. Throws std::system_error.
  static std::shared_ptr<const MappedImage> of(const File& file);

  explicit MappedImage(const File& file);

  /// What the file holds now.
  std::span<const std::uint8_t> bytes() const { return mapping_.bytes(); }

  /// A part of `file`, in memory that no change to the file can reach. While the file stays as it is, a second caller
  /// gets the same memory, which the ClassStore knows without comparing it. Nullopt if it cannot be read.
  std::optional<Bytes> copyOf(const File& file, std::uint64_t offset, std::size_t size) const;

 private:
  const os::FileStamp stamp_;
  const std::optional<std::int64_t> changeTime_;
  const os::MappedFile mapping_;

  // os::processMutex() guards these.
  mutable std::unordered_map<std::uint64_t, Bytes> copies_;  // by offset
  mutable std::size_t copiedBytes_ = 0;
};

}  // namespace classload::vm
