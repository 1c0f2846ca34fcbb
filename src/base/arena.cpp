#include "base/arena.hpp"

#include <algorithm>
#include <cstdlib>
#include <mutex>

#include "base/memory_pool.hpp"
#include "os/huge_pages.hpp"
#include "os/pages.hpp"

namespace classload::vm {
namespace {

// Chunks start small, as most loaders define a few classes, and double up to this size.
constexpr std::size_t kLargestChunk = std::size_t{64} << 10;
// A large arena goes on in huge pages, which spares a fault for every page and many misses of the TLB.
constexpr std::size_t kHugePage = os::kHugePageBytes;
// A chunk starts with its size.
constexpr std::size_t kChunkHeader = sizeof(std::size_t);

void* allocateChunk(std::size_t bytes) {
  void* chunk = bytes == kHugePage ? std::aligned_alloc(kHugePage, bytes) : allocatePooled(bytes);
  if (chunk == nullptr) throw std::bad_alloc();
  if (bytes == kHugePage) os::preferHugePages({static_cast<std::byte*>(chunk), bytes});
  return new (chunk) std::size_t(bytes);
}

void freeChunk(void* chunk) {
  const std::size_t bytes = *static_cast<std::size_t*>(chunk);
  if (bytes == kHugePage) {
    std::free(chunk);
  } else {
    freePooled(chunk, bytes);
  }
}

}  // namespace

Arena::~Arena() {
  for (const Cleanup* cleanup = cleanups_; cleanup != nullptr; cleanup = cleanup->next) {
    cleanup->destroy(cleanup->object);
  }
  for (void* chunk : chunks_) {
    if (chunk != nullptr) freeChunk(chunk);
  }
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
    next_ = addChunk(chunkBytes_ - kChunkHeader);
    left_ = chunkBytes_ - kChunkHeader;
  }
  left_ -= bytes;
  next_ += bytes;
  return next_ - bytes;
}

std::byte* Arena::addChunk(std::size_t bytes) {
  void*& chunk = chunks_.emplace_back();
  chunk = allocateChunk(kChunkHeader + bytes);
  totalBytes_.fetch_add(bytes, std::memory_order_relaxed);
  return static_cast<std::byte*>(chunk) + kChunkHeader;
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
