#include "jdk/io/open_files.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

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
    struct stat opened {};
    if (!again || ::fstat(file.descriptor(), &opened) != 0) return std::nullopt;
    if (again->stamp().isSameFileAs({opened.st_dev, opened.st_ino})) return again;
    return std::nullopt;
  } catch (const SourceError&) {
    return std::nullopt;
  }
}

bool isPipe(int folder, const std::string& path) {
  struct stat status {};
  return ::fstatat(folder, path.c_str(), &status, 0) == 0 && S_ISFIFO(status.st_mode);
}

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
  guard.require(thread, folder == nullptr || path.starts_with('/') ? path : folder->path() + '/' + path, use, last);
}

std::shared_ptr<const void> OpenFiles::takeTicket() {
  // A quarter of the process's descriptors stay with the host.
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  const bool isOver = tickets_->fetch_add(1) >= limit.rlim_cur / 4 * 3;
  const std::shared_ptr<const void> ticket(this, [count = tickets_](const void* /*unused*/) { count->fetch_sub(1); });
  return isOver ? nullptr : ticket;
}

SystemResult OpenFiles::open(Thread& thread, const OpenFile* folder, const std::string& path, int flags, int mode) {
  const bool writes = (flags & O_ACCMODE) != O_RDONLY || (flags & (O_CREAT | O_TRUNC)) != 0;
  requireAt(thread, folder, path, writes ? FileUse::Write : FileUse::Read,
            (flags & O_NOFOLLOW) != 0 ? LastLink::Keep : LastLink::Follow);
  std::shared_ptr<const void> ticket = takeTicket();
  if (!ticket) return -EMFILE;
  const int at = folder == nullptr ? AT_FDCWD : folder->descriptor();
  while (true) {
    const SystemResult opened =
        systemCall(thread, [&] { return ::openat(at, path.c_str(), flags | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, mode); });
    if (opened >= 0) return files_.add(std::make_shared<OpenFile>(static_cast<int>(opened), std::move(ticket)));
    if (opened != -ENXIO || !isPipe(at, path)) return opened;
    pauseBriefly(thread);  // until the pipe has a reader
  }
}

std::shared_ptr<OpenFile> OpenFiles::find(std::int32_t descriptor) const { return files_.find(descriptor); }

std::shared_ptr<OpenFile> OpenFiles::fileOf(Thread& thread, Ref fileDescriptor) const {
  auto file = fileDescriptor == nullptr ? nullptr : find(getField<std::int32_t>(thread, fileDescriptor, "fd"));
  if (!file) throwJava("java.io.IOException", "Stream Closed");
  return file;
}

void OpenFiles::moveToPool(Thread& thread, std::int32_t descriptor) {
  const std::shared_ptr<OpenFile> file = find(descriptor);
  if (!file) return;
  const SafeRegion safe(thread);
  const std::string path = file->path();
  std::optional<File> again = openAgain(*file, path);
  const std::lock_guard lock(pooledMutex_);
  if (!again || pooled_.size() >= kMostPooledFiles) return;
  pooled_.emplace(descriptor, std::make_shared<PooledFile>(std::move(*again), path));
  files_.remove(descriptor);
}

std::shared_ptr<const PooledFile> OpenFiles::findPooled(std::int32_t descriptor) const {
  const std::lock_guard lock(pooledMutex_);
  const auto found = pooled_.find(descriptor);
  return found == pooled_.end() ? nullptr : found->second;
}

std::shared_ptr<OpenFile> OpenFiles::close(std::int32_t descriptor) {
  const std::lock_guard lock(pooledMutex_);
  pooled_.erase(descriptor);
  return files_.remove(descriptor);
}

void OpenFiles::close(Thread& thread, Ref fileDescriptor) {
  const auto descriptor = getField<std::int32_t>(thread, fileDescriptor, "fd");
  setField<std::int32_t>(fileDescriptor, "fd", -1);
  if (const std::shared_ptr<OpenFile> file = close(descriptor)) file->markClosed();
}

}  // namespace classload::vm
