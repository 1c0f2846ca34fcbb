#include "base/arena.hpp"

#include <algorithm>
#include <cstdlib>
#include <mutex>

#include "os/pages.hpp"

namespace classload::vm {
namespace {

// Chunks start small, as most loaders define a few classes, and double up to this size.
constexpr std::size_t kLargestChunk = std::size_t{256} << 10;
// A large arena goes on in huge pages, which spares a fault for every page and many misses of the TLB.
constexpr std::size_t kHugePage = std::size_t{2} << 20;

}  // namespace

Arena::~Arena() {
  for (const Cleanup* cleanup = cleanups_; cleanup != nullptr; cleanup = cleanup->next) {
    cleanup->destroy(cleanup->object);
  }
  for (void* chunk : chunks_) std::free(chunk);
}

std::size_t Arena::usedBytes() {
  const std::lock_guard guard(lock_);
  return totalBytes_.load(std::memory_order_relaxed) - left_;
}

bool Arena::usesHugePages() const { return totalBytes_.load(std::memory_order_relaxed) >= kHugePage; }

void* Arena::allocate(std::size_t bytes) {
  bytes = (bytes + kAlignment - 1) & ~(kAlignment - 1);
  const std::lock_guard guard(lock_);
  if (bytes > left_) {
    chunkBytes_ = usesHugePages() ? kHugePage : std::min(chunkBytes_ * 2, kLargestChunk);
    if (bytes > chunkBytes_ / 4) return addChunk(bytes);
    next_ = addChunk(chunkBytes_);
    left_ = chunkBytes_;
  }
  left_ -= bytes;
  next_ += bytes;
  return next_ - bytes;
}

std::byte* Arena::addChunk(std::size_t bytes) {
  void*& chunk = chunks_.emplace_back();
  chunk = bytes == kHugePage ? std::aligned_alloc(kHugePage, bytes) : std::malloc(bytes);
  if (chunk == nullptr) throw std::bad_alloc();
  if (bytes == kHugePage) os::preferHugePages({static_cast<std::byte*>(chunk), bytes});
  totalBytes_.fetch_add(bytes, std::memory_order_relaxed);
  return static_cast<std::byte*>(chunk);
}

void Arena::destroyLater(void* object, void (*destroy)(void*)) {
  void* memory = nullptr;
  try {
    memory = allocate(sizeof(Cleanup));
  } catch (...) {
    destroy(object);
    throw;
  }
  const std::lock_guard guard(lock_);
  cleanups_ = new (memory) Cleanup{object, destroy, cleanups_};
}

}  // namespace classload::vm
