#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "source/zip_window.hpp"

namespace classload::vm {

/// A zip file, read as java.util.zip.ZipFile does. Any thread may call it.
class ZipFile {
 public:
  /// Throws UnusableLocation if `content` is no zip file.
  ZipFile(ZipWindow::Content content, std::string location);

  const std::string& location() const { return location_; }
  bool contains(std::string_view name) const { return indexes_.contains(name); }
  /// Each name once, in the directory's order, but for folders.
  std::vector<std::string> fileNames() const;
  /// Throws SourceError, or ClassFormatError for a class file over the limit.
  std::optional<Bytes> read(std::string_view name) const;

 private:
  struct Discard {
    void operator()(zip_t* archive) const { zip_discard(archive); }
  };

  void openArchive();
  zip_stat_t describe(std::string_view name, zip_uint64_t index) const;
  Buffer inflate(const zip_stat_t& entry) const;
  Buffer fetch(const zip_stat_t& entry, zip_flags_t flags, std::uint64_t size) const;
  [[noreturn]] void fail(std::string_view name, std::string_view reason) const;

  std::string location_;
  mutable std::mutex mutex_;  ///< libzip takes one thread at a time; inflating is done outside
  mutable ZipWindow window_;
  std::unique_ptr<zip_t, Discard> archive_;
  // libzip's own index gives the first of two entries with one name, and guesses at encodings. It owns the text.
  std::vector<std::string_view> names_;
  std::unordered_map<std::string_view, zip_uint64_t> indexes_;
};

}  // namespace classload::vm
