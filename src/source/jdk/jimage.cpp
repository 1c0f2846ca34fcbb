#include "source/jdk/jimage.hpp"

#include <libdeflate.h>

#include <classload/sources.hpp>

#include <algorithm>
#include <array>
#include <cstring>
#include <system_error>

#include "base/text.hpp"
#include "source/file.hpp"
#include "source/jdk/mapped_image.hpp"

namespace classload::vm {
namespace {

// All numbers are in the byte order of the machine, but for those in a record.
struct Header {
  std::uint32_t magic;
  std::uint32_t version;
  std::uint32_t flags;
  std::uint32_t fileCount;
  std::uint32_t tableLength;
  std::uint32_t recordsSize;
  std::uint32_t stringsSize;
};

/// The content of "/packages/a.b" is a list of these.
struct PackageUse {
  std::uint32_t isEmpty;
  std::uint32_t moduleName;
};

constexpr std::uint32_t kMagic = 0xCAFEDADA;
constexpr std::uint32_t kVersion = 0x00010000;
constexpr std::uint32_t kHashMultiplier = 0x01000193;
constexpr std::uint32_t kHashMask = 0x7FFFFFFF;
// The image describes its own tree in these two, which are not modules.
constexpr std::string_view kPackages = "packages";
constexpr std::string_view kModules = "modules";

namespace packed_header {
constexpr std::uint32_t kMagic = 0xCAFEFAFA;
constexpr std::size_t kDecompressorName = 20;
constexpr std::size_t kSize = 29;
}  // namespace packed_header

/// The caller has checked the bounds.
template <class Value>
Value load(std::span<const std::uint8_t> bytes, std::size_t offset) {
  Value value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

/// The hash of "/module/path", or of "/path" with no module.
std::uint32_t hashName(std::string_view module, std::string_view path, std::uint32_t hash) {
  for (const std::string_view part : {module, path}) {
    if (part.empty()) continue;
    hash = (hash * kHashMultiplier) ^ '/';
    for (const char letter : part) hash = (hash * kHashMultiplier) ^ static_cast<unsigned char>(letter);
  }
  return hash & kHashMask;
}

File openImage(const std::string& path) {
  std::optional<File> file = File::open(path);
  if (!file) throw UnusableLocation(path, "no such file");
  return std::move(*file);
}

std::shared_ptr<const MappedImage> mapFile(const File& file, const std::string& path) {
  const std::size_t size = file.size();
  if (size < sizeof(Header)) throw UnusableLocation(path, "too short for a JDK image");
  try {
    return MappedImage::of(file);
  } catch (const std::system_error& error) {
    throw SourceError(concat("cannot map ", path, ": ", error.code().message()));
  }
}

bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

}  // namespace

/// What the image knows of a file. Its name is /module/folder/base.extension, without the parts that are empty.
struct Jimage::Record {
  std::string_view module;
  std::string_view folder;
  std::string_view base;
  std::string_view extension;
  std::uint64_t offset;
  std::uint64_t packedSize;  ///< 0 if it is not compressed
  std::uint64_t size;

  bool hasPath(std::string_view path) const {
    return (folder.empty() || (consume(path, folder) && consume(path, "/"))) && consume(path, base) &&
           (extension.empty() || (consume(path, ".") && consume(path, extension))) && path.empty();
  }
};

Jimage::Jimage(std::string file)
    : file_(std::move(file)), opened_(openImage(file_)), mapping_(mapFile(opened_, file_)) {
  const Bytes image(mapping_, mapping_->bytes());
  const auto header = load<Header>(image.span(), 0);
  if (header.magic != kMagic) throw UnusableLocation(file_, "not a JDK image, or one for another kind of machine");
  if (header.version != kVersion) {
    constexpr std::uint32_t kMajor = 0x10000;
    throw UnusableLocation(file_, concat("the image's format is ", header.version / kMajor, '.',
                                         header.version % kMajor, ", and only 1.0 is supported"));
  }
  std::size_t position = sizeof header;
  const auto take = [&](std::uint64_t size) {
    if (size > image.size() - position) damaged("it is cut short");
    position += size;
    return image.slice(position - size, size);
  };
  tableLength_ = header.tableLength;
  if (tableLength_ == 0) damaged("it is empty");
  redirects_ = take(std::uint64_t{tableLength_} * sizeof(std::int32_t)).span();
  offsets_ = take(std::uint64_t{tableLength_} * sizeof(std::uint32_t)).span();
  records_ = take(header.recordsSize).span();
  strings_ = take(header.stringsSize).text();
  data_ = take(image.size() - position);
}

std::optional<Bytes> Jimage::read(std::string_view module, std::string_view path) const {
  const std::optional<Record> record = lookUp(module, path);
  if (!record) return std::nullopt;
  return contentOf(*record);
}

bool Jimage::contains(std::string_view module, std::string_view path) const { return lookUp(module, path).has_value(); }

std::string_view Jimage::moduleOf(std::string_view package) const {
  if (package.empty() || package.find('.') != std::string_view::npos) return {};
  const std::optional<Bytes> uses = read(kPackages, dotted(package));
  for (std::size_t at = 0; uses && at + sizeof(PackageUse) <= uses->size(); at += sizeof(PackageUse)) {
    const auto use = load<PackageUse>(uses->span(), at);
    if (use.isEmpty == 0) return stringAt(use.moduleName);
  }
  return {};
}

std::vector<std::string_view> Jimage::modules() const {
  // "/modules" is a folder, whose content is the offsets of its children's records.
  const std::optional<Record> root = lookUp("", kModules);
  if (!root) damaged("it has no list of modules");
  const Bytes children = contentOf(*root);
  std::vector<std::string_view> names;
  for (std::size_t at = 0; at + sizeof(std::uint32_t) <= children.size(); at += sizeof(std::uint32_t)) {
    names.push_back(recordAt(load<std::uint32_t>(children.span(), at)).base);
  }
  std::sort(names.begin(), names.end());
  return names;
}

std::vector<Jimage::Entry> Jimage::list() const {
  std::vector<Entry> entries;
  for (std::size_t at = 0; at < offsets_.size(); at += sizeof(std::uint32_t)) {
    const Record record = recordAt(load<std::uint32_t>(offsets_, at));
    if (record.module.empty() || record.module == kModules || record.module == kPackages) continue;
    entries.push_back({record.module, pathOf(record)});
  }
  return entries;
}

// The table is a perfect hash: every name leads to some record, which may be another's.
std::optional<Jimage::Record> Jimage::lookUp(std::string_view module, std::string_view path) const {
  const std::uint32_t bucket = hashName(module, path, kHashMultiplier) % tableLength_;
  const auto redirect = load<std::int32_t>(redirects_, bucket * sizeof(std::int32_t));
  if (redirect == 0) return std::nullopt;
  const std::uint32_t slot = redirect < 0 ? static_cast<std::uint32_t>(-1 - redirect)
                                          : hashName(module, path, static_cast<std::uint32_t>(redirect)) % tableLength_;
  if (slot >= tableLength_) damaged("its index points outside the table");
  Record record = recordAt(load<std::uint32_t>(offsets_, slot * sizeof(std::uint32_t)));
  // The two roots, which have no module, keep their slash in their base.
  if (record.module.empty()) consume(record.base, "/");
  if (record.module != module || !record.hasPath(path)) return std::nullopt;
  return record;
}

// A record is a list of attributes: a byte with the kind and the length, then the value in big-endian order.
Jimage::Record Jimage::recordAt(std::uint32_t offset) const {
  enum Kind : std::uint8_t { End, Module, Folder, Base, Extension, Offset, PackedSize, Size, KindCount };
  constexpr unsigned kLengths = 8;
  constexpr int kByteBits = 8;
  std::array<std::uint64_t, KindCount> values{};
  std::size_t at = offset;
  const auto next = [&] {
    if (at >= records_.size()) damaged("a record runs past the index");
    return records_[at++];
  };
  for (unsigned head = next(); head / kLengths != End; head = next()) {
    if (head / kLengths >= KindCount) damaged("a record has an unknown attribute");
    std::uint64_t value = 0;
    for (unsigned count = 0; count <= head % kLengths; ++count) value = value << kByteBits | next();
    values[head / kLengths] = value;
  }
  return {stringAt(values[Module]),
          stringAt(values[Folder]),
          stringAt(values[Base]),
          stringAt(values[Extension]),
          values[Offset],
          values[PackedSize],
          values[Size]};
}

std::string Jimage::pathOf(const Record& record) {
  return concat(record.folder, record.folder.empty() ? "" : "/", record.base, record.extension.empty() ? "" : ".",
                record.extension);
}

std::string_view Jimage::stringAt(std::uint64_t offset) const {
  const std::size_t end = strings_.find('\0', offset);
  if (end == std::string_view::npos) damaged("a name runs past the index");
  return strings_.substr(offset, end - offset);
}

Bytes Jimage::contentOf(const Record& record) const {
  const std::uint64_t stored = record.packedSize != 0 ? record.packedSize : record.size;
  if (record.offset > data_.size() || stored > data_.size() - record.offset) {
    damaged(concat(pathOf(record), " lies past its end"));
  }
  if (record.packedSize != 0) {
    checkFileSize(file_, pathOf(record), record.size);
    return decompress(data_.slice(record.offset, stored), record.size);
  }
  // Touching a mapped page brings in 64 KiB around it, so a copy of a class file takes less time and memory.
  if (record.extension != "class") return data_.slice(record.offset, stored);
  const std::uint64_t offset = opened_.size() - data_.size() + record.offset;
  std::optional<Bytes> content = mapping_->copyOf(opened_, offset, stored);
  if (!content) damaged(concat(pathOf(record), " cannot be read"));
  return std::move(*content);
}

Bytes Jimage::decompress(const Bytes& packed, std::uint64_t size) const {
  if (packed.size() < packed_header::kSize || load<std::uint32_t>(packed.span(), 0) != packed_header::kMagic) {
    damaged("a compressed file has no header");
  }
  const std::string_view method = stringAt(load<std::uint32_t>(packed.span(), packed_header::kDecompressorName));
  if (method != "zip") {
    throw SourceError(concat(file_, " is compressed with \"", method, "\", and only jlink's \"zip\" is supported"));
  }
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
      libdeflate_alloc_decompressor(), &libdeflate_free_decompressor);
  if (!decompressor) throw std::bad_alloc();
  const std::span<const std::uint8_t> stream = packed.span().subspan(packed_header::kSize);
  Buffer content(size);
  if (libdeflate_zlib_decompress(decompressor.get(), stream.data(), stream.size(), content.span().data(), size,
                                 nullptr) != LIBDEFLATE_SUCCESS) {
    damaged("a compressed file will not inflate");
  }
  return std::move(content).finish();
}

void Jimage::damaged(std::string_view what) const {
  throw SourceError(concat("the JDK image ", file_, " is damaged: ", what));
}

}  // namespace classload::vm
