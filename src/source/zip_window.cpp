#include "source/zip_window.hpp"

#include <algorithm>
#include <array>
#include <boost/endian/conversion.hpp>
#include <cerrno>
#include <vector>

namespace classload::vm {
namespace {

using boost::endian::load_little_u16;
using boost::endian::load_little_u32;
using boost::endian::load_little_u64;

constexpr std::size_t kRunBytes = 32 << 10;
/// A program that loads classes as it needs them seldom takes this many short steps forward in a row.
constexpr unsigned kReadsBeforeRun = 4;

// PKWARE's APPNOTE, 4.3.
constexpr std::uint32_t kLocalHeader = 0x04034B50;
constexpr std::uint32_t kDirectoryHeader = 0x02014B50;

namespace end_record {
constexpr std::uint32_t kSignature = 0x06054B50;
constexpr std::size_t kDirectorySize = 12;
constexpr std::size_t kDirectoryOffset = 16;
constexpr std::size_t kCommentLength = 20;
constexpr std::size_t kSize = 22;
constexpr std::size_t kLongestComment = 0xFFFF;
}  // namespace end_record

namespace zip64_locator {
constexpr std::uint32_t kSignature = 0x07064B50;
constexpr std::size_t kEndOffset = 8;
constexpr std::size_t kSize = 20;
}  // namespace zip64_locator

namespace zip64_end {
constexpr std::uint32_t kSignature = 0x06064B50;
constexpr std::size_t kDirectorySize = 40;
constexpr std::size_t kDirectoryOffset = 48;
constexpr std::size_t kSize = 56;
}  // namespace zip64_end

/// Where a zip starts whose directory ends at `directoryEnd`.
std::optional<std::uint64_t> startOfZip(std::uint64_t directoryEnd, std::uint64_t size, std::uint64_t offset) {
  if (size > directoryEnd || offset > directoryEnd - size) return std::nullopt;
  return directoryEnd - size - offset;
}

}  // namespace

ZipWindow::ZipWindow(Content content) : content_(std::move(content)) {
  size_ = std::visit([](const auto& whole) -> std::uint64_t { return whole.size(); }, content_);
  zip_error_init(&error_);
}

ZipWindow::~ZipWindow() { zip_error_fini(&error_); }

bool ZipWindow::changed() const {
  const File* file = std::get_if<File>(&content_);
  return file != nullptr && file->changed();
}

std::int64_t ZipWindow::readAt(std::uint64_t offset, std::span<std::uint8_t> buffer) const noexcept {
  if (offset >= size_) return 0;
  buffer = buffer.first(std::min<std::uint64_t>(buffer.size(), size_ - offset));
  if (const Bytes* bytes = std::get_if<Bytes>(&content_)) {
    std::copy_n(bytes->data() + start_ + offset, buffer.size(), buffer.data());
    return static_cast<std::int64_t>(buffer.size());
  }
  return std::get_if<File>(&content_)->readAt(start_ + offset, buffer);
}

void ZipWindow::readAhead(std::uint64_t bytes) {
  if (!std::holds_alternative<File>(content_)) return;
  lone_.filled = 0;
  lone_.bytes.resize(std::min(bytes, size_));
  if (readsInOrder_ >= kReadsBeforeRun) run_.bytes.resize(kRunBytes);
}

void ZipWindow::dropReadAhead() {
  lone_ = {};
  run_ = {};
  readsInOrder_ = 0;
}

bool ZipWindow::Block::leadsTo(std::uint64_t position) const {
  return position > offset && position - offset < 2 * kRunBytes;
}

ZipWindow::Block& ZipWindow::blockToFill() {
  if (!run_.bytes.empty() && (run_.leadsTo(position_) || readsInOrder_ >= kReadsBeforeRun)) {
    readsInOrder_ = 0;
    return run_;
  }
  readsInOrder_ = lone_.leadsTo(position_) ? readsInOrder_ + 1 : 0;
  return lone_;
}

std::int64_t ZipWindow::readHere(std::span<std::uint8_t> buffer) noexcept {
  const std::int64_t count = readAt(position_, buffer);
  if (count > 0 && changed()) hasReadChanged_.store(true, std::memory_order_relaxed);
  return count;
}

std::int64_t ZipWindow::readNext(std::span<std::uint8_t> buffer) noexcept {
  Block* block = run_.has(position_, buffer.size()) ? &run_ : &lone_;
  if (!block->has(position_, buffer.size())) {
    block = &blockToFill();
    if (buffer.size() >= block->bytes.size()) return readHere(buffer);
    block->filled = 0;
    const std::int64_t filled = readHere(block->bytes);
    if (filled < 0) return filled;
    block->offset = position_;
    block->filled = static_cast<std::size_t>(filled);
  }
  const std::size_t skipped = position_ - block->offset;
  const std::size_t count = std::min(buffer.size(), block->filled - skipped);
  std::copy_n(block->bytes.data() + skipped, count, buffer.data());
  return static_cast<std::int64_t>(count);
}

bool ZipWindow::hasSignature(std::uint64_t offset, std::uint32_t signature) const {
  std::array<std::uint8_t, sizeof signature> bytes{};
  return readAt(offset, bytes) == std::ssize(bytes) && load_little_u32(bytes.data()) == signature;
}

bool ZipWindow::findZip() {
  // Nearly every jar has no comment, so the shortest tail is tried first.
  for (const std::size_t reach : {end_record::kSize, end_record::kSize + end_record::kLongestComment}) {
    std::vector<std::uint8_t> tail(std::min<std::uint64_t>(reach, size_));
    const std::uint64_t tailOffset = size_ - tail.size();
    if (tail.size() < end_record::kSize || readAt(tailOffset, tail) != std::ssize(tail)) return false;
    for (std::size_t at = tail.size() - end_record::kSize + 1; at-- > 0;) {
      if (load_little_u32(&tail[at]) != end_record::kSignature) continue;
      if (narrowTo(tailOffset + at, std::span(tail).subspan(at))) return true;
    }
  }
  return false;
}

bool ZipWindow::narrowTo(std::uint64_t endOffset, std::span<const std::uint8_t> endRecord) {
  const std::uint64_t end = endOffset + end_record::kSize + load_little_u16(&endRecord[end_record::kCommentLength]);
  std::optional<std::uint64_t> start = zip64Start(endOffset);
  if (!start) {
    const std::uint32_t directorySize = load_little_u32(&endRecord[end_record::kDirectorySize]);
    start = startOfZip(endOffset, directorySize, load_little_u32(&endRecord[end_record::kDirectoryOffset]));
    if (!start) return false;
    // Short of the file's end, the signature may be chance, or that of a stored jar within this one.
    if (end != size_ &&
        !(hasSignature(endOffset - directorySize, kDirectoryHeader) && hasSignature(*start, kLocalHeader))) {
      return false;
    }
  }
  size_ = std::min(end, size_) - *start;
  start_ = *start;
  return true;
}

std::optional<std::uint64_t> ZipWindow::zip64Start(std::uint64_t endOffset) const {
  if (endOffset < zip64_locator::kSize + zip64_end::kSize) return std::nullopt;
  const std::uint64_t locatorOffset = endOffset - zip64_locator::kSize;
  std::array<std::uint8_t, zip64_locator::kSize> locator{};
  if (readAt(locatorOffset, locator) != std::ssize(locator)) return std::nullopt;
  if (load_little_u32(locator.data()) != zip64_locator::kSignature) return std::nullopt;

  // Behind a prefix the locator's offset is out by the prefix's length, and the record lies right before it.
  const std::uint64_t adjacent = locatorOffset - zip64_end::kSize;
  for (const std::uint64_t offset : {std::uint64_t{load_little_u64(&locator[zip64_locator::kEndOffset])}, adjacent}) {
    std::array<std::uint8_t, zip64_end::kSize> record{};
    if (offset > adjacent || readAt(offset, record) != std::ssize(record)) continue;
    if (load_little_u32(record.data()) != zip64_end::kSignature) continue;
    return startOfZip(offset, load_little_u64(&record[zip64_end::kDirectorySize]),
                      load_little_u64(&record[zip64_end::kDirectoryOffset]));
  }
  return std::nullopt;
}

zip_source_t* ZipWindow::newSource(zip_error_t& error) {
  const auto callback = [](void* self, void* data, zip_uint64_t length, zip_source_cmd_t command) {
    return static_cast<ZipWindow*>(self)->serve(data, length, command);
  };
  return zip_source_function_create(callback, this, &error);
}

zip_int64_t ZipWindow::serve(void* data, zip_uint64_t length, zip_source_cmd_t command) noexcept {
  switch (command) {
    case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    case ZIP_SOURCE_OPEN: position_ = 0; return 0;
    case ZIP_SOURCE_CLOSE:
    case ZIP_SOURCE_FREE: return 0;
    case ZIP_SOURCE_TELL: return static_cast<zip_int64_t>(position_);
    case ZIP_SOURCE_ERROR: return zip_error_to_data(&error_, data, length);
    case ZIP_SOURCE_READ: {
      const std::int64_t count = readNext({static_cast<std::uint8_t*>(data), length});
      if (count < 0) {
        zip_error_set(&error_, ZIP_ER_READ, errno);
        return -1;
      }
      position_ += static_cast<std::uint64_t>(count);
      return count;
    }
    case ZIP_SOURCE_SEEK: {
      const zip_int64_t target = zip_source_seek_compute_offset(position_, size_, data, length, &error_);
      if (target < 0) return -1;
      position_ = static_cast<std::uint64_t>(target);
      return 0;
    }
    case ZIP_SOURCE_STAT: {
      auto* status = static_cast<zip_stat_t*>(data);
      status->size = size_;
      status->valid |= ZIP_STAT_SIZE;
      return sizeof *status;
    }
    default: zip_error_set(&error_, ZIP_ER_OPNOTSUPP, 0); return -1;
  }
}

}  // namespace classload::vm
