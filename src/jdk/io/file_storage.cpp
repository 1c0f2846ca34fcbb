#include "jdk/io/file_storage.hpp"

#include "base/errors.hpp"
#include "jdk/jdk.hpp"

namespace classload::vm {
namespace {

/// For a longer read, one system call costs little, and its pages would push many others out.
constexpr std::size_t kLongestCachedRead = 4 * PageCache::kPageBytes;
constexpr std::string_view kCutShort = "the mapped file was cut short";

[[noreturn]] void throwMappingFault(std::string_view reason) {
  throwJava("java.lang.InternalError", concat("a fault occurred in an unsafe memory access operation: ", reason));
}

/// Returns the count, which is short only at the end of the file.
template <class Call, class Byte>
std::size_t transferAt(Call call, const std::weak_ptr<OpenFile>& mapped, std::int64_t position, std::span<Byte> bytes) {
  const std::shared_ptr<OpenFile> file = mapped.lock();
  std::size_t done = 0;
  while (done < bytes.size()) {
    const std::int64_t at = position + static_cast<std::int64_t>(done);
    const SystemResult count = file ? call(file->descriptor(), bytes.subspan(done), at) : -EBADF;
    if (count < 0) throwMappingFault(describeFailure(count));
    if (count == 0) break;
    done += count;
  }
  return done;
}

}  // namespace

FileStorage::FileStorage(const Thread& thread, const std::shared_ptr<OpenFile>& file, std::int64_t start, bool isCached)
    : file_(file),
      identity_(file->identity()),
      start_(start),
      cache_(Jdk::of(thread).nativeMemory().pageCache()),
      cached_(isCached ? cache_.open(thread, identity_) : nullptr) {}

void FileStorage::read(std::size_t offset, std::span<std::byte> into) const {
  if (transferAt(os::readSomeAt, file_, positionOf(offset), into) < into.size()) throwMappingFault(kCutShort);
}

void FileStorage::write(std::size_t offset, std::span<const std::byte> from) const {
  const ScopeExit noteChange([this] { cache_.noteChange(identity_); });
  if (transferAt(os::writeSomeAt, file_, positionOf(offset), from) < from.size()) throwMappingFault(kCutShort);
}

bool FileStorage::isWorthCaching(std::span<const std::byte> range) const {
  return cached_ && range.size() <= kLongestCachedRead;
}

bool FileStorage::tryReadCached(std::size_t offset, std::span<std::byte> into) const {
  return isWorthCaching(into) && cache_.tryRead(*cached_, positionOf(offset), into);
}

void FileStorage::readAndCache(Thread& thread, std::size_t offset, std::span<std::byte> into) const {
  if (!isWorthCaching(into)) return systemCall(thread, [&] { read(offset, into); });
  const auto readPage = [&](std::int64_t position, std::span<std::byte> page) {
    return transferAt(os::readSomeAt, file_, position, page);
  };
  if (!cache_.read(thread, *cached_, positionOf(offset), into, readPage)) throwMappingFault(kCutShort);
}

SystemResult FileStorage::sync() const {
  const std::shared_ptr<OpenFile> file = file_.lock();
  return file ? os::syncData(file->descriptor()) : -EBADF;
}

}  // namespace classload::vm
