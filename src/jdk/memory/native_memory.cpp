#include "jdk/memory/native_memory.hpp"

#include <bit>
#include <cstdlib>
#include <cstring>

#include "heap/plugin_heaps.hpp"
#include "jdk/jdk.hpp"
#include "runtime/calls.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

// Releasing stops the world, so removed blocks wait until there is this much to gain.
constexpr std::size_t kReleaseBytes = std::size_t{1} << 20;
constexpr std::size_t kBookkeepingBytes = 256;
// A free slot rests while there are fewer than this, so that an address is seldom given out twice.
constexpr std::size_t kRestingSlots = 1024;

[[noreturn]] void throwNoMemory(std::size_t bytes, std::string_view reason) {
  throwJava("java.lang.OutOfMemoryError", concat("Unable to allocate ", bytes, " bytes: ", reason));
}

}  // namespace

std::shared_ptr<NativeMemory> makeNativeMemory(World& world) { return std::make_shared<NativeMemory>(world); }

NativeMemory::~NativeMemory() {
  for (std::atomic<Page*>& place : pages_) {
    const std::unique_ptr<Page> page(place.load());
    if (page == nullptr) break;
    for (std::atomic<Entry*>& slot : *page) delete slot.load();
  }
}

std::atomic<NativeMemory::Entry*>& NativeMemory::slotOf(std::uint32_t id) {
  std::atomic<Page*>& page = pages_[id % kSlots / kPageSlots];
  if (page.load() == nullptr) page.store(new Page{});
  return (*page.load())[id % kPageSlots];
}

std::int64_t NativeMemory::add(MemoryBlock block) {
  if (block.size > kLargestBlock) throwNoMemory(block.size, "over the limit of 4 GiB for one block");
  const std::lock_guard lock(mutex_);
  std::uint32_t id = 0;
  if (freeIds_.size() < kRestingSlots && slotsUsed_ < kSlots) {
    id = slotsUsed_++;
  } else if (!freeIds_.empty()) {
    id = (freeIds_.front() + kSlots) & INT32_MAX;
    freeIds_.pop_front();
  } else {
    throwNoMemory(block.size, "too many blocks of native memory");
  }
  std::atomic<Entry*>& slot = slotOf(id);
  slot.store(new Entry{std::move(block), id});
  return std::int64_t{id} << 32;
}

std::int64_t NativeMemory::addLent(MemoryBlock block) {
  const std::lock_guard lock(mutex_);
  if (freeLentIds_.empty()) {
    if (slotsUsed_ == kSlots) throwNoMemory(block.size, "too many blocks of native memory");
    freeLentIds_.reserve(std::bit_ceil(lentSlots_ + 1));
    freeLentIds_.push_back(slotsUsed_++);
    ++lentSlots_;
  }
  const std::uint32_t id = freeLentIds_.back();
  std::atomic<Entry*>& slot = slotOf(id);
  slot.store(new Entry{std::move(block), id, true});
  freeLentIds_.pop_back();
  return std::int64_t{id} << 32;
}

std::unique_ptr<const NativeMemory::Entry> NativeMemory::withdrawLent(std::int64_t address) noexcept {
  const auto id = static_cast<std::uint32_t>(address >> 32);
  const std::lock_guard lock(mutex_);
  if (id + kSlots <= INT32_MAX) {
    freeLentIds_.push_back(id + kSlots);
  } else {
    --lentSlots_;
  }
  return std::unique_ptr<const Entry>(slotOf(id).exchange(nullptr));
}

MemoryBlock NativeMemory::makeBlock(Thread& thread, std::size_t bytes) {
  if (bytes > kLargestBlock) throwNoMemory(bytes, "over the limit of 4 GiB for one block");
  std::shared_ptr<const void> reservation = reserve(thread, bytes + kBookkeepingBytes);
  void* data = std::calloc(std::max<std::size_t>(bytes, 1), 1);
  if (data == nullptr) throwNoMemory(bytes, "the system has no more");
  const std::shared_ptr<void> owner(data, [reservation = std::move(reservation)](void* dead) { std::free(dead); });
  return {.data = static_cast<std::byte*>(data), .size = bytes, .owner = owner};
}

void NativeMemory::remove(Thread& thread, std::int64_t address) {
  {
    const std::lock_guard lock(mutex_);
    const Entry* entry = entryAt(address);
    if (entry == nullptr || offsetOf(address) != 0) {
      throwJava("java.lang.InternalError", concat("cannot free address ", address, ": no block starts there"));
    }
    if (entry->isLent) throwJava("java.lang.InternalError", "cannot free memory that the host has lent");
    removedBytes_ += entry->storage ? kReleaseBytes : entry->size + kBookkeepingBytes;
    freeIds_.push_back(entry->id);
    removed_.emplace_back(slotOf(entry->id).exchange(nullptr));
    if (removedBytes_ < kReleaseBytes) return;
  }
  releaseRemoved(thread);
}

void NativeMemory::releaseRemoved(Thread& thread) {
  std::vector<std::unique_ptr<Entry>> released;
  thread.world().get<Heap>().stopTheWorld(thread, [&] {
    const std::lock_guard lock(mutex_);
    released.swap(removed_);
    removedBytes_ = 0;
  });
  const SafeRegion safe(thread);  // this may close a mapped file
  released.clear();
}

void NativeMemory::awaitCleanUp(Mutator& mutator) {
  if (const std::lock_guard lock(mutex_); removed_.empty()) return;
  releaseRemoved(Thread::of(mutator));
}

bool NativeMemory::tryReserve(std::size_t bytes, std::size_t limit) {
  if (reserved_->fetch_add(bytes) + bytes <= limit) return true;
  reserved_->fetch_sub(bytes);
  return false;
}

std::shared_ptr<const void> NativeMemory::reserve(Thread& thread, std::size_t bytes) {
  Heap& heap = thread.world().get<Heap>();
  heap.addPressure(thread, bytes);
  PluginState* plugin = thread.owningPlugin();
  if (plugin != nullptr) heap.requireRoomOutside(thread, *plugin, bytes);
  const std::size_t limit = thread.isExemptFromLimits() ? SIZE_MAX : heap.limitBytes();
  const auto succeeds = [&] {
    if (plugin == nullptr) return tryReserve(bytes, limit);
    const std::size_t total = *reserved_;
    const std::size_t ofOthers = std::min(limit, total - std::min(total, plugin->heap.nativeBytes.load()));
    return tryReserve(bytes, ofOthers + pluginShareOf(limit - ofOthers));
  };
  if (!succeeds()) {
    // Dead buffers and streams give their memory back through cleaners, which other threads run.
    heap.collect(thread);
    const Deadline giveUp = Clock::now() + std::chrono::milliseconds(bytes > limit ? 0 : 500);
    do {
      if (Clock::now() >= giveUp) {
        throwNoMemory(bytes, concat("native memory is limited to ", limit, " bytes",
                                    plugin != nullptr ? ", of which a plug-in gets only a share" : ""));
      }
      thread.waitUntil(
          this, [] { return false; }, Clock::now() + std::chrono::milliseconds(2));
      awaitCleanUp(thread);
    } while (!succeeds());
  }
  std::weak_ptr<PluginState> holder;
  if (plugin != nullptr) {
    holder = plugin->weak_from_this();
    plugin->heap.nativeBytes += bytes;
    plugin->heapBytes += bytes;
  }
  return {reserved_.get(), [total = reserved_, holder, bytes](const void* /*unused*/) {
            total->fetch_sub(bytes);
            if (const std::shared_ptr<PluginState> state = holder.lock()) {
              state->heap.nativeBytes -= bytes;
              state->heapBytes -= bytes;
            }
          }};
}

void NativeMemory::throwFault(std::int64_t address, std::size_t bytes, const Entry* entry) {
  const std::string where = entry == nullptr ? concat("address ", address, ", which is not allocated")
                                             : concat("offset ", offsetOf(address), " of a ",
                                                      entry->isWritable ? "" : "read-only ", "block of ", entry->size);
  throwJava("java.lang.InternalError", concat("bad unsafe memory access: ", bytes, " bytes at ", where));
}

ByteWindow::ByteWindow(Ref byteArray, std::int32_t offset, std::int32_t length) {
  if (offset < 0 || length < 0 || requireNonNull(byteArray)->length() - offset < length) {
    throwJava("java.lang.IndexOutOfBoundsException");
  }
  bytes_ = byteArray->elements<std::byte>().subspan(offset, length);
}

ByteWindow::ByteWindow(Thread& thread, std::int64_t address, std::int64_t length, Use use) : thread_(&thread) {
  if (length == 0) return;
  const auto size = static_cast<std::size_t>(length);
  const NativeMemory::Entry& block = Jdk::of(thread).nativeMemory().find(address, size, use);
  offset_ = NativeMemory::offsetOf(address);
  if (block.data != nullptr) {
    owner_ = block.owner;
    if (block.isLent) lentUse_.emplace();
    bytes_ = {block.data + offset_, size};
    return;
  }
  storage_ = {thread, block.storage};
  owner_ = Jdk::of(thread).nativeMemory().reserve(thread, size);
  copy_.resize(size);
  bytes_ = copy_;
  if (use == Use::Read) systemCall(thread, [&] { storage_->read(offset_, bytes_); });
}

void ByteWindow::commit(std::size_t count) const {
  if (storage_) systemCall(*thread_, [&] { storage_->write(offset_, bytes_.first(count)); });
}

bool readFromStorage(Thread& thread, std::int64_t address, std::span<std::byte> into) {
  const MemoryBlock& block = Jdk::of(thread).nativeMemory().find(address, into.size(), Use::Read);
  if (block.storage == nullptr) return false;
  const std::size_t offset = NativeMemory::offsetOf(address);
  if (!block.storage->tryReadCached(offset, into)) InUse(thread, block.storage)->readAndCache(thread, offset, into);
  return true;
}

std::string nativeString(Thread& thread, std::int64_t address) {
  const std::size_t rest =
      Jdk::of(thread).nativeMemory().find(address, 1, Use::Read).size - NativeMemory::offsetOf(address);
  const ByteWindow window(thread, address, static_cast<std::int64_t>(rest), Use::Read);
  return {window.as<char>(), strnlen(window.as<char>(), rest)};
}

}  // namespace classload::vm
