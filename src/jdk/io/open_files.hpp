#pragma once

#include <array>

#include "jdk/boot/resource_streams.hpp"
#include "jdk/io/file_guard.hpp"
#include "jdk/io/handle_table.hpp"
#include "jdk/io/open_file.hpp"

namespace classload::vm {

struct FolderStream;
struct MountTable;
class PooledFile;
class ZlibStream;

/// All that Java code has open in one Runtime; it is closed with it. Descriptors are numbers of our own, so Java code
/// cannot name one of the host's. Thread-safe.
class OpenFiles {
 public:
  OpenFiles(World& world, JdkSettings settings);

  static OpenFiles& of(const Thread& thread);

  FileGuard& guard() { return guard_; }

  /// Opens a file, after asking the guard. `folder` may be null. Returns the new descriptor.
  SystemResult open(Thread& thread, const OpenFile* folder, const std::string& path, const os::OpenOptions& options);
  /// A second descriptor for the same file.
  SystemResult duplicate(std::shared_ptr<OpenFile> file) { return files_.add(std::move(file)); }
  /// Null unless the descriptor is open.
  InUse<OpenFile> find(Thread& thread, std::int32_t descriptor) const;
  /// The file behind a java.io.FileDescriptor. Throws IOException if that is closed.
  InUse<OpenFile> fileOf(Thread& thread, Ref fileDescriptor) const;
  /// Calls under way keep the file open until they end. Closing a standard stream leaves the host's alone.
  InUse<OpenFile> close(Thread& thread, std::int32_t descriptor);
  /// The same for a java.io.FileDescriptor, which becomes invalid.
  void close(Thread& thread, Ref fileDescriptor);

  /// Lets a file that is only read give up its share of the limit. If that works, its descriptor serves for nothing but
  /// findPooled() and close() from then on.
  void moveToPool(Thread& thread, std::int32_t descriptor);
  /// Null unless the descriptor's file has been moved to the pool.
  InUse<const PooledFile> findPooled(Thread& thread, std::int32_t descriptor) const;

  /// A share of the limit on open files, held until it is dropped; null if there is none left.
  std::shared_ptr<const void> takeTicket();

  /// When the Runtime was made.
  const std::chrono::system_clock::time_point madeAt = std::chrono::system_clock::now();
  HandleTable<FolderStream> folderStreams;
  HandleTable<MountTable> mountTables;
  HandleTable<ZlibStream> zlibStreams;
  ResourceStreams resourceStreams;

 private:
  bool isPoolFull() const;

  JdkSettings settings_;
  FileGuard guard_;
  HandleTable<OpenFile> files_{0};
  /// Running threads take it, so no file is opened or closed under it.
  mutable std::mutex pooledMutex_;
  std::unordered_map<std::int32_t, std::shared_ptr<const PooledFile>> pooled_;
  std::shared_ptr<std::atomic<std::size_t>> tickets_ = std::make_shared<std::atomic<std::size_t>>(0);
};

/// Asks the guard about `path`, which is relative to `folder` if that is not null.
void requireAt(Thread& thread, const OpenFile* folder, const std::string& path, FileUse use, LastLink last);

}  // namespace classload::vm
