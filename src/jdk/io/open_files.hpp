#pragma once

#include <string>
#include <vector>

#include "jdk/boot/resource_streams.hpp"
#include "jdk/io/file_guard.hpp"
#include "jdk/io/file_quota.hpp"
#include "jdk/io/handle_table.hpp"
#include "jdk/io/mapped_descriptors.hpp"
#include "jdk/io/open_file.hpp"
#include "jdk/io/zip_owners.hpp"
#include "jdk/net/network.hpp"

namespace classload::vm {

class ChildProcesses;
struct FolderStream;
struct MountTable;
class PooledFile;
class ZlibStream;

std::shared_ptr<ChildProcesses> makeChildProcesses();

/// All that Java code has open in one Runtime; it is closed with it. Descriptors are numbers of our own, so Java code
/// cannot name one of the host's. Thread-safe.
class OpenFiles {
 public:
  OpenFiles(World& world, const JdkSettings& settings);

  static OpenFiles& of(const Thread& thread);

  FileGuard& guard() { return guard_; }

  /// Opens a file, after asking the guard. `folder` may be null. Returns the new descriptor.
  SystemResult open(Thread& thread, const OpenFile* folder, const std::string& path, const os::OpenOptions& options);
  /// Gives Java code a number for a non-blocking descriptor, which then counts as an open file of the running code and
  /// closes with its plug-in. `description` completes "closed" in the StopReport, as in "a pipe"; if it is empty, the
  /// report says nothing. Fails with EMFILE at the limit, and with ECANCELED once the plug-in has ended.
  SystemResult adopt(Thread& thread, os::Descriptor descriptor, std::string description);
  /// The same for what `open` returns, a descriptor or a failure. It runs in a SafeRegion, and only within the limit.
  SystemResult adoptFor(Thread& thread, PluginState* owner, std::string description, FunctionRef<SystemResult()> open);
  /// A second descriptor for the same file.
  SystemResult duplicate(const Thread& thread, const std::shared_ptr<OpenFile>& file);
  /// Null unless the descriptor is open.
  InUse<OpenFile> find(Thread& thread, std::int32_t descriptor) const;
  /// The file behind a java.io.FileDescriptor. Throws IOException if that is closed.
  InUse<OpenFile> fileOf(Thread& thread, Ref fileDescriptor) const;
  /// Calls under way keep the file open until they end. Only a program can close a standard stream, and that
  /// leaves the host's alone.
  InUse<OpenFile> close(Thread& thread, std::int32_t descriptor);
  /// The same for a java.io.FileDescriptor, which becomes invalid.
  void close(Thread& thread, Ref fileDescriptor);

  /// The descriptors that `plugin` owns.
  std::vector<std::int64_t> descriptorsOf(const PluginState& plugin) const;
  /// Closes all that `plugin` owns. For each of its descriptors, it adds words such as "the file /a/b" to `closed`.
  void closeAllOf(Thread& thread, const PluginState& plugin, std::vector<std::string>& closed);

  /// Lets a file that is only read give up its share of the limit. If that works, its descriptor serves for nothing but
  /// findPooled() and close() from then on. Either way, it no longer closes with a plug-in.
  void moveToPool(Thread& thread, std::int32_t descriptor);
  /// Null unless the descriptor's file has been moved to the pool.
  InUse<const PooledFile> findPooled(Thread& thread, std::int32_t descriptor) const;

  /// When the Runtime was made.
  const std::chrono::system_clock::time_point madeAt = std::chrono::system_clock::now();
  HandleTable<FolderStream> folderStreams;
  HandleTable<MountTable> mountTables;
  HandleTable<ZlibStream> zlibStreams;
  /// The files that are mapped, by the address of the mapping.
  HandleTable<OpenFile> mappedFiles;
  MappedDescriptors mappedDescriptors;
  /// What System.getenv() gives, by idOf() the plug-in.
  HandleTable<GlobalRoot> environments;
  Network network;
  ResourceStreams resourceStreams;
  ZipOwners zipOwners;
  FileQuota quota;
  const std::shared_ptr<ChildProcesses> children = makeChildProcesses();

 private:
  bool isPoolFull() const;
  /// Null at the limit.
  std::shared_ptr<const void> takeTicket(Thread& thread, PluginState* owner);
  /// Call it in a SafeRegion.
  SystemResult addUnlessEnded(const std::shared_ptr<OpenFile>& file, const PluginState* owner);

  FileGuard guard_;
  StandardOutput output_;
  /// Standard input for code that lacks the permission.
  std::shared_ptr<OpenFile> emptyInput_ = std::make_shared<OpenFile>(false);
  HandleTable<OpenFile> files_{0};
  /// Running threads take it, so no file is opened or closed under it.
  mutable std::mutex pooledMutex_;
  std::unordered_map<std::int32_t, std::shared_ptr<const PooledFile>> pooled_;
};

inline bool isStandardDescriptor(std::int32_t descriptor) { return descriptor >= 0 && descriptor <= 2; }

/// os::checkAccess() for a path that may be inspected. A file is writable only for code that may write it.
SystemResult checkPermittedAccess(Thread& thread, const std::string& path, std::int32_t access);

/// What to ask the guard about for `path`, which is relative to `folder` if that is not null.
std::string pathAt(Thread& thread, const OpenFile* folder, const std::string& path);

}  // namespace classload::vm
