#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "source/pooled_file.hpp"

namespace classload::vm {

/// The bytes of a zip, in a file or in memory. Any thread may read them.
class ZipStorage {
 public:
  ZipStorage(File file, std::string path) : file_(std::in_place, std::move(file), std::move(path)) {}
  explicit ZipStorage(Bytes content) : memory_(std::move(content)) {}

  std::uint64_t size() const { return file_ ? file_->size() : memory_.size(); }

  /// Fills `buffer` as far as the bytes go, and gives the count. Throws SourceError.
  std::size_t read(std::uint64_t offset, std::span<std::uint8_t> buffer) const;
  /// The same for an entry. While entries are wanted in the file's order, one read fetches many.
  std::size_t readWithLookAhead(std::uint64_t offset, std::span<std::uint8_t> buffer) const;

  /// Whether any read so far may have come from a file that was written to after it was opened.
  bool mayHaveChanged() const { return mayHaveChanged_.load(std::memory_order_relaxed); }

 private:
  std::optional<PooledFile> file_;
  Bytes memory_;
  mutable std::atomic<bool> mayHaveChanged_{false};

  mutable std::mutex mutex_;
  mutable std::vector<std::uint8_t> block_;  ///< what was read ahead
  mutable std::uint64_t blockOffset_ = 0;
  /// Reads elsewhere are tracked apart from the block, so that a look at a supertype does not cost it.
  mutable std::uint64_t lastOffset_ = 0;
  mutable unsigned readsInOrder_ = 0;
};

}  // namespace classload::vm
