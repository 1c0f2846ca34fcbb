#include "testing/builder/frames.hpp"

#include <map>
#include <set>

#include "classfile/code_flow.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/stack_map_format.hpp"
#include "testing/builder/type_state.hpp"

namespace classload::vm {
namespace {

/// The primitive types, in the order of their ItemTags.
constexpr std::string_view kItemsByTag = "-IFDJ";

TypeState entryState(const MethodShape& method) {
  TypeState state;
  const bool isUninitialized = method.name == "<init>" && method.owner != "java/lang/Object";
  if (!method.isStatic) state.push(isUninitialized ? SlotType(kUninitializedThis) : descriptorOf(method.owner));
  if (isValidMethodDescriptor(method.descriptor)) {
    for (const std::string_view type : parameterTypes(method.descriptor)) state.push(type);
  }
  state.locals.swap(state.stack);
  return state;
}

/// Finds the types at each instruction, by following every path until nothing changes.
class TypeFlow {
 public:
  TypeFlow(const MethodShape& method, const Code& code, const ConstantPool& pool)
      : method_(method), code_(code), pool_(pool) {}

  /// The states of the instructions that need a frame, by offset.
  std::map<std::size_t, TypeState> frames() {
    TypeState start = entryState(method_);
    for (std::size_t offset = 0; offset < code_.bytecode.size();) {
      const std::size_t length = instructionLength(code_.bytecode, offset);
      if (length == 0) break;
      // Code that nothing reaches is checked too, and is given the locals of the instruction before it.
      if (!states_.contains(offset)) {
        if (offset != 0) needFrame_.insert(offset);
        flowTo(offset, start);
      }
      while (!pending_.empty()) visit(pending_.extract(pending_.begin()).value());
      start = {states_.at(offset).locals, {}};
      offset += length;
    }
    std::erase_if(states_, [&](const auto& entry) { return hasSubroutine_ || !needFrame_.contains(entry.first); });
    return std::move(states_);
  }

 private:
  void flowTo(std::size_t offset, const TypeState& state) {
    if (offset >= code_.bytecode.size()) return;
    const auto [entry, isNew] = states_.try_emplace(offset, state);
    if (isNew || entry->second.merge(state)) pending_.insert(offset);
  }

  void flowToHandlers(std::size_t offset, const TypeState& state) {
    for (std::size_t index = 0; index < code_.handlerCount(); ++index) {
      const ExceptionHandler handler = code_.handler(index);
      if (offset < handler.start || offset >= handler.end) continue;
      needFrame_.insert(handler.handler);
      flowTo(handler.handler, {state.locals, {caughtAt(handler.handler)}});
    }
  }

  SlotType caughtAt(std::size_t target) const {
    std::set<std::uint16_t> types;
    for (std::size_t index = 0; index < code_.handlerCount(); ++index) {
      if (code_.handler(index).handler == target) types.insert(code_.handler(index).catchType);
    }
    const bool isOneClass = types.size() == 1 && !types.contains(0);
    return descriptorOf(isOneClass ? pool_.className(*types.begin()) : "java/lang/Throwable");
  }

  void visit(std::size_t offset) {
    const std::size_t length = instructionLength(code_.bytecode, offset);
    if (length == 0) return;
    const Opcode opcode = opcodeBehindWide(&code_.bytecode[offset]);
    const bool isSubroutine = opcode == Opcode::Jsr || opcode == Opcode::JsrW || opcode == Opcode::Ret;
    hasSubroutine_ = hasSubroutine_ || isSubroutine;
    if (isSubroutine) return;

    TypeState state = states_.at(offset);
    flowToHandlers(offset, state);
    state.execute(code_.bytecode, offset, pool_, method_.owner);
    for (const std::size_t target : jumpTargets(code_.bytecode, offset)) {
      needFrame_.insert(target);
      flowTo(target, state);
    }
    if (fallsThrough(opcode)) flowTo(offset + length, state);
  }

  const MethodShape& method_;
  const Code& code_;
  const ConstantPool& pool_;
  std::map<std::size_t, TypeState> states_;
  std::set<std::size_t> pending_;
  std::set<std::size_t> needFrame_;
  bool hasSubroutine_ = false;
};

void writeType(ByteWriter& out, const SlotType& type, ConstantPoolWriter& pool) {
  const auto tagged = [&](ItemTag tag) -> ByteWriter& { return out.u1(static_cast<std::uint8_t>(tag)); };
  if (type == kNull) {
    tagged(ItemTag::Null);
  } else if (type == kUninitializedThis) {
    tagged(ItemTag::UninitializedThis);
  } else if (type[0] == kUninitialized) {
    tagged(ItemTag::Uninitialized).u2(std::stoul(type.substr(1)));
  } else if (isReference(type[0])) {
    tagged(ItemTag::Object).u2(pool.className(classNameOf(type)));
  } else {
    out.u1(kItemsByTag.find(type[0]));
  }
}

void writeTypes(ByteWriter& out, const std::vector<SlotType>& slots, ConstantPoolWriter& pool) {
  ByteWriter items;
  std::size_t count = 0;
  for (std::size_t slot = 0; slot < slots.size(); slot += slotsOf(slots[slot][0]), ++count) {
    writeType(items, slots[slot], pool);
  }
  out.u2(count).append(items.span());
}

}  // namespace

ByteWriter stackMapTable(const MethodShape& method, const Code& code, ConstantPoolWriter& pool) {
  const std::map<std::size_t, TypeState> frames = TypeFlow(method, code, pool.view()).frames();
  ByteWriter out;
  if (!frames.empty()) out.count(frames.size(), "stack map frames");
  std::size_t next = 0;
  for (const auto& [offset, state] : frames) {
    out.u1(frame_type::kFull).u2(offset - next);
    writeTypes(out, state.locals, pool);
    writeTypes(out, state.stack, pool);
    next = offset + 1;
  }
  return out;
}

}  // namespace classload::vm
