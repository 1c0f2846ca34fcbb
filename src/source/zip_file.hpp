#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/name_table.hpp"
#include "source/file_content.hpp"
#include "source/inflater.hpp"
#include "source/zip_window.hpp"

namespace classload {
class JarSource;
}

namespace classload::vm {

/// A zip file, read as java.util.zip.ZipFile does. Any thread may call it.
class ZipFile {
 public:
  /// Throws UnusableLocation if `content` is no zip file.
  ZipFile(ZipWindow::Content content, std::string location);

  static const ZipFile& of(const JarSource& jar);

  const std::string& location() const { return location_; }
  bool contains(std::string_view name) const { return byName_.find(name) != nullptr; }
  /// Each name once, in the directory's order. A folder's name ends in '/'.
  std::vector<std::string> entryNames() const;
  /// The same without the folders.
  std::vector<std::string> fileNames() const;
  /// Throws SourceError, or ClassFormatError for a class file over the limit.
  std::optional<FileContent> read(std::string_view name) const;
  /// Reads any entry, a folder's too. Unlike read() and the JDK, it throws SourceError if the checksum is wrong.
  std::optional<Bytes> readChecked(std::string_view name) const;

 private:
  struct Discard {
    void operator()(zip_t* archive) const { zip_discard(archive); }
  };

  struct Entry {
    std::string_view name;  ///< libzip owns the text
    zip_uint64_t index;
  };

  zip_t* openArchive();
  std::size_t entryCount() const { return static_cast<std::size_t>(zip_get_num_entries(archive_.get(), 0)); }
  zip_stat_t describe(std::string_view name, zip_uint64_t index) const;
  FileContent inflate(const zip_stat_t& entry) const;
  Bytes fetch(const zip_stat_t& entry, zip_flags_t flags, std::uint64_t size) const;
  [[noreturn]] void fail(std::string_view name, std::string_view reason) const;

  std::string location_;
  mutable std::mutex mutex_;  ///< libzip takes one thread at a time; inflating is done outside
  mutable ZipWindow window_;
  std::unique_ptr<zip_t, Discard> archive_;
  // libzip's own index gives the first of two entries with one name, and guesses at encodings.
  std::vector<Entry> entries_;
  NameTable<Entry> byName_;
  Inflater inflater_;
};

}  // namespace classload::vm
