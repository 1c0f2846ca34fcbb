#include "jdk/io/open_files.hpp"

#include "jdk/boot/standard_streams.hpp"
#include "jdk/io/refusals.hpp"
#include "jdk/jdk.hpp"
#include "jdk/memory/page_cache.hpp"
#include "model/plugin_state.hpp"
#include "os/net/sockets.hpp"
#include "runtime/fields.hpp"
#include "runtime/throwables.hpp"
#include "source/pooled_file.hpp"

namespace classload::vm {
namespace {

/// A file in the pool may take one of the process's memory mappings, of which Linux allows 65,530 by default.
constexpr std::size_t kMostPooledFiles = 8192;

/// Nullopt unless `path` still leads to `file`.
std::optional<File> openAgain(const OpenFile& file, const std::string& path) {
  try {
    std::optional<File> again = File::open(path);
    const os::FileAttributes original = os::attributesOf(file.descriptor()).value;
    if (again && again->stamp().isSameFileAs({.device = original.device, .inode = original.inode})) return again;
    return std::nullopt;
  } catch (const SourceError&) {
    return std::nullopt;
  }
}

std::string describeForReport(Thread& thread, const OpenFile& file) {
  if (file.isSocket()) return file.description() + os::describeAddresses(file.descriptor());
  return file.isAdopted() ? file.description() : "the file " + file.path(thread);
}

bool isPipe(os::PathAt path) { return os::attributesOf(path).value.kind() == os::FileKind::Pipe; }

}  // namespace

std::shared_ptr<OpenFiles> makeOpenFiles(World& world, const JdkSettings& settings) {
  return std::make_shared<OpenFiles>(world, settings);
}

OpenFiles::OpenFiles(World& world, const JdkSettings& settings)
    : network(settings.permissions), resourceStreams(world), zipOwners(world), guard_(settings) {
  files_.add(std::make_shared<OpenFile>(true));
  files_.add(std::make_shared<OpenFile>(output_, false));
  files_.add(std::make_shared<OpenFile>(output_, true));
}

OpenFiles& OpenFiles::of(const Thread& thread) { return Jdk::of(thread).openFiles(); }

SystemResult checkPermittedAccess(Thread& thread, const std::string& path, std::int32_t access) {
  constexpr std::int32_t kWrite = 2;
  const SystemResult result = systemCall(thread, os::checkAccess, path, access);
  if (result < 0 || (access & kWrite) == 0) return result;
  return OpenFiles::of(thread).guard().reveals(thread, path, FileUse::Write) ? result : -EACCES;
}

std::string pathAt(Thread& thread, const OpenFile* folder, const std::string& path) {
  return folder == nullptr || path.starts_with('/') ? path : folder->path(thread) + '/' + path;
}

std::shared_ptr<const void> OpenFiles::takeTicket(Thread& thread, PluginState* owner) {
  std::shared_ptr<const void> ticket = quota.takeTicket(thread, owner);
  if (ticket || !mappedFiles.hasAnyOf(idOf(owner))) return ticket;
  // Java code cannot close a mapping. Only a collection gives its file back.
  Heap& heap = thread.world().get<Heap>();
  heap.collect(thread);
  heap.awaitCleanUp(thread);
  return quota.takeTicket(thread, owner);
}

SystemResult OpenFiles::addUnlessEnded(const std::shared_ptr<OpenFile>& file, const PluginState* owner) {
  const std::int32_t descriptor = files_.add(file, idOf(owner));
  if (owner == nullptr || !owner->hasEnded()) return descriptor;
  files_.remove(descriptor);  // closeAllOf() may have come first
  return -ECANCELED;
}

SystemResult OpenFiles::open(Thread& thread, const OpenFile* folder, const std::string& path,
                             const os::OpenOptions& options) {
  PluginState* owner = ownerOfNewFiles(thread);
  if (owner != nullptr && owner->hasEnded()) return -ECANCELED;
  guard_.require(thread, pathAt(thread, folder, path), options.mayChangeFile() ? FileUse::Write : FileUse::Read,
                 options.lastLink);
  std::shared_ptr<const void> ticket = takeTicket(thread, owner);
  if (!ticket) return -EMFILE;
  const os::PathAt place(path, folder == nullptr ? os::kWorkingFolder : folder->descriptor());
  while (true) {
    {
      const SafeRegion safe(thread);
      const SystemResult opened = os::openPath(place, options);
      if (opened >= 0) {
        const auto file = std::make_shared<OpenFile>(os::Descriptor(static_cast<int>(opened)), std::move(ticket));
        if (options.truncate) noteFileChanged(thread, file->identity());
        return addUnlessEnded(file, owner);
      }
      if (opened != -ENXIO || !isPipe(place)) return opened;
    }
    pauseBriefly(thread);  // until the pipe has a reader
    if (hasInterruptStatus(thread)) return -EINTR;
  }
}

SystemResult OpenFiles::adopt(Thread& thread, os::Descriptor descriptor, std::string description) {
  return adoptFor(thread, ownerOfNewFiles(thread), std::move(description),
                  [&] { return SystemResult{descriptor.release()}; });
}

SystemResult OpenFiles::adoptFor(Thread& thread, PluginState* owner, std::string description,
                                 FunctionRef<SystemResult()> open) {
  std::shared_ptr<const void> ticket = takeTicket(thread, owner);
  if (!ticket) return -EMFILE;
  const SafeRegion safe(thread);
  const SystemResult opened = open();
  if (opened < 0) return opened;
  return addUnlessEnded(std::make_shared<OpenFile>(os::Descriptor(static_cast<int>(opened)), std::move(ticket),
                                                   std::move(description), owner),
                        owner);
}

SystemResult OpenFiles::duplicate(const Thread& thread, const std::shared_ptr<OpenFile>& file) {
  return files_.add(file, idOf(ownerOfNewFiles(thread)));
}

InUse<OpenFile> OpenFiles::find(Thread& thread, std::int32_t descriptor) const {
  std::shared_ptr<OpenFile> file = files_.find(descriptor);
  if (file && descriptor == 0 && !permissionsOf(thread).standardInput) file = emptyInput_;
  return {thread, std::move(file)};
}

InUse<OpenFile> OpenFiles::fileOf(Thread& thread, Ref fileDescriptor) const {
  InUse<OpenFile> file =
      find(thread, fileDescriptor == nullptr ? -1 : getField<std::int32_t>(thread, fileDescriptor, "fd"));
  if (!file) throwJava("java.io.IOException", "Stream Closed");
  return file;
}

bool OpenFiles::isPoolFull() const {
  const std::lock_guard lock(pooledMutex_);
  return pooled_.size() >= kMostPooledFiles;
}

void OpenFiles::moveToPool(Thread& thread, std::int32_t descriptor) {
  const SafeRegion safe(thread);
  files_.disown(descriptor);
  const std::shared_ptr<OpenFile> file = files_.find(descriptor);
  if (!file) return;
  const std::string path = os::pathOfDescriptor(file->descriptor());
  std::optional<File> again = openAgain(*file, path);
  if (!again || isPoolFull()) return;
  auto pooled = std::make_shared<PooledFile>(std::move(*again), path);
  const std::lock_guard lock(pooledMutex_);
  pooled_.emplace(descriptor, std::move(pooled));
  files_.remove(descriptor);
}

InUse<const PooledFile> OpenFiles::findPooled(Thread& thread, std::int32_t descriptor) const {
  const std::lock_guard lock(pooledMutex_);
  const auto found = pooled_.find(descriptor);
  return {thread, found == pooled_.end() ? nullptr : found->second};
}

InUse<OpenFile> OpenFiles::close(Thread& thread, std::int32_t descriptor) {
  if (isStandardDescriptor(descriptor) && !hasStreamsToItself(thread)) return {};
  const InUse<const PooledFile> closedAfterUnlocking = findPooled(thread, descriptor);
  std::unique_lock lock(pooledMutex_);
  pooled_.erase(descriptor);
  InUse<OpenFile> file(thread, files_.remove(descriptor));
  lock.unlock();
  // Any other file may have a second number.
  if (file && file->isAdopted()) file->markClosed(thread);
  return file;
}

void OpenFiles::close(Thread& thread, Ref fileDescriptor) {
  const auto descriptor = getField<std::int32_t>(thread, fileDescriptor, "fd");
  if (isStandardDescriptor(descriptor) && !hasStreamsToItself(thread)) return;
  setField<std::int32_t>(fileDescriptor, "fd", -1);
  if (const InUse<OpenFile> file = close(thread, descriptor)) file->markClosed(thread);
}

std::vector<std::int64_t> OpenFiles::descriptorsOf(const PluginState& plugin) const {
  return files_.handlesOf(plugin.loaderId);
}

void OpenFiles::closeAllOf(Thread& thread, const PluginState& plugin, std::vector<std::string>& closed) {
  guard_.removePlugin(plugin);
  network.guard.removePlugin(plugin);
  environments.remove(static_cast<std::int64_t>(plugin.loaderId));
  resourceStreams.closeAllOf(thread, plugin.loaderId);
  std::vector<InUse<OpenFile>> files;
  for (const std::shared_ptr<void>& each : files_.takeAllOf(plugin.loaderId)) {
    files.emplace_back(thread, std::static_pointer_cast<OpenFile>(each));
  }
  for (const InUse<OpenFile>& file : files) {
    if (!file || !file->markClosed(thread)) continue;  // a folder stream has two numbers for one file
    if (std::string words = describeForReport(thread, *file.get()); !words.empty()) closed.push_back(std::move(words));
  }
  const SafeRegion safe(thread);
  for (UntypedHandleTable* table :
       std::initializer_list<UntypedHandleTable*>{&folderStreams, &mountTables, &zlibStreams, &mappedFiles}) {
    table->takeAllOf(plugin.loaderId);
  }
}

}  // namespace classload::vm
