#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace classload::os {

/// The start of a file, mapped for reading. The mapping keeps the file in existence, and needs no descriptor.
class MappedFile {
 public:
  /// Throws std::system_error.
  MappedFile(int descriptor, std::size_t size);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  /// Reading a part that the file has since lost raises SIGBUS.
  std::span<const std::uint8_t> bytes() const { return {start_, size_}; }
  /// Fills `buffer` from `offset` as far as the mapping and the file go, and raises no signal. Returns the count, which
  /// is negative if the file has lost the first of those bytes.
  std::int64_t copy(std::size_t offset, std::span<std::uint8_t> buffer) const;

 private:
  std::uint8_t* start_;
  std::size_t size_;
};

}  // namespace classload::os
