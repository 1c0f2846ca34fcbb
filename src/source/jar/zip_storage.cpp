#include "source/jar/zip_storage.hpp"

#include <algorithm>
#include <utility>

namespace classload::vm {
namespace {

constexpr std::size_t kLookAheadBytes = 32 << 10;
/// A program that loads classes as it needs them seldom takes this many short steps forward in a row.
constexpr unsigned kReadsBeforeLookAhead = 4;

bool isShortStep(std::uint64_t from, std::uint64_t to) { return to > from && to - from < 2 * kLookAheadBytes; }

std::size_t copyPart(std::span<const std::uint8_t> whole, std::uint64_t offset, std::span<std::uint8_t> buffer) {
  if (offset >= whole.size()) return 0;
  const std::size_t count = std::min<std::uint64_t>(buffer.size(), whole.size() - offset);
  std::copy_n(whole.data() + offset, count, buffer.data());
  return count;
}

}  // namespace

std::size_t ZipStorage::read(std::uint64_t offset, std::span<std::uint8_t> buffer) const {
  if (!file_) return copyPart(memory_.span(), offset, buffer);
  if (offset >= size()) return 0;
  const auto [count, isUnchanged] =
      file_->readAt(offset, buffer.first(std::min<std::uint64_t>(buffer.size(), size() - offset)));
  if (!isUnchanged) mayHaveChanged_.store(true, std::memory_order_relaxed);
  return count;
}

std::size_t ZipStorage::readWithLookAhead(std::uint64_t offset, std::span<std::uint8_t> buffer) const {
  if (!file_ || buffer.size() >= kLookAheadBytes) return read(offset, buffer);
  std::unique_lock lock(mutex_);
  if (offset >= blockOffset_ && offset - blockOffset_ < block_.size() &&
      buffer.size() <= block_.size() - (offset - blockOffset_)) {
    return copyPart(block_, offset - blockOffset_, buffer);
  }
  const bool followsBlock = !block_.empty() && isShortStep(blockOffset_, offset);
  if (!followsBlock && readsInOrder_ < kReadsBeforeLookAhead) {
    readsInOrder_ = isShortStep(std::exchange(lastOffset_, offset), offset) ? readsInOrder_ + 1 : 0;
    lock.unlock();
    return read(offset, buffer);
  }
  readsInOrder_ = 0;
  std::vector<std::uint8_t> block = std::exchange(block_, {});  // so that a read that throws leaves no block
  block.resize(kLookAheadBytes);
  block.resize(read(offset, block));
  block_ = std::move(block);
  blockOffset_ = offset;
  return copyPart(block_, 0, buffer);
}

}  // namespace classload::vm
