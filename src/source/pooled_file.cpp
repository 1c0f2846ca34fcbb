#include "source/pooled_file.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <unistd.h>

#include <classload/errors.hpp>

#include <algorithm>
#include <cerrno>
#include <mutex>
#include <system_error>

#include "base/text.hpp"

namespace classload::vm {
namespace {

constexpr std::size_t kSmallestPool = 4;

std::size_t poolCapacity(int newestDescriptor) {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  // The system gives out the lowest free number, so a high one means that the process is running short.
  const bool isShort = static_cast<rlim_t>(newestDescriptor) >= limit.rlim_cur / 4 * 3;
  return isShort ? kSmallestPool : std::max<std::size_t>(kSmallestPool, limit.rlim_cur / 8);
}

}  // namespace

struct PooledFile::Pool {
  std::mutex mutex;
  std::list<const PooledFile*> files;  ///< those with a descriptor, the most recently read first
};

PooledFile::Pool& PooledFile::pool() {
  // Never destroyed, since a host's static Runtime may close its jars after our statics are gone.
  static Pool& shared = *new Pool;
  return shared;
}

PooledFile::PooledFile(File file, std::string path) : path_(std::move(path)), stamp_(file.stamp()) {
  enterPool(std::move(file));
}

PooledFile::~PooledFile() {
  if (const std::lock_guard lock(pool().mutex); file_) pool().files.erase(placeInPool_);
  if (mapping_ != nullptr) ::munmap(mapping_, size());
}

PooledFile::ReadResult PooledFile::readAt(std::uint64_t offset, std::span<std::uint8_t> buffer) const {
  const SharedFile file = borrow();
  if (!file) return {readMapping(offset, buffer), false};
  const std::int64_t count = file->readAt(offset, buffer);
  if (count < 0) throw SourceError(concat("cannot read ", path_, ": ", std::generic_category().message(errno)));
  return {static_cast<std::size_t>(count), stampOf(file->descriptor()) == stamp_};
}

PooledFile::SharedFile PooledFile::borrow() const {
  std::unique_lock lock(pool().mutex);
  if (file_) {
    pool().files.splice(pool().files.begin(), pool().files, placeInPool_);
    return file_;
  }
  const bool isMapped = mapping_ != nullptr;
  lock.unlock();

  try {
    std::optional<File> file = File::open(path_);
    // Unless a mapping has kept the old file, a new one may have been given its inode.
    const bool isSame = file && (isMapped ? file->stamp().isSameFileAs(stamp_) : file->stamp() == stamp_);
    return isSame ? enterPool(std::move(*file)) : nullptr;
  } catch (const SourceError& error) {
    // As a plain SourceError, so that no class path takes the file for one to skip.
    if (!isMapped) throw SourceError(error.what());
    return nullptr;
  }
}

PooledFile::SharedFile PooledFile::enterPool(File file) const {
  const std::size_t capacity = poolCapacity(file.descriptor());
  auto opened = std::make_shared<const File>(std::move(file));
  const std::lock_guard lock(pool().mutex);
  if (file_) return file_;  // another thread was first
  placeInPool_ = pool().files.insert(pool().files.begin(), this);
  file_ = std::move(opened);
  while (pool().files.size() > capacity) pool().files.back()->leavePool();
  return file_;
}

void PooledFile::leavePool() const {
  if (mapping_ == nullptr) {
    void* mapping = ::mmap(nullptr, size(), PROT_READ, MAP_SHARED, file_->descriptor(), 0);
    if (mapping != MAP_FAILED) mapping_ = mapping;
  }
  pool().files.erase(placeInPool_);
  file_.reset();
}

std::size_t PooledFile::readMapping(std::uint64_t offset, std::span<std::uint8_t> buffer) const {
  if (offset >= size()) return 0;
  auto* const mapping = [&] {
    const std::lock_guard lock(pool().mutex);
    return static_cast<std::uint8_t*>(mapping_);
  }();
  if (mapping != nullptr) {
    // The kernel makes the copy: our own would raise SIGBUS if the file has been cut short.
    const iovec from{mapping + offset, std::min<std::uint64_t>(buffer.size(), size() - offset)};
    const iovec to{buffer.data(), from.iov_len};
    const ssize_t count = ::process_vm_readv(::getpid(), &to, 1, &from, 1, 0);
    if (count >= 0) return static_cast<std::size_t>(count);
  }
  throw SourceError(concat("cannot read ", path_, ": the file has changed since it was opened"));
}

}  // namespace classload::vm
