#include "model/kept_file.hpp"

#include <mutex>
#include <utility>
#include <vector>

#include "classfile/constant_pool.hpp"
#include "source/jar/inflater.hpp"

namespace classload::vm {
namespace {

/// A ClassFile that owns its bytes and the entries of its pool.
struct InflatedFile : ClassFile {
  InflatedFile(const ClassOutline& outline, Bytes content, std::vector<PoolEntry> located)
      : ClassFile{outline, std::move(content), {}}, entries(std::move(located)) {
    pool = ConstantPool(bytes.data(), entries);
  }

  std::vector<PoolEntry> entries;
};

/// These bytes have been inflated and parsed before, so nothing can be wrong with them.
std::shared_ptr<const ClassFile> inflateAgain(const ClassOutline& outline, const Bytes& deflated, std::size_t size) {
  constexpr std::size_t kMagicAndVersion = 8;
  Bytes bytes = Inflater().inflate(deflated.span(), size).value();
  Cursor in(bytes.span());
  in.take(kMagicAndVersion);
  std::vector<PoolEntry> entries(in.u2());
  locateConstants(in, entries);
  return std::make_shared<InflatedFile>(outline, std::move(bytes), std::move(entries));
}

}  // namespace

void KeptFile::keep(const ClassFile& parsed, Bytes deflated, bool staysInPlace, Arena& arena) {
  arena_ = &arena;
  static_cast<ClassOutline&>(file_) = parsed.copyInto(arena);
  if (deflated.empty() || deflated.size() >= parsed.bytes.size()) return settle(parsed, staysInPlace);
  const std::span<const PoolEntry> entries = parsed.pool.entries();
  inflated_ = std::make_shared<InflatedFile>(file_, parsed.bytes, std::vector(entries.begin(), entries.end()));
  deflated_ = std::move(deflated);
  size_ = static_cast<std::uint32_t>(parsed.bytes.size());
}

void KeptFile::settle(const ClassFile& whole, bool staysInPlace) const {
  // Copying frees the buffer for the next class to reuse. That costs less than the page faults of a new buffer.
  const bool copies = !staysInPlace && arena_->usesHugePages();
  file_.bytes = copies ? Bytes(nullptr, arena_->copy(whole.bytes.span())) : whole.bytes;
  file_.pool = ConstantPool(file_.bytes.data(), arena_->copy(whole.pool.entries()));
  isWhole_.store(true, std::memory_order_release);
}

std::shared_ptr<const ClassFile> KeptFile::borrow() const {
  std::unique_lock lock(lock_);
  if (isWhole_.load(std::memory_order_relaxed)) return {std::shared_ptr<void>(), &file_};
  if (inflated_) return inflated_;
  const Bytes deflated = deflated_;
  lock.unlock();
  std::shared_ptr<const ClassFile> inflated = inflateAgain(file_, deflated, size_);
  lock.lock();
  if (!isWhole_.load(std::memory_order_relaxed)) inflated_ = inflated;
  return inflated;
}

void KeptFile::makeWhole() const {
  const std::shared_ptr<const ClassFile> borrowed = borrow();
  const std::lock_guard guard(lock_);
  if (!isWhole_.load(std::memory_order_relaxed)) keepOnly(*borrowed);
}

void KeptFile::keepOnly(const ClassFile& whole) const {
  settle(whole, false);
  inflated_.reset();
  deflated_ = {};
}

void KeptFile::dropDeflated() {
  const std::lock_guard guard(lock_);
  if (inflated_) keepOnly(*inflated_);
}

void KeptFile::putAway() {
  const std::lock_guard guard(lock_);
  if (!inflated_) return;
  inflated_.reset();
  if (!std::exchange(wasEverPutAway_, true) && arena_->usesHugePages()) {
    deflated_ = Bytes(nullptr, arena_->copy(deflated_.span()));
  }
}

}  // namespace classload::vm
