#include "source/store/class_store.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <mutex>
#include <utility>

#include "source/file.hpp"

namespace classload::vm {
namespace {

constexpr std::size_t kFirstBuckets = 1024;
/// A search gives up after this many files, so that a jar whose checksums collide costs no more than its sharing.
constexpr int kMostSteps = 16;

Bytes ownCopyOf(const Bytes& bytes) {
  Buffer copy(bytes.size());
  std::copy(bytes.begin(), bytes.end(), copy.span().data());
  return std::move(copy).finish();
}

}  // namespace

ClassStore& ClassStore::ofProcess() {
  struct Link {
    ClassStore store;
    Link* inherited = nullptr;  // stays reachable, so that leak checkers do not report it
  };
  static constinit Link* latest = nullptr;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)
  const std::lock_guard guard(os::processMutex());
  if (latest == nullptr || latest->store.madeIn_.isInherited()) latest = new Link{ClassStore(), latest};
  return latest->store;
}

ClassStore::ClassStore(std::size_t mostUnusedBytes) : mostUnusedBytes_(mostUnusedBytes), buckets_(kFirstBuckets) {}

ClassStore::~ClassStore() { dropUnused(); }

void ClassStore::addChecksum(FileContent& content) {
  if (content.deflated.empty()) content.crc = libdeflate_crc32(0, content.bytes.data(), content.bytes.size());
}

ClassStore::Use ClassStore::find(const FileContent& content, const ParseOptions& options, Retention retention) {
  const SharedFile::Rules rules(options);
  Use found = search(content.bytes.size(), content.crc,
                     [&](SharedFile& file) { return file.rules_ == rules && file.holds(content); });
  if (found && retention == Retention::Cached) {
    const std::lock_guard guard(lock_);
    found->mayOutliveUsers_ = true;
  }
  return found;
}

std::optional<FileContent> ClassStore::findInflated(const Bytes& deflated, std::size_t size, std::uint32_t crc) {
  FileContent known;
  const Use found = search(size, crc, [&](const SharedFile& file) {
    known = file.copies();
    return !known.bytes.empty() && !known.deflated.empty() && known.deflated == deflated;
  });
  return found ? std::optional(std::move(known)) : std::nullopt;
}

ClassStore::Use ClassStore::search(std::size_t size, std::uint32_t crc, FunctionRef<bool(SharedFile&)> accept) {
  Use candidate;
  for (int steps = 0;;) {
    SharedFile* next = nullptr;
    {
      const std::lock_guard guard(lock_);
      next = candidate ? candidate->nextInBucket_ : bucketOf(size, crc);
      for (; next != nullptr && (next->size_ != size || next->crc_ != crc) && steps < kMostSteps; ++steps) {
        next = next->nextInBucket_;
      }
      if (next == nullptr || ++steps > kMostSteps) return nullptr;
      if (next->users_++ == 0) unmarkUnused(*next);
    }
    candidate.reset(next);
    if (accept(*candidate)) return candidate;
  }
}

ClassStore::Use ClassStore::add(const ClassFile& parsed, FileContent content, const ParseOptions& options,
                                Retention retention) {
  // Another thread may have added it while this one parsed.
  if (Use earlier = find(content, options, retention)) return earlier;
  // What has been inflated is in the library's own memory.
  if (retention == Retention::WhileUsed && content.deflated.empty()) content.bytes = ownCopyOf(content.bytes);
  std::unique_ptr<SharedFile> file(new SharedFile(*this, parsed, std::move(content), SharedFile::Rules(options)));
  file->mayOutliveUsers_ = retention == Retention::Cached;
  file->users_ = 1;
  const std::lock_guard guard(lock_);
  if (statistics_.files * 2 >= buckets_.size()) rehash(buckets_.size() * 4);
  file->serial_ = ++lastSerial_;
  ++statistics_.files;
  list(*file);
  return Use(file.release());
}

void ClassStore::release(SharedFile& file) noexcept {
  std::unique_ptr<SharedFile> doomed;
  {
    const std::lock_guard guard(lock_);
    if (--file.users_ != 0) return;
    if (!file.mayOutliveUsers_) {
      unlist(file);
      doomed.reset(&file);
      return;
    }
    markUnused(file);
    if (statistics_.unusedBytes <= mostUnusedBytes_) return;
  }
  trimUnusedTo(mostUnusedBytes_);
}

void ClassStore::trimUnusedTo(std::size_t mostBytes) noexcept {
  for (;;) {
    std::unique_ptr<SharedFile> doomed;  // destroyed once the lock is free
    const std::lock_guard guard(lock_);
    if (statistics_.unusedBytes <= mostBytes) return;
    doomed.reset(oldestUnused_);
    unmarkUnused(*doomed);
    unlist(*doomed);
  }
}

ClassStore::Statistics ClassStore::statistics() const {
  const std::lock_guard guard(lock_);
  return statistics_;
}

SharedFile*& ClassStore::bucketOf(std::size_t size, std::uint32_t crc) {
  return buckets_[(crc ^ size) & (buckets_.size() - 1)];
}

void ClassStore::list(SharedFile& file) {
  SharedFile*& first = bucketOf(file.size_, file.crc_);
  if (first != nullptr) first->placeInBucket_ = &file.nextInBucket_;
  file.nextInBucket_ = std::exchange(first, &file);
  file.placeInBucket_ = &first;
}

void ClassStore::unlist(SharedFile& file) {
  *file.placeInBucket_ = file.nextInBucket_;
  if (file.nextInBucket_ != nullptr) file.nextInBucket_->placeInBucket_ = file.placeInBucket_;
  --statistics_.files;
}

void ClassStore::rehash(std::size_t bucketCount) {
  for (SharedFile* file : std::exchange(buckets_, std::vector<SharedFile*>(bucketCount))) {
    while (file != nullptr) list(*std::exchange(file, file->nextInBucket_));
  }
}

void ClassStore::markUnused(SharedFile& file) {
  file.newerUnused_ = nullptr;
  file.olderUnused_ = std::exchange(newestUnused_, &file);
  (file.olderUnused_ != nullptr ? file.olderUnused_->newerUnused_ : oldestUnused_) = &file;
  statistics_.unusedBytes += file.bytes();
}

void ClassStore::unmarkUnused(SharedFile& file) {
  (file.olderUnused_ != nullptr ? file.olderUnused_->newerUnused_ : oldestUnused_) = file.newerUnused_;
  (file.newerUnused_ != nullptr ? file.newerUnused_->olderUnused_ : newestUnused_) = file.olderUnused_;
  statistics_.unusedBytes -= file.bytes();
}

}  // namespace classload::vm
