#include "source/zip_file.hpp"

#include <libdeflate.h>

#include <classload/sources.hpp>

#include <cstring>
#include <utility>

#include "base/text.hpp"

namespace classload::vm {
namespace {

constexpr std::uint64_t kDirectoryBlock = 32 << 10;
/// Up to this size, one read fetches an entry with its header, which has the name and seldom 64 bytes more.
constexpr std::uint64_t kSmallEntry = 8 << 10;
constexpr std::uint64_t kUsualHeader = 64;

struct CloseEntry {
  void operator()(zip_file_t* entry) const { zip_fclose(entry); }
};

}  // namespace

ZipFile::ZipFile(ZipWindow::Content content, std::string location)
    : location_(std::move(location)), window_(std::move(content)), archive_(openArchive()), byName_(entryCount()) {
  const std::size_t count = entryCount();
  entries_.reserve(count);
  for (zip_uint64_t index = 0; index < count; ++index) {
    const char* name = zip_get_name(archive_.get(), index, ZIP_FL_ENC_RAW);
    if (name == nullptr) continue;
    Entry& first = byName_.insert(entries_.emplace_back(Entry{name, index}));
    if (std::exchange(first.index, index) != index) entries_.pop_back();
  }
}

const ZipFile& ZipFile::of(const JarSource& jar) { return *jar.zip_; }

zip_t* ZipFile::openArchive() {
  if (window_.size() == 0) throw UnusableLocation(location_, "the file is empty");
  if (!window_.findZip()) throw UnusableLocation(location_, "not a zip file, or one that is cut short");
  window_.readAhead(kDirectoryBlock);
  zip_error_t error;
  zip_error_init(&error);
  zip_source_t* source = window_.newSource(error);
  zip_t* archive = source != nullptr ? zip_open_from_source(source, ZIP_RDONLY, &error) : nullptr;
  const std::string reason = archive != nullptr ? "" : zip_error_strerror(&error);
  zip_error_fini(&error);
  window_.dropReadAhead();
  if (archive != nullptr) return archive;
  zip_source_free(source);
  throw UnusableLocation(location_, concat("libzip cannot open it: ", reason));
}

std::vector<std::string> ZipFile::entryNames() const {
  std::vector<std::string> names;
  names.reserve(entries_.size());
  for (const Entry& entry : entries_) names.emplace_back(entry.name);
  return names;
}

std::vector<std::string> ZipFile::fileNames() const {
  std::vector<std::string> files;
  files.reserve(entries_.size());
  for (const Entry& entry : entries_) {
    if (!entry.name.ends_with('/')) files.emplace_back(entry.name);
  }
  return files;
}

std::optional<FileContent> ZipFile::read(std::string_view name) const {
  const Entry* found = byName_.find(name);
  if (found == nullptr || name.ends_with('/')) return std::nullopt;
  const zip_stat_t entry = describe(name, found->index);
  FileContent content = entry.comp_method == ZIP_CM_DEFLATE ? inflate(entry) : FileContent{fetch(entry, 0, entry.size)};

  // HotSpot ignores a wrong checksum. But in a file that was overwritten, it means that these are another's bytes.
  if (window_.hasReadChanged() && libdeflate_crc32(0, content.bytes.data(), entry.size) != entry.crc) {
    fail(name, "its checksum is wrong");
  }
  return content;
}

std::optional<Bytes> ZipFile::readChecked(std::string_view name) const {
  const Entry* found = byName_.find(name);
  if (found == nullptr) return std::nullopt;
  const zip_stat_t entry = describe(name, found->index);
  Bytes content = entry.comp_method == ZIP_CM_DEFLATE ? inflate(entry).bytes : fetch(entry, 0, entry.size);
  if (libdeflate_crc32(0, content.data(), content.size()) != entry.crc) fail(name, "its checksum is wrong");
  return content;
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

FileContent ZipFile::inflate(const zip_stat_t& entry) const {
  if (entry.size == 0) return {};
  Bytes deflated = fetch(entry, ZIP_FL_COMPRESSED, entry.comp_size);
  auto [outcome, content] = inflater_.inflate(deflated.span(), entry.size);
  if (outcome == Inflater::Outcome::Exact) return {std::move(content), std::move(deflated)};
  if (outcome == Inflater::Outcome::Shorter) fail(entry.name, "it is shorter than the jar's directory says");
  // The JDK stops at the stated size and never sees what comes after, which libdeflate cannot do.
  try {
    return {fetch(entry, 0, entry.size)};
  } catch (const SourceError&) {
    fail(entry.name, "its compressed data is damaged");
  }
}

// Reads exactly `size` bytes and no further, since libzip would then check the checksum.
Bytes ZipFile::fetch(const zip_stat_t& entry, zip_flags_t flags, std::uint64_t size) const {
  Buffer content(size);
  const std::lock_guard lock(mutex_);
  window_.readAhead(entry.comp_size <= kSmallEntry ? kUsualHeader + std::strlen(entry.name) + entry.comp_size : 0);
  const std::unique_ptr<zip_file_t, CloseEntry> stream(zip_fopen_index(archive_.get(), entry.index, flags));
  if (!stream) fail(entry.name, zip_strerror(archive_.get()));
  const zip_int64_t count = zip_fread(stream.get(), content.span().data(), size);
  if (count < 0) fail(entry.name, zip_file_strerror(stream.get()));
  if (static_cast<std::uint64_t>(count) != size) fail(entry.name, "it is cut short");
  return std::move(content).finish();
}

void ZipFile::fail(std::string_view name, std::string_view reason) const {
  throw SourceError(concat("cannot read ", name, " in ", location_, ": ",
                           window_.changed() ? "the file has changed since it was opened" : reason));
}

}  // namespace classload::vm
