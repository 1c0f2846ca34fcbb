#include "heap/object_memory.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <utility>

namespace classload::vm {
namespace {

constexpr std::size_t kBlockBytes = std::size_t{32} << 10;
constexpr std::size_t kChunkBytes = std::size_t{2} << 20;
constexpr std::size_t kSpareBytesKept = std::size_t{16} << 20;
constexpr int kSpoiled = 0xDB;

std::size_t offsetInBlock(const void* address) { return reinterpret_cast<std::uintptr_t>(address) % kBlockBytes; }

std::byte* firstBlockOf(const os::Pages& chunk) {
  std::byte* start = chunk.bytes().data();
  return start + (kBlockBytes - offsetInBlock(start)) % kBlockBytes;
}

/// The first chunk whose blocks all lie above `address`.
auto chunkAbove(const std::vector<os::Pages>& chunks, const std::byte* address) {
  return std::partition_point(chunks.begin(), chunks.end(),
                              [&](const os::Pages& chunk) { return firstBlockOf(chunk) <= address; });
}

}  // namespace

/// One bit for each 8 bytes of a block.
class ObjectMemory::Bitmap {
 public:
  bool test(std::size_t offset) const { return (words_[offset / 512] & bitOf(offset)) != 0; }
  void set(std::size_t offset) { words_[offset / 512] |= bitOf(offset); }

  std::size_t count() const {
    std::size_t total = 0;
    for (const std::uint64_t word : words_) total += word == 0 ? 0 : std::popcount(word);
    return total;
  }

  /// The first offset from `offset` on whose bit is set, or the end of the block.
  std::size_t nextFrom(std::size_t offset) const {
    std::size_t index = offset / 512;
    std::uint64_t word = words_[index] & ~(bitOf(offset) - 1);
    while (word == 0 && ++index < words_.size()) word = words_[index];
    return word == 0 ? kBlockBytes : index * 512 + std::size_t{8} * std::countr_zero(word);
  }

 private:
  static std::uint64_t bitOf(std::size_t offset) { return std::uint64_t{1} << (offset / 8 % 64); }

  std::array<std::uint64_t, kBlockBytes / 512> words_{};
};

/// The head of a block; the cells follow it.
struct ObjectMemory::Block {
  std::size_t cellSize = 0;
  std::size_t end = 0;  // of the last cell; 0 while the block is not in use
  /// The gaps before this offset have been handed out since the last collection.
  std::size_t cursor = sizeof(Block);
  bool isZeroed = false;
  Bitmap marks;
  Bitmap survivors;

  static Block& of(void* cell) {
    return *reinterpret_cast<Block*>(static_cast<std::byte*>(cell) - offsetInBlock(cell));
  }
  std::byte* at(std::size_t offset) { return reinterpret_cast<std::byte*>(this) + offset; }

  FreeRun takeGap(std::size_t bytes) {
    while (cursor < end && survivors.test(cursor)) cursor += cellSize;
    if (cursor == end) return {};
    const std::size_t wanted = std::max(bytes / cellSize, std::size_t{1}) * cellSize;
    const std::size_t length = std::min({survivors.nextFrom(cursor), end, cursor + wanted}) - cursor;
    cursor += length;
    return {at(cursor - length), static_cast<std::uint32_t>(length), static_cast<std::uint32_t>(cellSize)};
  }

  bool holdsCellAt(std::size_t offset) const {
    return offset >= sizeof(Block) && offset < end && (offset - sizeof(Block)) % cellSize == 0 &&
           (offset < cursor || survivors.test(offset));
  }

  void spoilDead() {
    for (std::size_t offset = sizeof(Block); offset < cursor; offset += cellSize) {
      if (!marks.test(offset)) std::memset(at(offset), kSpoiled, cellSize);
    }
  }
};

struct ObjectMemory::LargeHeader {
  std::size_t bytes;
  bool marked;

  static LargeHeader& of(void* object) { return static_cast<LargeHeader*>(object)[-1]; }
};

ObjectMemory::~ObjectMemory() {
  for (std::byte* object : large_) std::free(&LargeHeader::of(object));
}

FreeRun ObjectMemory::takeRun(std::size_t sizeClass, std::size_t bytes) {
  std::unique_lock guard(mutex_);
  std::vector<Block*>& candidates = withGaps_[sizeClass];
  FreeRun run;
  while (!candidates.empty() && (run = candidates.back()->takeGap(bytes)).bytesLeft == 0) candidates.pop_back();
  if (candidates.empty()) {
    Block* block = takeBlock();
    if (block == nullptr) return {};
    block->cellSize = cellSizeOf(sizeClass);
    block->end = kBlockBytes - (kBlockBytes - sizeof(Block)) % block->cellSize;
    candidates.push_back(block);
    run = block->takeGap(bytes);
  }
  const bool isZeroed = candidates.back()->isZeroed;
  guard.unlock();
  used_.fetch_add(run.bytesLeft, std::memory_order_relaxed);
  if (!isZeroed) std::memset(run.next, 0, run.bytesLeft);
  return run;
}

ObjectMemory::Block* ObjectMemory::takeBlock() {
  const bool isZeroed = dirtyBlocks_.empty();
  if (isZeroed && zeroedBlocks_.empty() && !addChunk()) return nullptr;
  std::vector<std::byte*>& spare = isZeroed ? zeroedBlocks_ : dirtyBlocks_;
  auto* block = new (spare.back()) Block;
  spare.pop_back();
  block->isZeroed = isZeroed;
  return blocks_.emplace_back(block);
}

bool ObjectMemory::addChunk() {
  os::Pages chunk = os::Pages::allocate(kChunkBytes + kBlockBytes);
  if (!chunk) return false;
  std::byte* first = firstBlockOf(chunk);
  chunks_.insert(chunkAbove(chunks_, first), std::move(chunk));
  for (std::size_t offset = kChunkBytes; offset > 0; offset -= kBlockBytes) {
    zeroedBlocks_.push_back(first + offset - kBlockBytes);
  }
  return true;
}

std::byte* ObjectMemory::takeLarge(std::size_t bytes) {
  std::unique_ptr<LargeHeader, void (*)(void*)> header(
      static_cast<LargeHeader*>(std::calloc(1, sizeof(LargeHeader) + bytes)), std::free);
  if (header == nullptr) return nullptr;
  header->bytes = bytes;
  const std::lock_guard guard(mutex_);
  large_.insert(reinterpret_cast<std::byte*>(header.get() + 1));
  used_.fetch_add(bytes, std::memory_order_relaxed);
  return reinterpret_cast<std::byte*>(header.release() + 1);
}

void ObjectMemory::clearMarks() {
  for (Block* block : blocks_) block->marks = {};
  for (std::byte* object : large_) LargeHeader::of(object).marked = false;
}

bool ObjectMemory::mark(Ref object) {
  if (object->sizeInBytes() > kLargestCell) return !std::exchange(LargeHeader::of(object).marked, true);
  Bitmap& marks = Block::of(object).marks;
  if (marks.test(offsetInBlock(object))) return false;
  marks.set(offsetInBlock(object));
  return true;
}

bool ObjectMemory::isMarked(Ref object) {
  if (object->sizeInBytes() > kLargestCell) return LargeHeader::of(object).marked;
  return Block::of(object).marks.test(offsetInBlock(object));
}

Ref ObjectMemory::objectAt(std::uintptr_t address) const {
  auto* place = reinterpret_cast<std::byte*>(address);  // NOLINT(performance-no-int-to-ptr)
  const auto after = chunkAbove(chunks_, place);
  const bool inChunk =
      after != chunks_.begin() && address - reinterpret_cast<std::uintptr_t>(firstBlockOf(after[-1])) < kChunkBytes;
  if (!inChunk) return large_.contains(place) ? reinterpret_cast<Ref>(place) : nullptr;
  // A cell that was handed out but not used yet has no class.
  const bool isObject = Block::of(place).holdsCellAt(offsetInBlock(place)) && loadValue<void*>(place) != nullptr;
  return isObject ? reinterpret_cast<Ref>(place) : nullptr;
}

void ObjectMemory::sweep(bool spoil) {
  dirtyBlocks_.reserve(dirtyBlocks_.size() + blocks_.size());  // nothing may throw while blocks change lists
  used_ = 0;
  for (std::vector<Block*>& candidates : withGaps_) candidates.clear();
  std::erase_if(blocks_, [&](Block* block) {
    if (spoil) block->spoilDead();
    const std::size_t liveBytes = block->marks.count() * block->cellSize;
    if (liveBytes == 0) {
      block->end = 0;
      dirtyBlocks_.push_back(block->at(0));
      return true;
    }
    used_ += liveBytes;
    block->survivors = block->marks;
    block->cursor = sizeof(Block);
    block->isZeroed = false;
    if (liveBytes == block->end - sizeof(Block)) block->cursor = block->end;
    return false;
  });
  sweepLarge();
  for (Block* block : blocks_) {
    if (block->cursor != block->end) withGaps_[sizeClassOf(block->cellSize)].push_back(block);
  }
  returnSpareBlocks();
}

void ObjectMemory::sweepLarge() {
  std::erase_if(large_, [&](std::byte* object) {
    LargeHeader& header = LargeHeader::of(object);
    if (header.marked) {
      used_ += header.bytes;
      return false;
    }
    std::free(&header);
    return true;
  });
}

void ObjectMemory::returnSpareBlocks() {
  const std::size_t kept = std::max(kSpareBytesKept, usedBytes()) / kBlockBytes;
  if (dirtyBlocks_.size() <= kept) return;
  // A page may be larger than a block. So neighbours are returned together, and a block that shares its page with one
  // that is not returned stays dirty.
  std::sort(dirtyBlocks_.begin(), dirtyBlocks_.end());
  zeroedBlocks_.reserve(chunks_.size() * (kChunkBytes / kBlockBytes));  // nothing may throw while blocks change lists
  std::size_t stillDirty = kept;
  for (std::size_t next = kept; next < dirtyBlocks_.size();) {
    std::byte* const start = dirtyBlocks_[next];
    std::byte* end = start;
    for (; next < dirtyBlocks_.size() && dirtyBlocks_[next] == end; ++next) end += kBlockBytes;
    const std::span<std::byte> zeroed = os::discardWholePages({start, end}, pageBytes_);
    for (std::byte* block = start; block != end; block += kBlockBytes) {
      if (!zeroed.empty() && block >= zeroed.data() && block + kBlockBytes <= zeroed.data() + zeroed.size()) {
        zeroedBlocks_.push_back(block);
      } else {
        dirtyBlocks_[stillDirty++] = block;
      }
    }
  }
  dirtyBlocks_.resize(stillDirty);
}

}  // namespace classload::vm
