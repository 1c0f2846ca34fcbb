#include "heap/object_memory.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <utility>

#include "os/huge_pages.hpp"

namespace classload::vm {
namespace {

constexpr std::size_t kBlockBytes = std::size_t{32} << 10;
constexpr std::size_t kChunkBytes = os::kHugePageBytes;
constexpr std::size_t kSpareBytesKept = std::size_t{16} << 20;
/// Blocks of equal cells are quicker to fill and to sweep, so gaps of this much in all are left to their own sizes.
constexpr std::size_t kGapBytesTolerated = std::size_t{4} << 20;
/// A block with fewer free bytes than this for each survivor is *crowded*: finding its gaps costs more than they give.
constexpr std::size_t kRoomPerSurvivor = 256;
constexpr int kSpoiled = 0xDB;

std::size_t offsetInBlock(const void* address) { return reinterpret_cast<std::uintptr_t>(address) % kBlockBytes; }

std::byte* firstBlockOf(const os::Pages& chunk) {
  std::byte* start = chunk.bytes().data();
  return start + (kBlockBytes - offsetInBlock(start)) % kBlockBytes;
}

/// Empty unless the system aligns a mapping of this size by itself, as Linux does since 6.7.
os::Pages hugeChunk() {
  os::Pages chunk = os::Pages::allocate(kChunkBytes);
  if (!chunk || reinterpret_cast<std::uintptr_t>(chunk.bytes().data()) % kChunkBytes != 0) return {};
  os::preferHugePages(chunk.bytes());
  return chunk;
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
  void reset(std::size_t offset) { words_[offset / 512] &= ~bitOf(offset); }

  /// It adds neighbouring bits itself, since std::popcount is a call unless the build may assume a newer processor.
  std::size_t count() const {
    std::size_t total = 0;
    for (std::uint64_t word : words_) {
      if (word == 0) continue;
      word -= word >> 1U & 0x5555555555555555U;
      word = (word & 0x3333333333333333U) + (word >> 2U & 0x3333333333333333U);
      total += ((word + (word >> 4U)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U >> 56U;
    }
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
  /// One for each 16 bytes, which is the size of the smallest object.
  using Labels = std::array<std::uint16_t, kBlockBytes / kHeaderBytes>;

  std::size_t cellSize = 0;  // 0 in a mixed block
  std::size_t end = 0;       // of the last cell; 0 while the block is not in use
  /// The gaps before this offset have been handed out since the last collection.
  std::size_t cursor = sizeof(Block);
  bool isZeroed = false;
  /// As the last collection has left it.
  std::uint32_t freeBytes = 0;
  /// Null while all are 0.
  std::unique_ptr<Labels> labels;
  Bitmap marks;
  /// In a mixed block, the cells that have been handed out since are here too.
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

  /// Visits the ranges between the objects in `starts`.
  template <class Visit>
  void forEachGap(const Bitmap& starts, Visit visit) {
    for (std::size_t offset = sizeof(Block); offset < kBlockBytes;) {
      const std::size_t next = starts.nextFrom(offset);
      if (next != offset) visit(at(offset), next - offset);
      if (next == kBlockBytes) break;
      offset = next + (cellSize != 0 ? cellSize : footprintOf(reinterpret_cast<Ref>(at(next))));
    }
  }

  std::size_t markedBytes() {
    if (cellSize != 0) return marks.count() * cellSize;
    std::size_t bytes = kBlockBytes - sizeof(Block);
    forEachGap(marks, [&](std::byte* /*start*/, std::size_t length) { bytes -= length; });
    return bytes;
  }

  bool holdsCellAt(std::size_t offset) const {
    if (offset < sizeof(Block) || offset >= end) return false;
    if (cellSize == 0) return offset % 8 == 0 && survivors.test(offset);
    return (offset - sizeof(Block)) % cellSize == 0 && (offset < cursor || survivors.test(offset));
  }

  void spoilDead() {
    forEachGap(marks, [](std::byte* start, std::size_t length) { std::memset(start, kSpoiled, length); });
  }
};

/// It lies at the start of the free range that it describes.
struct ObjectMemory::Gap {
  Gap* next;
  std::size_t bytes;
};

struct ObjectMemory::LargeHeader {
  std::size_t bytes;
  bool marked;
  std::uint16_t label;
  /// Puts the elements of an array at a multiple of 16, where memcpy is quicker.
  std::array<std::byte, 12> padding;

  static LargeHeader& of(void* object) { return static_cast<LargeHeader*>(object)[-1]; }
};

ObjectMemory::~ObjectMemory() {
  static_assert((sizeof(LargeHeader) + kArrayDataOffset) % 16 == 0);
  dropLabels();
  for (std::byte* object : large_) std::free(&LargeHeader::of(object));
}

FreeRun ObjectMemory::takeRun(std::size_t sizeClass, std::size_t bytes) {
  std::unique_lock guard(mutex_);
  std::vector<Block*>& candidates = withGaps_[sizeClass];
  FreeRun run;
  while (!candidates.empty() && (run = candidates.back()->takeGap(bytes)).bytesLeft == 0) candidates.pop_back();
  if (candidates.empty()) run = takeMixedRun(sizeClass, bytes);
  if (run.bytesLeft == 0) {
    Block* block = takeBlock();
    if (block == nullptr) return {};
    block->cellSize = cellSizeOf(sizeClass);
    block->end = kBlockBytes - (kBlockBytes - sizeof(Block)) % block->cellSize;
    candidates.push_back(block);
    gapBytes_ += block->end - sizeof(Block);
    run = block->takeGap(bytes);
  }
  if (!candidates.empty()) gapBytes_ -= run.bytesLeft;
  const bool isZeroed = !candidates.empty() && candidates.back()->isZeroed;
  countAsUsed(run.bytesLeft);
  guard.unlock();
  if (!isZeroed) std::memset(run.next, 0, run.bytesLeft);
  return run;
}

FreeRun ObjectMemory::takeMixedRun(std::size_t sizeClass, std::size_t bytes) {
  while (classesWithGaps_ >> sizeClass == 0) {
    Block* block = dirtyBlocks_.empty() ? takeBlockToMix() : nullptr;
    if (block == nullptr) return {};
    block->forEachGap(block->survivors, [&](std::byte* start, std::size_t length) { addGap(start, length); });
    block->cellSize = 0;
    block->end = kBlockBytes;
  }
  const std::size_t fitting = sizeClass + std::countr_zero(classesWithGaps_ >> sizeClass);
  const Gap gap = *gaps_[fitting];
  auto* start = reinterpret_cast<std::byte*>(std::exchange(gaps_[fitting], gap.next));
  if (gap.next == nullptr) classesWithGaps_ &= ~(std::uint64_t{1} << fitting);

  const std::size_t cellSize = cellSizeOf(sizeClass);
  const std::size_t length = std::max(std::min(bytes, gap.bytes) / cellSize, std::size_t{1}) * cellSize;
  addGap(start + length, gap.bytes - length);
  Bitmap& cells = Block::of(start).survivors;
  for (std::size_t offset = 0; offset < length; offset += cellSize) cells.set(offsetInBlock(start) + offset);
  return {start, static_cast<std::uint32_t>(length), static_cast<std::uint32_t>(cellSize)};
}

/// A block whose gaps have not been touched since the last collection, or null.
ObjectMemory::Block* ObjectMemory::takeBlockToMix() {
  for (std::vector<Block*>& candidates : withGaps_) {
    // Only the last block of a list can have been touched.
    const std::size_t touched = !candidates.empty() && candidates.back()->cursor != sizeof(Block) ? 1 : 0;
    if (candidates.size() > touched) {
      const auto place = candidates.end() - static_cast<std::ptrdiff_t>(touched) - 1;
      Block* block = *place;
      candidates.erase(place);
      if (block->cellSize != 0) gapBytes_ -= block->freeBytes;
      return block;
    }
    if (gapBytes_ <= std::max(kGapBytesTolerated, usedBytes() / 8)) break;
  }
  return nullptr;
}

void ObjectMemory::addGap(std::byte* start, std::size_t bytes) {
  if (bytes < sizeof(Gap)) return;
  std::size_t fitting = sizeClassOf(std::min(bytes, kLargestCell));
  if (cellSizeOf(fitting) > bytes) --fitting;
  gaps_[fitting] = new (start) Gap{gaps_[fitting], bytes};
  classesWithGaps_ |= std::uint64_t{1} << fitting;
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
  // A small heap touches little of its one chunk, so only further chunks are worth a huge page.
  os::Pages chunk = chunks_.empty() ? os::Pages() : hugeChunk();
  if (!chunk) chunk = os::Pages::allocate(kChunkBytes + kBlockBytes);
  if (!chunk) return false;
  std::byte* first = firstBlockOf(chunk);
  chunks_.insert(chunkAbove(chunks_, first), std::move(chunk));
  for (std::size_t offset = kChunkBytes; offset > 0; offset -= kBlockBytes) {
    zeroedBlocks_.push_back(first + offset - kBlockBytes);
  }
  return true;
}

std::byte* ObjectMemory::takeLarge(std::size_t bytes) {
  const std::size_t total = sizeof(LargeHeader) + bytes;
  std::unique_lock guard(mutex_);
  void* spare = spareLarge_.take(total);
  guard.unlock();
  std::unique_ptr<LargeHeader, void (*)(void*)> header(
      static_cast<LargeHeader*>(spare != nullptr ? std::memset(spare, 0, total) : std::calloc(1, total)), std::free);
  if (header == nullptr) return nullptr;
  header->bytes = bytes;
  guard.lock();
  large_.insert(reinterpret_cast<std::byte*>(header.get() + 1));
  countAsUsed(bytes);
  return reinterpret_cast<std::byte*>(header.release() + 1);
}

void ObjectMemory::clearMarks() {
  markingSince_ = std::chrono::steady_clock::now();
  for (Block* block : blocks_) block->marks = {};
  for (std::byte* object : large_) LargeHeader::of(object) = {LargeHeader::of(object).bytes, false, 0};
  dropLabels();
}

// A large object has no block, and then the address of the mark means nothing. A prefetch never faults.
void ObjectMemory::prefetch(Ref object) {
  // An object's first fields may lie in the cache line after its header's.
  constexpr std::size_t kFirstFields = 32;
  constexpr std::size_t kMarksInBlock = sizeof(Block) - sizeof(Block::survivors) - sizeof(Block::marks);
  const auto address = reinterpret_cast<std::uintptr_t>(object);
  const std::size_t offset = offsetInBlock(object);
  // NOLINTBEGIN(performance-no-int-to-ptr)
  __builtin_prefetch(object);
  __builtin_prefetch(reinterpret_cast<void*>(address + kFirstFields));
  __builtin_prefetch(reinterpret_cast<void*>(address - offset + kMarksInBlock + offset / 64));
  // NOLINTEND(performance-no-int-to-ptr)
}

bool ObjectMemory::mark(Ref object) {
  if (object->sizeInBytes() > kLargestCell) [[unlikely]]
    return !std::exchange(LargeHeader::of(object).marked, true);
  Bitmap& marks = Block::of(object).marks;
  if (marks.test(offsetInBlock(object))) return false;
  marks.set(offsetInBlock(object));
  return true;
}

bool ObjectMemory::isMarked(Ref object) {
  if (object->sizeInBytes() > kLargestCell) return LargeHeader::of(object).marked;
  return Block::of(object).marks.test(offsetInBlock(object));
}

void ObjectMemory::unmark(Ref object) {
  if (object->sizeInBytes() > kLargestCell) {
    LargeHeader::of(object).marked = false;
  } else {
    Block::of(object).marks.reset(offsetInBlock(object));
  }
}

std::uint16_t ObjectMemory::labelOf(Ref object) {
  if (object->sizeInBytes() > kLargestCell) return LargeHeader::of(object).label;
  const Block& block = Block::of(object);
  return block.labels ? (*block.labels)[offsetInBlock(object) / kHeaderBytes] : 0;
}

void ObjectMemory::prefetchLabel(Ref object) {
  if (object->sizeInBytes() > kLargestCell) return;
  const Block& block = Block::of(object);
  if (block.labels) __builtin_prefetch(&(*block.labels)[offsetInBlock(object) / kHeaderBytes]);
}

void ObjectMemory::setLabel(Ref object, std::uint16_t label) {
  if (object->sizeInBytes() > kLargestCell) {
    LargeHeader::of(object).label = label;
    return;
  }
  Block& block = Block::of(object);
  if (!block.labels) {
    labelled_.push_back(&block);
    block.labels = std::make_unique<Block::Labels>();
  }
  (*block.labels)[offsetInBlock(object) / kHeaderBytes] = label;
}

void ObjectMemory::dropLabels() {
  for (Block* block : labelled_) block->labels.reset();
  labelled_.clear();
}

std::size_t ObjectMemory::footprintOf(Ref object) {
  const std::size_t bytes = object->sizeInBytes();
  return bytes > kLargestCell ? bytes : cellSizeOf(sizeClassOf(bytes));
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

void ObjectMemory::forEachObject(bool onlyMarked, FunctionRef<void(Ref)> visit) const {
  const auto visitCell = [&](std::byte* cell) {
    if (loadValue<void*>(cell) != nullptr) visit(reinterpret_cast<Ref>(cell));
  };
  for (Block* block : blocks_) {
    const std::size_t step = block->cellSize != 0 ? block->cellSize : 8;
    for (std::size_t offset = sizeof(Block); offset < block->end; offset += step) {
      if (onlyMarked ? block->marks.test(offset) : block->holdsCellAt(offset)) visitCell(block->at(offset));
    }
  }
  for (std::byte* object : large_) {
    if (!onlyMarked || LargeHeader::of(object).marked) visitCell(object);
  }
}

void ObjectMemory::sweep(bool spoil) {
  dirtyBlocks_.reserve(dirtyBlocks_.size() + blocks_.size());  // nothing may throw while blocks change lists
  dropLabels();
  const std::size_t usedBefore = used_.exchange(0);
  gapBytes_ = 0;
  gaps_ = {};
  classesWithGaps_ = 0;
  for (std::vector<Block*>& candidates : withGaps_) candidates.clear();
  std::erase_if(blocks_, [&](Block* block) {
    if (spoil) block->spoilDead();
    const std::size_t liveBytes = block->markedBytes();
    if (liveBytes == 0) {
      block->end = 0;
      dirtyBlocks_.push_back(block->at(0));
      return true;
    }
    countAsUsed(liveBytes);
    block->survivors = block->marks;
    block->cursor = sizeof(Block);
    block->isZeroed = false;
    block->freeBytes = static_cast<std::uint32_t>(block->end - sizeof(Block) - liveBytes);
    return false;
  });
  sweepLarge(spoil ? 0 : plannedGrowth());
  planGrowth(usedBefore);
  if (!policy_.wasDue()) spareLarge_.clear();
  listBlocksWithGaps();
  returnSpareBlocks();
}

/// A heap that has been given extra room for the sake of speed may also leave some gaps of crowded blocks unused.
void ObjectMemory::listBlocksWithGaps() {
  std::size_t mayLeave = policy_.extra() / 2;
  for (Block* block : blocks_) {
    if (block->freeBytes == 0) continue;
    if (block->freeBytes <= mayLeave && block->freeBytes < block->survivors.count() * kRoomPerSurvivor) {
      mayLeave -= block->freeBytes;
      continue;
    }
    withGaps_[sizeClassOf(block->cellSize)].push_back(block);
    if (block->cellSize != 0) gapBytes_ += block->freeBytes;
  }
}

void ObjectMemory::planGrowth(std::size_t usedBefore) {
  const auto now = std::chrono::steady_clock::now();
  policy_.plan({hasFilled_.exchange(false), usedBefore - survivingBytes_, markingSince_ - sweptAt_, now - markingSince_,
                usedBytes()});
  survivingBytes_ = usedBytes();
  sweptAt_ = now;
}

void ObjectMemory::sweepLarge(std::size_t mostSpareBytes) {
  spareLarge_.clear();
  std::erase_if(large_, [&](std::byte* object) {
    LargeHeader& header = LargeHeader::of(object);
    if (header.marked) {
      countAsUsed(header.bytes);
      return false;
    }
    const std::size_t total = sizeof(LargeHeader) + header.bytes;
    if (total <= SpareMemory::kLargestPiece && spareLarge_.bytes() + total <= mostSpareBytes) {
      spareLarge_.add(&header, total);
    } else {
      std::free(&header);
    }
    return true;
  });
}

void ObjectMemory::returnSpareBlocks() {
  const std::size_t kept = std::max(kSpareBytesKept, policy_.spare()) / kBlockBytes;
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
