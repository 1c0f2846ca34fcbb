#include "jdk/io/open_files.hpp"

#include "jdk/jdk.hpp"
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

bool isPipe(os::PathAt path) { return os::attributesOf(path).value.kind() == os::FileKind::Pipe; }

}  // namespace

std::shared_ptr<OpenFiles> makeOpenFiles(World& world, const JdkSettings& settings) {
  return std::make_shared<OpenFiles>(world, settings);
}

OpenFiles::OpenFiles(World& world, JdkSettings settings)
    : resourceStreams(world), settings_(std::move(settings)), guard_(settings_) {
  files_.add(std::make_shared<OpenFile>(settings_.permissions.standardInput));
  files_.add(std::make_shared<OpenFile>(settings_.out));
  files_.add(std::make_shared<OpenFile>(settings_.err));
}

OpenFiles& OpenFiles::of(const Thread& thread) { return Jdk::of(thread).openFiles(); }

void requireAt(Thread& thread, const OpenFile* folder, const std::string& path, FileUse use, LastLink last) {
  FileGuard& guard = OpenFiles::of(thread).guard();
  if (guard.allowsEverywhere(use)) return;
  guard.require(thread, folder == nullptr || path.starts_with('/') ? path : folder->path(thread) + '/' + path, use,
                last);
}

std::shared_ptr<const void> OpenFiles::takeTicket() {
  // A quarter of the process's descriptors stay with the host.
  const bool isOver = tickets_->fetch_add(1) >= os::openFileLimit() / 4 * 3;
  const std::shared_ptr<const void> ticket(this, [count = tickets_](const void* /*unused*/) { count->fetch_sub(1); });
  return isOver ? nullptr : ticket;
}

SystemResult OpenFiles::open(Thread& thread, const OpenFile* folder, const std::string& path,
                             const os::OpenOptions& options) {
  requireAt(thread, folder, path, options.mayChangeFile() ? FileUse::Write : FileUse::Read, options.lastLink);
  std::shared_ptr<const void> ticket = takeTicket();
  if (!ticket) return -EMFILE;
  const os::PathAt place(path, folder == nullptr ? os::kWorkingFolder : folder->descriptor());
  while (true) {
    {
      const SafeRegion safe(thread);
      const SystemResult opened = os::openPath(place, options);
      if (opened >= 0)
        return files_.add(std::make_shared<OpenFile>(os::Descriptor(static_cast<int>(opened)), std::move(ticket)));
      if (opened != -ENXIO || !isPipe(place)) return opened;
    }
    pauseBriefly(thread);  // until the pipe has a reader
  }
}

InUse<OpenFile> OpenFiles::find(Thread& thread, std::int32_t descriptor) const {
  return {thread, files_.find(descriptor)};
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
  const InUse<const PooledFile> closedAfterUnlocking = findPooled(thread, descriptor);
  const std::lock_guard lock(pooledMutex_);
  pooled_.erase(descriptor);
  return {thread, files_.remove(descriptor)};
}

void OpenFiles::close(Thread& thread, Ref fileDescriptor) {
  const auto descriptor = getField<std::int32_t>(thread, fileDescriptor, "fd");
  setField<std::int32_t>(fileDescriptor, "fd", -1);
  if (const InUse<OpenFile> file = close(thread, descriptor)) file->markClosed();
}

}  // namespace classload::vm
