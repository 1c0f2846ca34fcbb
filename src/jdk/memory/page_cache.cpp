#include "jdk/memory/page_cache.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <unordered_set>

#include "jdk/jdk.hpp"
#include "jdk/memory/native_memory.hpp"
#include "os/coarse_clock.hpp"

namespace classload::vm {
namespace {

/// The cache takes a quarter of the heap's limit, within these bounds.
constexpr std::size_t kFewestPages = 256;
constexpr std::size_t kMostPages = 16384;
/// Freeing stops the world, so pages that were replaced wait until there are this many.
constexpr std::size_t kMostRetiredPages = 512;

/// Calls `copy(index, start, part)` for each page that the range touches, for as long as it answers true.
template <class Copy>
bool forEachPage(std::int64_t position, std::span<std::byte> into, const Copy& copy) {
  for (auto at = static_cast<std::uint64_t>(position); !into.empty();) {
    const std::size_t start = at % PageCache::kPageBytes;
    const std::span<std::byte> part = into.first(std::min(into.size(), PageCache::kPageBytes - start));
    if (!copy(at / PageCache::kPageBytes, start, part)) return false;
    at += part.size();
    into = into.subspan(part.size());
  }
  return true;
}

}  // namespace

struct PageCache::Page {
  bool copyTo(std::size_t start, std::span<std::byte> part) const {
    if (start + part.size() > length) return false;
    std::memcpy(part.data(), &bytes[start], part.size());
    return true;
  }

  std::uint64_t file = 0;
  std::uint64_t index = 0;
  std::size_t length = 0;
  // Both are from just before the bytes were last seen in the file.
  std::atomic<std::uint64_t> version{0};
  std::atomic<std::chrono::nanoseconds> readAt{};
  std::array<std::byte, kPageBytes> bytes;
};

PageCache::PageCache() = default;

PageCache::~PageCache() {
  for (const Slot& slot : slots_) delete slot.load();
}

std::shared_ptr<const PageCache::File> PageCache::open(const Thread& thread, os::FileIdentity identity) {
  const std::lock_guard lock(mutex_);
  if (slots_.empty()) {
    const std::size_t share = thread.world().get<Heap>().limitBytes() / 4 / kPageBytes;
    slots_ = std::vector<Slot>(std::bit_floor(std::clamp(share, kFewestPages, kMostPages)));
  }
  std::weak_ptr<File>& known = files_[identity];
  std::shared_ptr<File> file = known.lock();
  if (!file) known = file = std::shared_ptr<File>(new File{++filesOpened_});
  ++file->version;
  hasFiles_ = true;
  return file;
}

void PageCache::noteChange(os::FileIdentity identity) {
  if (!hasFiles_) return;
  const std::lock_guard lock(mutex_);
  const auto found = files_.find(identity);
  if (const std::shared_ptr<File> file = found != files_.end() ? found->second.lock() : nullptr) ++file->version;
}

// The pages of one file lie side by side, so they seldom push each other out. Two places keep other clashes rare.
std::array<PageCache::Slot*, 2> PageCache::slotsFor(const File& file, std::uint64_t index) const {
  const std::size_t mask = slots_.size() - 1;
  const std::uint64_t spread = (file.number + (index & ~mask)) * 0x9E3779B97F4A7C15;
  return {&slots_[((spread >> 48U) + index) & mask], &slots_[((spread >> 24U) - index) & mask]};
}

PageCache::Page* PageCache::find(const File& file, std::uint64_t index) const {
  for (const Slot* slot : slotsFor(file, index)) {
    Page* page = slot->load(std::memory_order_acquire);
    if (page != nullptr && page->index == index && page->file == file.number) return page;
  }
  return nullptr;
}

bool PageCache::tryRead(const File& file, std::int64_t position, std::span<std::byte> into) const {
  return forEachPage(position, into, [&](std::uint64_t index, std::size_t start, std::span<std::byte> part) {
    const Page* page = find(file, index);
    return page != nullptr && page->version == file.version && os::coarseTime() - page->readAt.load() < kLifetime &&
           page->copyTo(start, part);
  });
}

bool PageCache::read(Thread& thread, const File& file, std::int64_t position, std::span<std::byte> into,
                     Reader reader) {
  return forEachPage(position, into, [&](std::uint64_t index, std::size_t start, std::span<std::byte> part) {
    std::unique_ptr<Page> page(new Page);  // its bytes need no zeroing
    page->file = file.number;
    page->index = index;
    page->version = file.version.load();
    page->readAt = os::coarseTime();
    page->length = systemCall(thread, reader, static_cast<std::int64_t>(index * kPageBytes), std::span(page->bytes));
    const bool isWhole = page->copyTo(start, part);
    keep(thread, file, std::move(page));
    return isWhole;
  });
}

void PageCache::keep(Thread& thread, const File& file, std::unique_ptr<Page> page) {
  {
    const std::lock_guard lock(mutex_);
    Page* old = find(file, page->index);
    if (old != nullptr && old->length == page->length &&
        std::memcmp(old->bytes.data(), page->bytes.data(), page->length) == 0) {
      old->version = page->version.load();
      old->readAt = page->readAt.load();
      return;
    }
    const std::array<Slot*, 2> slots = slotsFor(file, page->index);
    // With no old copy, this finds a free slot.
    const auto* holdingOld = std::ranges::find_if(slots, [&](const Slot* slot) { return slot->load() == old; });
    Slot& slot = holdingOld != slots.end() ? **holdingOld : *slots[++evictions_ % slots.size()];
    if (slot.load() != nullptr) retired_.emplace_back().reset(slot.load());
    slot.store(page.release());
    if (retired_.size() < kMostRetiredPages) return;
  }
  freeRetired(thread);
}

void PageCache::dropUnmapped(Thread& thread) {
  {
    const std::lock_guard lock(mutex_);
    if (std::erase_if(files_, [](const auto& entry) { return entry.second.expired(); }) == 0) return;
    hasFiles_ = !files_.empty();
    std::unordered_set<std::uint64_t> mapped;
    for (const auto& [identity, known] : files_) {
      if (const std::shared_ptr<File> file = known.lock()) mapped.insert(file->number);
    }
    // No thread can be looking for these, but one may be passing by on its way to another page.
    for (Slot& slot : slots_) {
      if (const Page* page = slot.load(); page == nullptr || mapped.contains(page->file)) continue;
      retired_.emplace_back().reset(slot.exchange(nullptr));
    }
    if (retired_.empty()) return;
  }
  freeRetired(thread);
}

void PageCache::freeRetired(Thread& thread) {
  std::vector<std::unique_ptr<Page>> freed;
  thread.world().get<Heap>().stopTheWorld(thread, [&] {
    const std::lock_guard lock(mutex_);
    freed.swap(retired_);
  });
}

void noteFileChanged(const Thread& thread, os::FileIdentity identity) {
  Jdk::of(thread).nativeMemory().pageCache().noteChange(identity);
}

}  // namespace classload::vm
