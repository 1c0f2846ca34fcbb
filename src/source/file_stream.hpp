#pragma once

#include <classload/bytes.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

namespace classload {
class DirectorySource;
class JarSource;
}  // namespace classload

namespace classload::vm {

/// A file of a source that is read, and inflated, only as far as it is asked for. One thread at a time.
class FileStream {
 public:
  FileStream() = default;
  FileStream(const FileStream&) = delete;
  FileStream& operator=(const FileStream&) = delete;
  virtual ~FileStream() = default;

  /// The size of the whole file.
  virtual std::uint64_t size() const = 0;
  /// Fills `buffer` with the next bytes as far as the file goes, and gives the count. Throws SourceError.
  virtual std::size_t read(std::span<std::uint8_t> buffer) = 0;
  /// The whole file, from its start. Throws as ByteSource::read() does, also for a file over its limit.
  virtual Bytes readAll() const = 0;
};

/// The entry at `path`, which may be a folder's; null if there is none. The stream keeps `jar` alive.
std::unique_ptr<FileStream> openFileStream(const std::shared_ptr<const JarSource>& jar, std::string_view path);
/// The regular file at `path`; null if there is none. Throws SourceError.
std::unique_ptr<FileStream> openFileStream(const std::shared_ptr<const DirectorySource>& folder, std::string_view path);
/// For a file that can only be read whole. `readWhole` is not called before the content is wanted.
std::unique_ptr<FileStream> streamOfWholeFile(std::uint64_t size, std::function<Bytes()> readWhole);
std::unique_ptr<FileStream> streamOfBytes(const Bytes& content);

}  // namespace classload::vm
