#include "source/zip_file.hpp"

#include <libdeflate.h>

#include <classload/sources.hpp>

#include <cstring>
#include <new>

#include "base/text.hpp"

namespace classload::vm {
namespace {

constexpr std::uint64_t kDirectoryBlock = 32 << 10;
/// Up to this size, one read fetches an entry with its header, which has the name and seldom 64 bytes more.
constexpr std::uint64_t kSmallEntry = 8 << 10;
constexpr std::uint64_t kUsualHeader = 64;

struct FreeDecompressor {
  void operator()(libdeflate_decompressor* decompressor) const { libdeflate_free_decompressor(decompressor); }
};

struct CloseEntry {
  void operator()(zip_file_t* entry) const { zip_fclose(entry); }
};

}  // namespace

ZipFile::ZipFile(ZipWindow::Content content, std::string location)
    : location_(std::move(location)), window_(std::move(content)) {
  if (window_.size() == 0) throw UnusableLocation(location_, "the file is empty");
  if (!window_.findZip()) throw UnusableLocation(location_, "not a zip file, or one that is cut short");
  window_.readAhead(kDirectoryBlock);
  openArchive();
  window_.dropReadAhead();

  const auto count = static_cast<zip_uint64_t>(zip_get_num_entries(archive_.get(), 0));
  names_.reserve(count);
  indexes_.reserve(count);
  for (zip_uint64_t index = 0; index < count; ++index) {
    const char* name = zip_get_name(archive_.get(), index, ZIP_FL_ENC_RAW);
    if (name != nullptr && indexes_.insert_or_assign(name, index).second) names_.emplace_back(name);
  }
}

void ZipFile::openArchive() {
  zip_error_t error;
  zip_error_init(&error);
  zip_source_t* source = window_.newSource(error);
  if (source != nullptr) archive_.reset(zip_open_from_source(source, ZIP_RDONLY, &error));
  const std::string reason = archive_ ? "" : zip_error_strerror(&error);
  zip_error_fini(&error);
  if (archive_) return;
  zip_source_free(source);
  throw UnusableLocation(location_, concat("libzip cannot open it: ", reason));
}

std::vector<std::string> ZipFile::fileNames() const {
  std::vector<std::string> files;
  files.reserve(names_.size());
  for (const std::string_view name : names_) {
    if (!name.ends_with('/')) files.emplace_back(name);
  }
  return files;
}

std::optional<Bytes> ZipFile::read(std::string_view name) const {
  const auto found = indexes_.find(name);
  if (found == indexes_.end() || name.ends_with('/')) return std::nullopt;
  const zip_stat_t entry = describe(name, found->second);
  Buffer content = entry.comp_method == ZIP_CM_DEFLATE ? inflate(entry) : fetch(entry, 0, entry.size);

  // HotSpot ignores a wrong checksum. But in a file that was overwritten, it means that these are another's bytes.
  if (libdeflate_crc32(0, content.span().data(), entry.size) != entry.crc && window_.changed()) {
    fail(name, "its checksum is wrong");
  }
  return std::move(content).finish();
}

zip_stat_t ZipFile::describe(std::string_view name, zip_uint64_t index) const {
  zip_stat_t entry;
  {
    const std::lock_guard lock(mutex_);
    if (zip_stat_index(archive_.get(), index, ZIP_FL_ENC_RAW, &entry) != 0) fail(name, zip_strerror(archive_.get()));
  }
  checkFileSize(location_, name, entry.size);
  if (entry.comp_method != ZIP_CM_DEFLATE && entry.comp_method != ZIP_CM_STORE) {
    fail(name, concat("a jar's entries are stored or deflated, but this one has method ", entry.comp_method));
  }
  const std::uint64_t ratio = entry.comp_method == ZIP_CM_DEFLATE ? kBestDeflateRatio : 1;
  if (entry.comp_size > window_.size() || entry.size / ratio > entry.comp_size) {
    fail(name, "the jar's directory claims more data than there is");
  }
  return entry;
}

Buffer ZipFile::inflate(const zip_stat_t& entry) const {
  if (entry.size == 0) return Buffer(0);
  const Buffer packed = fetch(entry, ZIP_FL_COMPRESSED, entry.comp_size);
  const std::unique_ptr<libdeflate_decompressor, FreeDecompressor> decompressor(libdeflate_alloc_decompressor());
  if (!decompressor) throw std::bad_alloc();
  Buffer content(entry.size);
  switch (libdeflate_deflate_decompress(decompressor.get(), packed.span().data(), entry.comp_size,
                                        content.span().data(), entry.size, nullptr)) {
    case LIBDEFLATE_SUCCESS: return content;
    // The JDK stops at the stated size, which libdeflate cannot do.
    case LIBDEFLATE_INSUFFICIENT_SPACE: return fetch(entry, 0, entry.size);
    case LIBDEFLATE_SHORT_OUTPUT: fail(entry.name, "it is shorter than the jar's directory says");
    default: fail(entry.name, "its compressed data is damaged");
  }
}

// Reads exactly `size` bytes and no further, since libzip would then check the checksum.
Buffer ZipFile::fetch(const zip_stat_t& entry, zip_flags_t flags, std::uint64_t size) const {
  Buffer content(size);
  const std::lock_guard lock(mutex_);
  window_.readAhead(entry.comp_size <= kSmallEntry ? kUsualHeader + std::strlen(entry.name) + entry.comp_size : 0);
  const std::unique_ptr<zip_file_t, CloseEntry> stream(zip_fopen_index(archive_.get(), entry.index, flags));
  if (!stream) fail(entry.name, zip_strerror(archive_.get()));
  const zip_int64_t count = zip_fread(stream.get(), content.span().data(), size);
  if (count < 0) fail(entry.name, zip_file_strerror(stream.get()));
  if (static_cast<std::uint64_t>(count) != size) fail(entry.name, "it is cut short");
  return content;
}

void ZipFile::fail(std::string_view name, std::string_view reason) const {
  throw SourceError(concat("cannot read ", name, " in ", location_, ": ",
                           window_.changed() ? "the file has changed since it was opened" : reason));
}

}  // namespace classload::vm
