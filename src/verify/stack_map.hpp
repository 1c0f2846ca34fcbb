#pragma once

#include <cstdint>
#include <vector>

#include "classfile/cursor.hpp"
#include "verify/context.hpp"

namespace classload::vm::verify {

/// A method's StackMapTable (JVMS 4.7.4), with its frames written out. Those with the same locals share them.
class StackMap {
 public:
  struct Entry {
    std::uint32_t offset = 0;
    std::uint32_t localsAt = 0;
    std::uint32_t localCount = 0;
    std::uint32_t stackAt = 0;
    std::uint32_t stackSize = 0;
    bool thisIsUninitialized = false;
  };

  explicit StackMap(Context& context)
      : context_(context), entries_(context.memory()), types_(context.memory()), numberAt_(context.memory()) {}

  /// Reads `table`, which is empty if the method has none. The context's frame must be the one on entry.
  void read(ByteSpan table);

  /// In the order of their offsets.
  std::span<const Entry> entries() const { return entries_; }
  /// Null if there is no frame at `offset`.
  const Entry* find(std::size_t offset) const {
    if (offset >= numberAt_.size() || numberAt_[offset] >= entries_.size()) return nullptr;
    const Entry& entry = entries_[numberAt_[offset]];
    return entry.offset == offset ? &entry : nullptr;
  }
  Types locals(const Entry& entry) const { return {types_.data() + entry.localsAt, entry.localCount}; }
  Types stack(const Entry& entry) const { return {types_.data() + entry.stackAt, entry.stackSize}; }

 private:
  void readEntries(Cursor& in);
  /// Turns `entry` into the next one, and returns the offset delta.
  std::uint32_t readEntry(Cursor& in, Entry& entry);
  void readLocals(Cursor& in, std::size_t count, Entry& entry);
  void readStack(Cursor& in, std::size_t count, Entry& entry);
  void chop(std::size_t count, Entry& entry) const;
  /// Appends `count` types to types_, and returns the slots that they take.
  std::uint32_t readTypes(Cursor& in, std::size_t count, Entry& entry);
  void checkCreation(std::size_t offset);
  Type readType(Cursor& in);

  Context& context_;
  std::pmr::vector<Entry> entries_;
  std::pmr::vector<Type> types_;
  std::pmr::vector<std::uint16_t> numberAt_;  // by offset; never cleared, so find() confirms what it says
};

}  // namespace classload::vm::verify
