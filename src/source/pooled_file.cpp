#include "source/pooled_file.hpp"

#include <classload/errors.hpp>

#include <algorithm>
#include <mutex>
#include <system_error>

#include "base/text.hpp"
#include "os/fork.hpp"

namespace classload::vm {
namespace {

constexpr std::size_t kSmallestPool = 4;

std::size_t poolCapacity(int newestDescriptor) {
  const std::uint64_t limit = os::openFileLimit();
  // The system gives out the lowest free number, so a high one means that the process is running short.
  const bool isShort = static_cast<std::uint64_t>(newestDescriptor) >= limit / 4 * 3;
  return isShort ? kSmallestPool : std::max<std::size_t>(kSmallestPool, limit / 8);
}

}  // namespace

/// os::processMutex() guards it.
struct PooledFile::Pool {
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
  if (const std::lock_guard lock(os::processMutex()); file_) pool().files.erase(placeInPool_);
}

PooledFile::ReadResult PooledFile::readAt(std::uint64_t offset, std::span<std::uint8_t> buffer) const {
  const SharedFile file = borrow();
  if (!file) return {readMapping(offset, buffer), false};
  const std::int64_t count = file->readAt(offset, buffer);
  if (count < 0)
    throw SourceError(concat("cannot read ", path_, ": ", std::generic_category().message(static_cast<int>(-count))));
  return {static_cast<std::size_t>(count), file->stillHas(stamp_)};
}

PooledFile::SharedFile PooledFile::borrow() const {
  std::unique_lock lock(os::processMutex());
  if (file_) {
    pool().files.splice(pool().files.begin(), pool().files, placeInPool_);
    return file_;
  }
  const bool isMapped = mapping_.has_value();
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
  const std::lock_guard lock(os::processMutex());
  if (file_) return file_;  // another thread was first
  placeInPool_ = pool().files.insert(pool().files.begin(), this);
  file_ = std::move(opened);
  while (pool().files.size() > capacity) pool().files.back()->leavePool();
  return file_;
}

void PooledFile::leavePool() const {
  try {
    if (!mapping_) mapping_.emplace(file_->descriptor(), size());
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): it stays readable while its path leads to it
  }
  pool().files.erase(placeInPool_);
  file_.reset();
}

std::size_t PooledFile::readMapping(std::uint64_t offset, std::span<std::uint8_t> buffer) const {
  if (offset >= size()) return 0;
  const os::MappedFile* mapping = [&] {
    const std::lock_guard lock(os::processMutex());
    return mapping_ ? &*mapping_ : nullptr;
  }();
  const std::int64_t count = mapping != nullptr ? mapping->copy(offset, buffer) : -1;
  if (count >= 0) return static_cast<std::size_t>(count);
  throw SourceError(concat("cannot read ", path_, ": the file has changed since it was opened"));
}

}  // namespace classload::vm
