#include "source/jar/zip_directory.hpp"

#include <classload/sources.hpp>

#include <algorithm>
#include <array>
#include <boost/endian/conversion.hpp>
#include <boost/locale/utf.hpp>

#include "base/input_limits.hpp"
#include "base/text.hpp"
#include "base/url.hpp"
#include "source/store/live_objects.hpp"

namespace classload::vm {
namespace {

using boost::endian::load_little_u16;
using boost::endian::load_little_u32;
using boost::endian::load_little_u64;

// The records of PKWARE's APPNOTE, 4.3 and 4.5.
namespace local_header {
constexpr std::uint32_t kSignature = 0x04034B50;
constexpr std::size_t kNameLength = 26;
constexpr std::size_t kExtraLength = 28;
}  // namespace local_header

namespace directory_header {
constexpr std::uint32_t kSignature = 0x02014B50;
constexpr std::size_t kFlags = 8;
constexpr std::size_t kMethod = 10;
constexpr std::size_t kCrc = 16;
constexpr std::size_t kCompressedSize = 20;
constexpr std::size_t kInflatedSize = 24;
constexpr std::size_t kNameLength = 28;
constexpr std::size_t kExtraLength = 30;
constexpr std::size_t kCommentLength = 32;
constexpr std::size_t kLocalOffset = 42;
constexpr std::size_t kSize = 46;
constexpr unsigned kPasswordFlag = 1;
}  // namespace directory_header

namespace extra_field {
constexpr std::uint16_t kZip64Tag = 1;
constexpr std::size_t kDataLength = 2;
constexpr std::size_t kData = 4;
}  // namespace extra_field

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

/// Stands in a 32-bit field whose value is in a zip64 record.
constexpr std::uint64_t kSeeZip64 = 0xFFFFFFFF;

/// Where a directory lies, as an end record states it.
struct DirectoryExtent {
  std::uint64_t end;          ///< the place of the end record in the storage
  std::uint64_t size;         ///< of the directory
  std::uint64_t offset;       ///< of the directory, from the start of the zip
  bool lacksComment = false;  ///< the storage ends before the comment does

  bool isPossible() const { return size <= end && offset <= end - size; }
  std::uint64_t start() const { return end - size; }
  /// The length of what comes before the zip, such as a script.
  std::uint64_t prefixLength() const { return start() - offset; }
};

bool readRecord(const ZipStorage& storage, std::uint64_t offset, std::span<std::uint8_t> record,
                std::uint32_t signature) {
  return storage.read(offset, record) == record.size() && load_little_u32(record.data()) == signature;
}

bool hasSignature(const ZipStorage& storage, std::uint64_t offset, std::uint32_t signature) {
  std::array<std::uint8_t, sizeof signature> bytes{};
  return readRecord(storage, offset, bytes, signature);
}

/// The extent in the zip64 end record, if there is one that agrees with the plain one.
std::optional<DirectoryExtent> zip64Extent(const ZipStorage& storage, const DirectoryExtent& plain) {
  if (plain.end < zip64_locator::kSize + zip64_end::kSize) return std::nullopt;
  std::array<std::uint8_t, zip64_locator::kSize> locator{};
  if (!readRecord(storage, plain.end - locator.size(), locator, zip64_locator::kSignature)) return std::nullopt;

  // Behind a prefix the locator's offset is out by the prefix's length, and the record lies right before it.
  const std::uint64_t adjacent = plain.end - locator.size() - zip64_end::kSize;
  for (const std::uint64_t offset : {std::uint64_t{load_little_u64(&locator[zip64_locator::kEndOffset])}, adjacent}) {
    std::array<std::uint8_t, zip64_end::kSize> record{};
    if (offset > adjacent || !readRecord(storage, offset, record, zip64_end::kSignature)) continue;
    const DirectoryExtent wide{offset, load_little_u64(&record[zip64_end::kDirectorySize]),
                               load_little_u64(&record[zip64_end::kDirectoryOffset])};
    const auto agrees = [](std::uint64_t narrow, std::uint64_t full) { return narrow == full || narrow == kSeeZip64; };
    if (agrees(plain.size, wide.size) && agrees(plain.offset, wide.offset)) return wide;
  }
  return std::nullopt;
}

std::optional<DirectoryExtent> extentAt(const ZipStorage& storage, std::uint64_t offset, const std::uint8_t* record) {
  const DirectoryExtent plain{offset, load_little_u32(record + end_record::kDirectorySize),
                              load_little_u32(record + end_record::kDirectoryOffset)};
  DirectoryExtent extent = zip64Extent(storage, plain).value_or(plain);
  if (!extent.isPossible()) return std::nullopt;
  // Short of the file's end, the signature may be chance, or that of a stored jar within this one.
  const std::uint64_t commentEnd = offset + end_record::kSize + load_little_u16(record + end_record::kCommentLength);
  const bool endsFile = commentEnd == storage.size();
  extent.lacksComment = commentEnd > storage.size();
  const bool isReal = endsFile || extent.end != plain.end ||
                      (hasSignature(storage, extent.start(), directory_header::kSignature) &&
                       hasSignature(storage, extent.prefixLength(), local_header::kSignature));
  return isReal ? std::optional(extent) : std::nullopt;
}

std::optional<DirectoryExtent> findDirectory(const ZipStorage& storage) {
  // Nearly every jar has no comment, so the shortest tail is tried first. The JDK looks back in blocks of 128 bytes,
  // and so gets a little further than the longest comment.
  constexpr std::size_t kLongestTail = end_record::kSize + end_record::kLongestComment + 128;
  for (const std::size_t reach : {end_record::kSize, kLongestTail}) {
    std::vector<std::uint8_t> tail(std::min<std::uint64_t>(reach, storage.size()));
    const std::uint64_t tailOffset = storage.size() - tail.size();
    if (tail.size() < end_record::kSize || storage.read(tailOffset, tail) != tail.size()) break;
    for (std::size_t at = tail.size() - end_record::kSize + 1; at-- > 0;) {
      if (load_little_u32(&tail[at]) != end_record::kSignature) continue;
      if (const std::optional<DirectoryExtent> extent = extentAt(storage, tailOffset + at, &tail[at])) return extent;
    }
  }
  return std::nullopt;
}

/// The data of the zip64 field among an entry's extra fields; empty if there is none. Nullopt if they are malformed.
std::optional<std::span<const std::uint8_t>> zip64Field(std::span<const std::uint8_t> extra) {
  std::span<const std::uint8_t> found;
  while (extra.size() >= extra_field::kData) {
    const std::size_t length = load_little_u16(&extra[extra_field::kDataLength]);
    if (length > extra.size() - extra_field::kData) return std::nullopt;
    if (load_little_u16(extra.data()) == extra_field::kZip64Tag) {
      // It has up to three numbers of 8 bytes, and then a disk's number of 4.
      if (length != 28 && (length > 24 || length % 8 != 0)) return std::nullopt;
      if (found.empty()) found = extra.subspan(extra_field::kData, length);
    }
    extra = extra.subspan(extra_field::kData + length);
  }
  return found;
}

bool isUtf8Name(std::string_view name) {
  namespace utf = boost::locale::utf;
  if (std::ranges::all_of(name, [](unsigned char letter) { return letter < 0x80; })) return true;
  for (auto at = name.begin(); at != name.end();) {
    if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(at, name.end()))) return false;
  }
  return true;
}

/// The JDK skips a whole jar for one such entry, so that a later copy of each class wins.
[[noreturn]] void refuseEntry(std::string_view location, const ZipEntryInfo& entry, std::string_view fault) {
  throw UnusableLocation(location, concat("its entry ", encodeUrlPath(entry.name.substr(0, 200)), " has ", fault));
}

void checkIsSupported(std::string_view location, const ZipEntryInfo& entry) {
  if (entry.method != ZipEntryInfo::kStored && entry.method != ZipEntryInfo::kDeflated) {
    refuseEntry(location, entry, concat("compression method ", entry.method, ", but must be stored or deflated"));
  }
  if (!isUtf8Name(entry.name)) refuseEntry(location, entry, "a name that is not UTF-8");
}

/// Takes the first entry off `rest`. Nullopt if `rest` starts with none.
std::optional<ZipEntryInfo> takeEntry(std::span<const std::uint8_t>& rest, std::string_view location) {
  namespace header = directory_header;
  if (rest.size() < header::kSize || load_little_u32(rest.data()) != header::kSignature) return std::nullopt;
  const std::size_t nameLength = load_little_u16(&rest[header::kNameLength]);
  const std::size_t extraLength = load_little_u16(&rest[header::kExtraLength]);
  const std::size_t length = header::kSize + nameLength + extraLength + load_little_u16(&rest[header::kCommentLength]);
  if (length > rest.size()) return std::nullopt;

  ZipEntryInfo entry{.name = {reinterpret_cast<const char*>(rest.data()) + header::kSize, nameLength},
                     .size = load_little_u32(&rest[header::kInflatedSize]),
                     .compressedSize = load_little_u32(&rest[header::kCompressedSize]),
                     .headerOffset = load_little_u32(&rest[header::kLocalOffset]),
                     .crc = load_little_u32(&rest[header::kCrc]),
                     .method = load_little_u16(&rest[header::kMethod])};
  if ((load_little_u16(&rest[header::kFlags]) & header::kPasswordFlag) != 0) refuseEntry(location, entry, "a password");
  const auto field = zip64Field(rest.subspan(header::kSize + nameLength, extraLength));
  if (!field) refuseEntry(location, entry, "a malformed extra field");
  std::span<const std::uint8_t> wide = *field;
  for (std::uint64_t* value : {&entry.size, &entry.compressedSize, &entry.headerOffset}) {
    if (*value != kSeeZip64 || wide.size() < sizeof *value) continue;
    *value = load_little_u64(wide.data());
    wide = wide.subspan(sizeof *value);
  }
  rest = rest.subspan(length);
  return entry;
}

}  // namespace

ZipDirectory::ZipDirectory(const ZipStorage& storage, std::string_view location) {
  if (storage.size() == 0) throw UnusableLocation(location, "the file is empty");
  const std::optional<DirectoryExtent> extent = findDirectory(storage);
  if (!extent) throw UnusableLocation(location, "not a zip file, or one that is cut short");
  if (extent->lacksComment) throw UnusableLocation(location, "the zip file's comment is cut short");
  if (extent->size > kMaxEntryBytes) {
    throw UnusableLocation(location, concat("its directory is over the limit of ", kMaxEntryBytes, " bytes"));
  }
  Buffer buffer(extent->size);
  if (storage.read(extent->start(), buffer.span()) != extent->size || storage.mayHaveChanged()) {
    throw SourceError(concat("cannot open ", location, ": the file changed while it was being read"));
  }
  const Bytes content = std::move(buffer).finish();
  const std::uint64_t prefixLength = extent->prefixLength();
  index_ = LiveObjects<Index>::findOrMake(
      [&](const Index& known) {
        return known.storageSize == storage.size() && known.prefixLength == prefixLength && known.content == content;
      },
      [&] { return std::make_shared<Index>(content, storage.size(), prefixLength, location); });
}

ZipDirectory::Index::Index(Bytes directory, std::uint64_t zipSize, std::uint64_t prefix, std::string_view location)
    : content(std::move(directory)), storageSize(zipSize), prefixLength(prefix) {
  // Like the JDK, we count the entries ourselves: tools write wrong counts.
  std::size_t count = 0;
  for (std::span<const std::uint8_t> rest = content.span(); !rest.empty(); ++count) {
    const std::optional<ZipEntryInfo> entry = takeEntry(rest, location);
    if (!entry) throw UnusableLocation(location, "the zip file's directory is damaged");
    checkIsSupported(location, *entry);
  }
  entries.reserve(count);  // the table points into it
  byName.emplace(count);
  for (std::span<const std::uint8_t> rest = content.span();
       std::optional<ZipEntryInfo> entry = takeEntry(rest, location);) {
    entry->headerOffset = std::min(entry->headerOffset, storageSize) + prefixLength;
    ZipEntryInfo& first = byName->insert(entries.emplace_back(*entry));
    if (&first == &entries.back()) continue;
    first = *entry;
    entries.pop_back();
  }
}

std::optional<std::size_t> ZipDirectory::localHeaderLength(std::span<const std::uint8_t> bytes) {
  if (bytes.size() < kLocalHeaderSize || load_little_u32(bytes.data()) != local_header::kSignature) return std::nullopt;
  return kLocalHeaderSize + load_little_u16(&bytes[local_header::kNameLength]) +
         load_little_u16(&bytes[local_header::kExtraLength]);
}

}  // namespace classload::vm
