#include "classfile/assembler/frames.hpp"

#include <algorithm>

#include "classfile/constant_pool.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/stack_map_format.hpp"

namespace classload::vm {
namespace {

/// The primitive types, in the order of their ItemTags.
constexpr std::string_view kItemsByTag = "-IFDJ";
constexpr std::size_t kMostItemsAppended = 3;

/// Types as a frame lists them: a long or a double is one item.
using FrameItems = std::vector<SlotType>;

FrameItems itemsOf(const std::vector<SlotType>& slots) {
  FrameItems items;
  for (std::size_t slot = 0; slot < slots.size(); slot += std::max(1U, slotsOf(slots[slot][0]))) {
    items.push_back(slots[slot]);
  }
  return items;
}

std::vector<SlotType> slotsOfItems(const FrameItems& items) {
  TypeState state;
  for (const SlotType& item : items) state.push(item);
  return std::move(state.stack);
}

SlotType readItem(Cursor& in, const ConstantPool& pool) {
  const std::uint8_t tag = in.u1();
  if (tag < kItemsByTag.size()) return {kItemsByTag[tag]};
  switch (ItemTag{tag}) {
    case ItemTag::Null: return SlotType(kNull);
    case ItemTag::UninitializedThis: return SlotType(kUninitializedThis);
    case ItemTag::Object: return descriptorOf(pool.className(readIndex(in, pool, Tag::Class, "a type in a frame")));
    case ItemTag::Uninitialized: return concat(kUninitialized, in.u2());
    default: faultAt(in.offset() - 1, "Unknown type in a stack map frame");
  }
}

void readItems(Cursor& in, unsigned count, const ConstantPool& pool, FrameItems& items) {
  for (; count > 0; --count) items.push_back(readItem(in, pool));
}

void writeItem(ByteWriter& out, const SlotType& type, ConstantPoolWriter& pool) {
  const auto tagged = [&](ItemTag tag) -> ByteWriter& { return out.u1(static_cast<std::uint8_t>(tag)); };
  if (type == kNull) {
    tagged(ItemTag::Null);
  } else if (type == kUninitializedThis) {
    tagged(ItemTag::UninitializedThis);
  } else if (type[0] == kUninitialized) {
    tagged(ItemTag::Uninitialized).u2(offsetOfNew(type));
  } else if (isReference(type[0])) {
    tagged(ItemTag::Object).u2(pool.className(classNameOf(type)));
  } else {
    out.u1(kItemsByTag.find(type[0]));
  }
}

void writeItems(ByteWriter& out, std::span<const SlotType> items, ConstantPoolWriter& pool) {
  for (const SlotType& item : items) writeItem(out, item, pool);
}

/// Writes a frame as a change to the locals of the one before, if one of the short forms can say it.
bool writeShortFrame(ByteWriter& out, std::size_t delta, const FrameItems& previous, const FrameItems& locals,
                     const FrameItems& stack, ConstantPoolWriter& pool) {
  const auto [fewer, more] = std::minmax({previous.size(), locals.size()});
  if (more - fewer > kMostItemsAppended || stack.size() > (fewer == more ? 1 : 0) ||
      !std::ranges::equal(std::span(previous).first(fewer), std::span(locals).first(fewer))) {
    return false;
  }
  if (fewer == more && delta < frame_type::kOneStackItem) {
    out.u1((stack.empty() ? frame_type::kSame : frame_type::kOneStackItem) + delta);
  } else if (stack.empty()) {
    out.u1(frame_type::kSameExtended + locals.size() - previous.size()).u2(delta);
  } else {
    out.u1(frame_type::kOneStackItemExtended).u2(delta);
  }
  writeItems(out, std::span(locals).subspan(fewer), pool);
  writeItems(out, stack, pool);
  return true;
}

}  // namespace

TypeStates readFrames(Cursor body, const TypeState& entry, const ConstantPool& pool) {
  TypeStates frames;
  FrameItems locals = itemsOf(entry.locals);
  std::size_t next = 0;
  std::size_t storedSlots = 0;
  for (unsigned count = body.u2(); count > 0; --count) {
    const unsigned type = body.u1();
    if (type >= frame_type::kReserved && type < frame_type::kOneStackItemExtended) {
      faultAt(body.offset() - 1, "Reserved type of stack map frame");
    }
    const std::size_t offset = next + (type < frame_type::kReserved ? type % frame_type::kOneStackItem : body.u2());
    FrameItems stack;
    if (type == frame_type::kFull) {
      locals.clear();
      readItems(body, body.u2(), pool, locals);
      readItems(body, body.u2(), pool, stack);
    } else if (type >= frame_type::kSameExtended) {
      readItems(body, type - frame_type::kSameExtended, pool, locals);
    } else if (type >= frame_type::kChop) {
      const std::size_t chopped = frame_type::kSameExtended - type;
      if (chopped > locals.size()) faultAt(body.offset(), "A stack map frame removes more locals than there are");
      locals.resize(locals.size() - chopped);
    } else if (type >= frame_type::kOneStackItem) {
      readItems(body, 1, pool, stack);
    }
    frames[offset] = {slotsOfItems(locals), slotsOfItems(stack)};
    checkStoredSlots(storedSlots += frames[offset].size());
    next = offset + 1;
  }
  body.expectEnd();
  return frames;
}

ByteWriter writeFrames(const TypeStates& frames, const TypeState* entry, ConstantPoolWriter& pool) {
  ByteWriter out;
  if (!frames.empty()) out.count(frames.size(), "stack map frames");
  std::optional<FrameItems> previous;
  if (entry != nullptr) previous = itemsOf(entry->locals);
  std::size_t next = 0;
  for (const auto& [offset, state] : frames) {
    FrameItems locals = itemsOf(state.locals);
    while (!locals.empty() && locals.back() == kTop) locals.pop_back();
    const FrameItems stack = itemsOf(state.stack);
    if (!previous || !writeShortFrame(out, offset - next, *previous, locals, stack, pool)) {
      out.u1(frame_type::kFull).u2(offset - next);
      writeItems(out.u2(locals.size()), locals, pool);
      writeItems(out.u2(stack.size()), stack, pool);
    }
    previous = std::move(locals);
    next = offset + 1;
  }
  return out;
}

ByteWriter stackMapTable(const MethodShape& method, const Code& code, ConstantPoolWriter& pool) {
  const InferredTypes types = inferTypes(code, pool.view(), method.owner, entryState(method));
  return types.hasSubroutine ? ByteWriter() : writeFrames(types.frames(), nullptr, pool);
}

}  // namespace classload::vm
