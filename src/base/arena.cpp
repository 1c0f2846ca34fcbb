#include "base/arena.hpp"

#include <algorithm>
#include <mutex>

namespace classload::vm {
namespace {

// Chunks start small, as most loaders define a few classes, and double up to this size.
constexpr std::size_t kLargestChunk = std::size_t{256} << 10;

}  // namespace

Arena::~Arena() {
  for (const Cleanup* cleanup = cleanups_; cleanup != nullptr; cleanup = cleanup->next) {
    cleanup->destroy(cleanup->object);
  }
}

void* Arena::allocate(std::size_t bytes) {
  bytes = (bytes + kAlignment - 1) & ~(kAlignment - 1);
  const std::lock_guard guard(lock_);
  if (bytes > left_) {
    chunkBytes_ = std::min(chunkBytes_ * 2, kLargestChunk);
    if (bytes > chunkBytes_ / 4) return addChunk(bytes);
    next_ = addChunk(chunkBytes_);
    left_ = chunkBytes_;
  }
  left_ -= bytes;
  next_ += bytes;
  return next_ - bytes;
}

std::byte* Arena::addChunk(std::size_t bytes) {
  return chunks_.emplace_back(std::make_unique_for_overwrite<std::byte[]>(bytes)).get();
}

void Arena::destroyLater(void* object, void (*destroy)(void*)) {
  void* memory = allocate(sizeof(Cleanup));
  const std::lock_guard guard(lock_);
  cleanups_ = new (memory) Cleanup{object, destroy, cleanups_};
}

}  // namespace classload::vm
