#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "source/file_content.hpp"
#include "source/jar/inflater.hpp"
#include "source/jar/jar_metadata.hpp"
#include "source/jar/zip_directory.hpp"

namespace classload {
class JarSource;
}

namespace classload::vm {

/// A zip file, read as java.util.zip.ZipFile does. Any thread may call it.
class ZipFile {
 public:
  /// `path` is the absolute path of `file`. Both throw UnusableLocation for what is no zip file.
  ZipFile(File file, std::string path, std::string location);
  ZipFile(Bytes content, std::string location);

  static const ZipFile& of(const JarSource& jar);

  const std::string& location() const { return location_; }
  bool contains(std::string_view name) const { return directory_.find(name) != nullptr; }
  /// Each name once, in the directory's order. A folder's name ends in '/'.
  std::vector<std::string> entryNames() const;
  /// The same without the folders. A class that is stored under a folder's name is listed without the '/'.
  std::vector<std::string> fileNames() const;
  /// The files below META-INF, in whatever case that is spelt.
  std::vector<std::string> namesInMetaInf() const;
  /// Throws SourceError, or ClassFormatError for a class file over the limit.
  std::optional<FileContent> read(std::string_view name) const;
  /// Reads any entry, a folder's too. Unlike read() and the JDK, it throws SourceError if the checksum is wrong.
  std::optional<Bytes> readChecked(std::string_view name) const;

  /// Replaces kDefaultMetadataLimit for this jar.
  void setMetadataLimit(std::uint64_t bytes) const { metadataLimit_.store(bytes, std::memory_order_relaxed); }

  // For ZipEntryStream.
  const ZipStorage& storage() const { return storage_; }
  const ZipEntryInfo* find(std::string_view name) const { return directory_.find(name); }
  FileContent read(const ZipEntryInfo& entry) const;
  /// Where the entry's data starts in the storage. Throws SourceError if the entry cannot be read.
  std::uint64_t dataOffsetOf(const ZipEntryInfo& entry) const;
  [[noreturn]] void fail(const ZipEntryInfo& entry, std::string_view reason) const;

 private:
  void checkReadable(const ZipEntryInfo& entry) const;
  FileContent inflate(const ZipEntryInfo& entry) const;
  /// The first `size` bytes of the entry's data, as they are stored.
  Bytes fetch(const ZipEntryInfo& entry, std::size_t size) const;
  void checkCrc(const ZipEntryInfo& entry, const Bytes& content) const;

  std::string location_;
  ZipStorage storage_;
  ZipDirectory directory_;
  Inflater inflater_;
  mutable std::atomic<std::uint64_t> metadataLimit_{kDefaultMetadataLimit};
};

}  // namespace classload::vm
