#include "verify/stack_map.hpp"

#include <algorithm>

#include "classfile/constant_pool.hpp"
#include "classfile/stack_map_format.hpp"

namespace classload::vm::verify {
namespace {

constexpr std::size_t kUsualEntries = 32;
constexpr std::size_t kUsualTypes = 256;

}  // namespace

// A table that cannot be decoded is a Fatal fault. One that only does not match the code is Malformed, so version 50
// can fall back on inference: a tool may have changed the code and left the table alone.
void StackMap::read(ByteSpan table) {
  entries_.clear();
  if (table.empty()) return;
  entries_.reserve(kUsualEntries);
  types_.reserve(kUsualTypes);
  if (numberAt_.size() < context_.code.size()) numberAt_.resize(std::max(context_.code.size(), kUsualCodeBytes));
  try {
    Cursor in(context_.file.bytes.span(), table, "StackMapTable");
    readEntries(in);
    in.expectEnd();
  } catch (const FormatFault& fault) {
    refuse<Fault::Kind::Fatal>(std::string_view(fault.text));
  }
}

[[gnu::noinline, gnu::flatten]] void StackMap::readEntries(Cursor& in) {
  const Types arguments = context_.frame.locals();
  types_.assign(arguments.begin(), arguments.end());
  Entry entry{.localCount = static_cast<std::uint32_t>(arguments.size()),
              .thisIsUninitialized = context_.frame.thisIsUninitialized};
  for (unsigned count = in.u2(); count > 0; --count) {
    const std::uint32_t delta = readEntry(in, entry);
    entry.offset += delta + (entries_.empty() ? 0 : 1);
    if (!context_.code.isInstruction(entry.offset)) refuse("A stack map frame has the bad offset ", entry.offset);
    numberAt_[entry.offset] = static_cast<std::uint16_t>(entries_.size());
    entries_.push_back(entry);
  }
}

std::uint32_t StackMap::readEntry(Cursor& in, Entry& entry) {
  using namespace frame_type;
  entry.stackSize = 0;
  const unsigned type = in.u1();
  if (type < kOneStackItem) return type;
  if (type < kReserved) {
    readStack(in, 1, entry);
    return type - kOneStackItem;
  }
  const std::uint16_t delta = in.u2();
  if (type < kOneStackItemExtended) faultAt(in.offset(), "A StackMapTable has the reserved frame type ", type);
  if (type == kOneStackItemExtended) {
    readStack(in, 1, entry);
  } else if (type < kSameExtended) {
    chop(kSameExtended - type, entry);
  } else if (type == kFull) {
    entry.localCount = 0;
    entry.thisIsUninitialized = false;
    readLocals(in, in.u2(), entry);
    readStack(in, in.u2(), entry);
  } else if (type >= kAppend) {
    readLocals(in, type - kSameExtended, entry);
  }
  return delta;
}

/// Adds to the entry's locals, which must first be the last thing in types_.
void StackMap::readLocals(Cursor& in, std::size_t count, Entry& entry) {
  const std::size_t end = types_.size();
  if (entry.localsAt + entry.localCount != end) {
    context_.budget.spendOnStoring(entry.localCount);
    types_.resize(end + entry.localCount);
    std::copy_n(types_.data() + entry.localsAt, entry.localCount, types_.data() + end);
    entry.localsAt = static_cast<std::uint32_t>(end);
  }
  entry.localCount += readTypes(in, count, entry);
  if (entry.localCount > context_.code.code().maxLocals) {
    refuse<Fault::Kind::Malformed>("A stack map frame has more locals than max_locals");
  }
}

void StackMap::readStack(Cursor& in, std::size_t count, Entry& entry) {
  entry.stackAt = static_cast<std::uint32_t>(types_.size());
  entry.stackSize = readTypes(in, count, entry);
  if (entry.stackSize > context_.code.code().maxStack) {
    refuse<Fault::Kind::Malformed>("A stack map frame has a deeper stack than max_stack");
  }
}

void StackMap::chop(std::size_t count, Entry& entry) const {
  for (; count > 0; --count) {
    if (entry.localCount == 0) refuse<Fault::Kind::Malformed>("A stack map frame chops more locals than there are");
    entry.localCount -= locals(entry).back().isHigh() ? 2 : 1;
  }
  if (!entry.thisIsUninitialized) return;
  const Types kept = locals(entry);
  context_.budget.spend(kept.size());
  entry.thisIsUninitialized = std::find(kept.begin(), kept.end(), kUninitializedThis) != kept.end();
}

[[gnu::noinline, gnu::flatten]] std::uint32_t StackMap::readTypes(Cursor& in, std::size_t count, Entry& entry) {
  const std::size_t before = types_.size();
  for (; count > 0; --count) {
    const Type type = readType(in);
    types_.push_back(type);
    if (type.isWide()) types_.push_back(type.high());
    if (type == kUninitializedThis) entry.thisIsUninitialized = true;
  }
  context_.budget.spendOnStoring(types_.size() - before);
  // This check comes after decoding the whole list, because a decoding fault takes precedence.
  for (const Type type : Types(types_).subspan(before)) {
    if (type.kind() == Type::Kind::Uninitialized) checkCreation(type.payload());
  }
  return static_cast<std::uint32_t>(types_.size() - before);
}

[[gnu::noinline]] void StackMap::checkCreation(std::size_t offset) {
  context_.code.findInstructions();
  if (!context_.code.isInstruction(offset) || Opcode{*context_.code.at(offset)} != Opcode::New) {
    refuse<Fault::Kind::Malformed>("A stack map frame has an object from offset ", offset, ", which is no new");
  }
}

Type StackMap::readType(Cursor& in) {
  const std::uint8_t tag = in.u1();
  switch (ItemTag{tag}) {
    case ItemTag::Top: return kTop;
    case ItemTag::Integer: return kInt;
    case ItemTag::Float: return kFloat;
    case ItemTag::Double: return kDouble;
    case ItemTag::Long: return kLong;
    case ItemTag::Null: return kNull;
    case ItemTag::UninitializedThis: return kUninitializedThis;
    case ItemTag::Object:
      return context_.operands.classAt(readIndex(in, context_.file.pool, Tag::Class, "a type in a StackMapTable"));
    case ItemTag::Uninitialized: return Type(Type::Kind::Uninitialized, in.u2());
  }
  faultAt(in.offset(), "A StackMapTable has the unknown type ", tag);
}

}  // namespace classload::vm::verify
