#include "source/jar/zip_entry_stream.hpp"

#include <libdeflate.h>

#include <classload/sources.hpp>

#include <algorithm>
#include <limits>
#include <new>

namespace classload::vm {
namespace {

constexpr std::size_t kStreamBlockBytes = 32 << 10;
/// As zconf.h gives it.
constexpr std::size_t kZlibStateBytes = 40 << 10;

}  // namespace

std::unique_ptr<FileStream> openFileStream(const std::shared_ptr<const JarSource>& jar, std::string_view path) {
  const ZipFile& zip = ZipFile::of(*jar);
  const ZipEntryInfo* entry = zip.find(path);
  return entry != nullptr ? std::make_unique<ZipEntryStream>(zip, *entry, jar) : nullptr;
}

std::size_t ZipEntryStream::bufferBytes() const {
  return entry_.method == ZipEntryInfo::kDeflated ? kStreamBlockBytes + kZlibStateBytes : 0;
}

Bytes ZipEntryStream::readAll() const {
  FileContent content = zip_.read(entry_);
  // The deflated form comes only with content that it inflates to exactly.
  const bool isExact =
      entry_.method == ZipEntryInfo::kDeflated ? !content.deflated.empty() : entry_.compressedSize == entry_.size;
  if (!isExact) {
    ZipEntryStream whole(zip_, entry_);
    std::vector<std::uint8_t> scratch(kStreamBlockBytes);
    while (whole.readUnchecked(scratch) != 0) {
      if (whole.produced_ > entry_.size) zip_.fail(entry_, "it is longer than the jar's directory says");
    }
  }
  return std::move(content.bytes);
}

std::size_t ZipEntryStream::read(std::span<std::uint8_t> buffer) {
  const std::size_t count = readUnchecked(buffer);
  if (!zip_.storage().mayHaveChanged()) return count;
  // Only the checksum can tell whether these are still the entry's own bytes, and the caller may never read that far.
  if (produced_ >= entry_.size) {
    checkCrc();
  } else if (!wasFoundIntact_) {
    ZipEntryStream whole(zip_, entry_);
    std::vector<std::uint8_t> scratch(kStreamBlockBytes);
    while (!whole.isAtEnd_ && whole.produced_ <= entry_.size) whole.readUnchecked(scratch);
    whole.checkCrc();
    wasFoundIntact_ = true;
  }
  return count;
}

std::size_t ZipEntryStream::readUnchecked(std::span<std::uint8_t> buffer) {
  std::size_t total = 0;
  while (total < buffer.size() && !isAtEnd_) {
    if (dataOffset_ == 0) start();
    // A piece lies wholly before the stated size or wholly after it.
    const std::uint64_t most = produced_ < entry_.size ? entry_.size - produced_ : UINT64_MAX;
    const std::span<std::uint8_t> piece =
        buffer.subspan(total, std::min<std::uint64_t>({buffer.size() - total, most, std::numeric_limits<uInt>::max()}));
    const std::size_t count = entry_.method == ZipEntryInfo::kDeflated ? inflateInto(piece) : copyInto(piece);
    isAtEnd_ = count < piece.size();
    produced_ += count;
    crc_ = libdeflate_crc32(crc_, piece.data(), count);
    total += count;
  }
  return total;
}

void ZipEntryStream::start() {
  const std::uint64_t offset = zip_.dataOffsetOf(entry_);
  if (entry_.method == ZipEntryInfo::kDeflated) {
    input_.resize(kStreamBlockBytes);
    if (inflateInit2(&zlib_, -MAX_WBITS) != Z_OK) throw std::bad_alloc();  // negative: no zlib header
  }
  dataOffset_ = offset;
}

std::size_t ZipEntryStream::inflateInto(std::span<std::uint8_t> buffer) {
  zlib_.next_out = buffer.data();
  zlib_.avail_out = static_cast<uInt>(buffer.size());
  while (true) {
    if (zlib_.avail_in == 0) {
      zlib_.next_in = input_.data();
      zlib_.avail_in = static_cast<uInt>(readStored(input_));
    }
    const int status = ::inflate(&zlib_, Z_NO_FLUSH);
    if (zlib_.avail_out == 0) return buffer.size();
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status == Z_OK) continue;
    const std::size_t count = buffer.size() - zlib_.avail_out;
    if (count == 0 && isComplete()) return 0;
    if (status != Z_STREAM_END) zip_.fail(entry_, "its compressed data is damaged");
    if (produced_ < entry_.size) zip_.fail(entry_, "it is shorter than the jar's directory says");
    return count;
  }
}

std::size_t ZipEntryStream::copyInto(std::span<std::uint8_t> buffer) {
  // Of two sizes that differ, the checksum tells which is right.
  if (isComplete()) return 0;
  const std::size_t count = readStored(buffer);
  if (count < buffer.size() && produced_ < entry_.size) zip_.fail(entry_, "it is cut short");
  return count;
}

std::size_t ZipEntryStream::readStored(std::span<std::uint8_t> buffer) {
  const std::size_t count = zip_.storage().read(
      dataOffset_ + consumed_, buffer.first(std::min<std::uint64_t>(buffer.size(), entry_.compressedSize - consumed_)));
  consumed_ += count;
  return count;
}

void ZipEntryStream::checkCrc() const {
  if (crc_ != entry_.crc) zip_.fail(entry_, "its checksum is wrong");
}

}  // namespace classload::vm
