#include "source/jar/zip_file.hpp"

#include <libdeflate.h>

#include <classload/sources.hpp>

#include <algorithm>
#include <array>
#include <utility>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "source/jar/zip_entry_stream.hpp"
#include "source/store/class_store.hpp"

namespace classload::vm {
namespace {

/// Up to this size, one read fetches an entry with its local header.
constexpr std::size_t kSmallEntry = 8 << 10;
/// A local header's extra fields are seldom longer.
constexpr std::size_t kUsualExtraFields = 40;

/// Obfuscators add a '/' to a class's name, so that tools take it for a folder. The JDK finds it all the same.
bool isDisguisedClass(const ZipEntryInfo& entry) { return entry.size != 0 && entry.name.ends_with(".class/"); }

/// Deflating never adds this much, so what lies beyond is not worth holding in memory.
bool isPadded(const ZipEntryInfo& entry) { return entry.compressedSize > 2 * entry.size + kSmallEntry; }

}  // namespace

ZipFile::ZipFile(File file, std::string path, std::string location)
    : location_(std::move(location)), storage_(std::move(file), std::move(path)), directory_(storage_, location_) {}

ZipFile::ZipFile(Bytes content, std::string location)
    : location_(std::move(location)), storage_(std::move(content)), directory_(storage_, location_) {}

const ZipFile& ZipFile::of(const JarSource& jar) { return *jar.zip_; }

std::vector<std::string> ZipFile::entryNames() const {
  std::vector<std::string> names;
  names.reserve(directory_.entries().size());
  for (const ZipEntryInfo& entry : directory_.entries()) names.emplace_back(entry.name);
  return names;
}

std::vector<std::string> ZipFile::fileNames() const {
  std::vector<std::string> files;
  files.reserve(directory_.entries().size());
  for (const ZipEntryInfo& entry : directory_.entries()) {
    if (!entry.name.ends_with('/')) {
      files.emplace_back(entry.name);
    } else if (const std::string_view plain = entry.name.substr(0, entry.name.size() - 1);
               isDisguisedClass(entry) && !contains(plain)) {
      files.emplace_back(plain);
    }
  }
  return files;
}

std::vector<std::string> ZipFile::namesInMetaInf() const {
  std::vector<std::string> names;
  for (const ZipEntryInfo& entry : directory_.entries()) {
    if (startsIgnoringCase(entry.name, "META-INF/") && !entry.name.ends_with('/')) names.emplace_back(entry.name);
  }
  return names;
}

std::optional<FileContent> ZipFile::read(std::string_view name) const {
  if (name.ends_with('/')) return std::nullopt;
  const ZipEntryInfo* entry = find(name);
  if (entry == nullptr && name.ends_with(".class")) entry = find(concat(name, '/'));
  return entry != nullptr ? std::optional(read(*entry)) : std::nullopt;
}

std::optional<Bytes> ZipFile::readChecked(std::string_view name) const {
  const ZipEntryInfo* entry = find(name);
  if (entry == nullptr) return std::nullopt;
  Bytes content = read(*entry).bytes;
  checkCrc(*entry, content);
  return content;
}

FileContent ZipFile::read(const ZipEntryInfo& entry) const {
  checkMetadataSize(location_, entry.name, entry.size, metadataLimit_.load(std::memory_order_relaxed));
  checkFileSize(location_, entry.name.substr(0, entry.name.size() - (isDisguisedClass(entry) ? 1 : 0)), entry.size);
  checkReadable(entry);
  if (entry.size == 0) return {};
  FileContent content =
      entry.method == ZipEntryInfo::kDeflated ? inflate(entry) : FileContent{fetch(entry, entry.size)};
  // HotSpot ignores a wrong checksum. But in a file that was overwritten, it means that these are another's bytes.
  if (storage_.mayHaveChanged()) checkCrc(entry, content.bytes);
  return content;
}

void ZipFile::checkReadable(const ZipEntryInfo& entry) const {
  // A compressed size that is too large does no harm, as the JDK reads no further than it needs.
  const std::uint64_t ratio = entry.method == ZipEntryInfo::kDeflated ? kBestDeflateRatio : 1;
  if (entry.size / ratio > std::min(entry.compressedSize, storage_.size())) {
    fail(entry, "the jar's directory claims more data than there is");
  }
}

FileContent ZipFile::inflate(const ZipEntryInfo& entry) const {
  if (!isPadded(entry) && entry.compressedSize <= storage_.size() - std::min(entry.headerOffset, storage_.size())) {
    Bytes deflated = fetch(entry, entry.compressedSize);
    if (entry.name.ends_with(".class")) {
      std::optional<FileContent> known = ClassStore::ofProcess().findInflated(deflated, entry.size, entry.crc);
      if (known) return std::move(*known);
    }
    std::optional<Bytes> content = inflater_.inflate(deflated.span(), entry.size);
    if (content) return {std::move(*content), std::move(deflated), entry.crc};
  }
  // The JDK stops at the stated size and never sees what comes after, which libdeflate cannot do.
  Buffer content(entry.size);
  ZipEntryStream(*this, entry).read(content.span());
  return {std::move(content).finish()};
}

Bytes ZipFile::fetch(const ZipEntryInfo& entry, std::size_t size) const {
  Buffer data(size);
  const std::size_t usualLength = ZipDirectory::kLocalHeaderSize + entry.name.size() + kUsualExtraFields + size;
  if (usualLength <= kSmallEntry) {
    std::array<std::uint8_t, kSmallEntry> room;  // NOLINT(cppcoreguidelines-pro-type-member-init): filled below
    const std::span<const std::uint8_t> got(room.data(),
                                            storage_.readWithLookAhead(entry.headerOffset, {room.data(), usualLength}));
    if (const auto start = ZipDirectory::localHeaderLength(got); start && *start + size <= got.size()) {
      std::copy_n(got.data() + *start, size, data.span().data());
      return std::move(data).finish();
    }
  }
  if (storage_.readWithLookAhead(dataOffsetOf(entry), data.span()) != size) fail(entry, "it is cut short");
  return std::move(data).finish();
}

std::uint64_t ZipFile::dataOffsetOf(const ZipEntryInfo& entry) const {
  checkReadable(entry);
  std::array<std::uint8_t, ZipDirectory::kLocalHeaderSize> header{};
  const std::size_t count = storage_.readWithLookAhead(entry.headerOffset, header);
  const std::optional<std::size_t> length = ZipDirectory::localHeaderLength({header.data(), count});
  if (!length) fail(entry, "it is not where the jar's directory says");
  return entry.headerOffset + *length;
}

void ZipFile::checkCrc(const ZipEntryInfo& entry, const Bytes& content) const {
  if (libdeflate_crc32(0, content.data(), content.size()) != entry.crc) fail(entry, "its checksum is wrong");
}

void ZipFile::fail(const ZipEntryInfo& entry, std::string_view reason) const {
  throw SourceError(concat("cannot read ", entry.name, " in ", location_, ": ",
                           storage_.mayHaveChanged() ? "the file has changed since it was opened" : reason));
}

}  // namespace classload::vm
