// Unsafe's allocation of native memory, and its work on whole ranges.

#include <algorithm>
#include <cstring>

#include "jdk/jdk.hpp"
#include "jdk/memory/memory_natives.hpp"
#include "jdk/memory/native_memory.hpp"
#include "jdk/memory/object_access.hpp"
#include "jdk/memory/unsafe_ranges.hpp"

namespace classload::vm {
namespace {

/// A range that is given as a base and an offset.
class Range {
 public:
  Range(Thread& thread, Ref base, std::int64_t offset, std::int64_t bytes, Use use)
      : window_(thread, offset, base == nullptr ? bytes : 0, use),
        data_(base == nullptr ? window_.bytes().data() : primitiveAddress(base, offset, bytes)) {}

  std::byte* data() const { return data_; }
  void commit() const { window_.commit(window_.bytes().size()); }

 private:
  ByteWindow window_;
  std::byte* data_;
};

std::int64_t allocateMemory(Thread& thread, Ref /*unsafe*/, std::int64_t bytes) {
  NativeMemory& memory = Jdk::of(thread).nativeMemory();
  return memory.add(memory.makeBlock(thread, bytes));
}

void freeMemory(Thread& thread, Ref /*unsafe*/, std::int64_t address) {
  Jdk::of(thread).unsafeRanges().forgetBlock(address);
  Jdk::of(thread).nativeMemory().remove(thread, address);
}

void setMemory(Thread& thread, Ref /*unsafe*/, Ref base, std::int64_t offset, std::int64_t bytes, std::int8_t value) {
  const Range range(thread, base, offset, bytes, Use::Write);
  std::fill_n(range.data(), bytes, static_cast<std::byte>(value));
  range.commit();
  chargeForBytes(thread, bytes);
}

void copySwapMemory(Thread& thread, Ref /*unsafe*/, Ref fromBase, std::int64_t fromOffset, Ref toBase,
                    std::int64_t toOffset, std::int64_t bytes, std::int64_t elementSize) {
  if (bytes == 0) return;
  const Range to(thread, toBase, toOffset, bytes, Use::Write);
  if (fromBase != nullptr || !readFromStorage(thread, fromOffset, {to.data(), static_cast<std::size_t>(bytes)})) {
    std::memmove(to.data(), Range(thread, fromBase, fromOffset, bytes, Use::Read).data(), bytes);
  }
  for (std::int64_t at = 0; elementSize > 1 && at + elementSize <= bytes; at += elementSize) {
    std::reverse(to.data() + at, to.data() + at + elementSize);
  }
  to.commit();
  chargeForBytes(thread, bytes);
}

void copyMemory(Thread& thread, Ref unsafe, Ref fromBase, std::int64_t fromOffset, Ref toBase, std::int64_t toOffset,
                std::int64_t bytes) {
  copySwapMemory(thread, unsafe, fromBase, fromOffset, toBase, toOffset, bytes, 1);
}

std::int64_t reallocateMemory(Thread& thread, Ref unsafe, std::int64_t address, std::int64_t bytes) {
  const auto oldSize = static_cast<std::int64_t>(Jdk::of(thread).nativeMemory().find(address, 0, Use::Write).size);
  const std::int64_t moved = allocateMemory(thread, unsafe, bytes);
  copyMemory(thread, unsafe, nullptr, address, nullptr, moved, std::min(oldSize, bytes));
  freeMemory(thread, unsafe, address);
  return moved;
}

/// HotSpot stops the threads that are using a closed scope. Here they need no stopping: once its memory is freed,
/// their next access is an InternalError.
bool closeScope(Thread& /*thread*/) { return true; }

}  // namespace

void addUnsafeBlockNatives(NativeTable& natives) {
  natives.add(kInternalUnsafe, {
                                   {"allocateMemory0", native<allocateMemory>},
                                   {"reallocateMemory0", native<reallocateMemory>},
                                   {"freeMemory0", native<freeMemory>},
                                   {"setMemory0", native<setMemory>},
                                   {"copyMemory0", native<copyMemory>},
                                   {"copySwapMemory0", native<copySwapMemory>},
                               });
  natives.add("jdk/internal/misc/ScopedMemoryAccess", {
                                                          {"registerNatives", native<nothingToDo>},
                                                          {"closeScope0", native<closeScope>, upTo(21)},
                                                          {"closeScope0", native<nothingToDo>, since(25)},
                                                      });
}

}  // namespace classload::vm
