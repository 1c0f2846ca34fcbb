#include "classfile/assembler/type_state.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "classfile/code_flow.hpp"
#include "classfile/descriptor.hpp"

namespace classload::vm {
namespace {

using Slots = std::vector<SlotType>;

Slots pop(Slots& stack, std::size_t count) {
  if (stack.size() < count) stack.insert(stack.begin(), count - stack.size(), SlotType(kTop));
  Slots popped(stack.end() - static_cast<std::ptrdiff_t>(count), stack.end());
  stack.resize(stack.size() - count);
  return popped;
}

// The popped slots that dup and its kin push again, counted from the deepest.
std::string_view shuffleOf(Opcode opcode) {
  switch (opcode) {
    case Opcode::Dup: return "00";
    case Opcode::DupX1: return "101";
    case Opcode::DupX2: return "2012";
    case Opcode::Dup2: return "0101";
    case Opcode::Dup2X1: return "12012";
    case Opcode::Dup2X2: return "230123";
    default: return "10";
  }
}

SlotType classAt(const std::uint8_t* instruction, const ConstantPool& pool) {
  const std::uint16_t index = readU2(instruction + 1);
  const bool isSound = pool.tag(index) == Tag::Class && !pool.className(index).empty();
  return isSound ? descriptorOf(pool.className(index)) : SlotType(kTop);
}

void store(Slots& locals, std::size_t slot, const Slots& value) {
  if (locals.size() < slot + value.size()) locals.resize(slot + value.size(), SlotType(kTop));
  if (slot > 0 && slotsOf(locals[slot - 1][0]) == 2) locals[slot - 1] = kTop;
  std::copy(value.begin(), value.end(), locals.begin() + static_cast<std::ptrdiff_t>(slot));
}

// The type that an instruction with a fixed effect pushes, where the table says only "a reference" or "a slot".
SlotType pushedType(const TypeState& state, const std::uint8_t* instruction, const ConstantPool& pool,
                    const Slots& popped) {
  switch (opcodeBehindWide(instruction)) {
    case Opcode::AconstNull: return SlotType(kNull);
    case Opcode::Ldc: return SlotType(constantDescriptor(pool, instruction[1]));
    case Opcode::LdcW:
    case Opcode::Ldc2W: return SlotType(constantDescriptor(pool, readU2(instruction + 1)));
    case Opcode::Aaload: return popped[0][0] == '[' && popped[0].size() > 1 ? popped[0].substr(1) : SlotType(kNull);
    case Opcode::Newarray: {
      const std::string_view array = newarrayDescriptor(instruction[1]);
      return SlotType(array.empty() ? kTop : array);
    }
    case Opcode::Anewarray: return '[' + classAt(instruction, pool);
    case Opcode::Checkcast: return classAt(instruction, pool);
    default: {
      const std::size_t slot = localOperand(instruction);
      return slot < state.locals.size() ? state.locals[slot] : SlotType(kTop);
    }
  }
}

bool callsConstructor(const std::uint8_t* instruction, const ConstantPool& pool) {
  if (Opcode{instruction[0]} != Opcode::Invokespecial) return false;
  const std::uint16_t index = readU2(instruction + 1);
  return pool.tag(index) == Tag::Methodref && pool.member(index).name == "<init>";
}

bool isObject(const SlotType& type) { return isReference(type[0]); }

SlotType common(const SlotType& left, const SlotType& right) {
  if (left == right || (isObject(left) && right == kNull)) return left;
  if (left == kNull && isObject(right)) return right;
  return isObject(left) && isObject(right) ? "Ljava/lang/Object;" : SlotType(kTop);
}

bool mergeSlots(Slots& into, const Slots& other) {
  bool changed = false;
  for (std::size_t index = 0; index < into.size(); ++index) {
    SlotType merged = index < other.size() ? common(into[index], other[index]) : SlotType(kTop);
    changed = changed || merged != into[index];
    into[index] = std::move(merged);
  }
  return changed;
}

}  // namespace

void TypeState::push(std::string_view descriptor) {
  if (descriptor == "V") return;
  const bool isSmallInteger = std::string_view("ZBCS").find(descriptor[0]) != std::string_view::npos;
  stack.emplace_back(isSmallInteger ? "I" : descriptor);
  if (slotsOf(descriptor[0]) == 2) stack.emplace_back(kTop);
}

void TypeState::execute(ByteSpan bytecode, std::size_t offset, const ConstantPool& pool, std::string_view owner) {
  const std::uint8_t* instruction = &bytecode[offset];
  const Opcode opcode = opcodeBehindWide(instruction);
  const OpcodeInfo& info = opcodeInfo(opcode);
  if (!info.hasFixedEffect()) {
    const OperandEffect effect = operandEffect(instruction, pool);
    const Slots popped = pop(stack, effect.poppedSlots);
    if (!popped.empty() && callsConstructor(instruction, pool)) {
      const std::string_view named = pool.className(pool.first(readU2(instruction + 1)));
      const SlotType made = descriptorOf(popped[0] == kUninitializedThis ? owner : named);
      std::replace(locals.begin(), locals.end(), popped[0], made);
      std::replace(stack.begin(), stack.end(), popped[0], made);
    }
    return push(effect.pushedType);
  }

  const Slots popped = pop(stack, slotsIn(info.pops));
  if (opcode >= Opcode::Istore && opcode <= Opcode::Astore3) {
    store(locals, localOperand(instruction), popped);
  } else if (opcode >= Opcode::Dup && opcode <= Opcode::Swap) {
    for (const char index : shuffleOf(opcode)) stack.push_back(popped[index - '0']);
  } else if (opcode == Opcode::New) {
    stack.push_back(concat(kUninitialized, offset));
  } else if (info.pushes.starts_with('A') || info.pushes.starts_with('X')) {
    push(pushedType(*this, instruction, pool, popped));
  } else if (!info.pushes.empty()) {
    push(info.pushes);
  }
}

bool TypeState::merge(const TypeState& other) {
  const bool localsChanged = mergeSlots(locals, other.locals);
  return mergeSlots(stack, other.stack) || localsChanged;
}

}  // namespace classload::vm
