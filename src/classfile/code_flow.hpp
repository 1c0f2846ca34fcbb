#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "classfile/opcodes.hpp"

// Where instructions lead, and how they move the stack. The writer's code may be broken on purpose, so nothing here
// fails: an instruction that makes no sense has no effect, and one that is cut short ends its path.
namespace classload::vm {

/// The slots taken by the `pops` or the `pushes` of an OpcodeInfo.
unsigned slotsIn(std::string_view types);

/// The opcode at `instruction`, or the one that it widens.
inline Opcode opcodeBehindWide(const std::uint8_t* instruction) {
  return Opcode{Opcode{instruction[0]} == Opcode::Wide ? instruction[1] : instruction[0]};
}

/// Whether an instruction with such operands is a load, a store, iinc or ret.
constexpr bool namesLocal(OperandFormat format) {
  return (format >= OperandFormat::Local0 && format <= OperandFormat::Local) || format == OperandFormat::Increment;
}

/// Whether the next instruction can run straight after this one.
bool fallsThrough(Opcode opcode);

/// Where the whole instruction at `offset` may jump to, inside `bytecode`.
std::vector<std::size_t> jumpTargets(ByteSpan bytecode, std::size_t offset);

/// The type that ldc pushes for a constant.
std::string_view constantDescriptor(const ConstantPool& pool, std::size_t index);

/// What a field access, a call or multianewarray does to the stack.
struct OperandEffect {
  unsigned poppedSlots = 0;
  std::string_view pushedType = "V";
};
OperandEffect operandEffect(const std::uint8_t* instruction, const ConstantPool& pool);

/// What any instruction takes from the stack and puts on it, in slots.
struct StackEffect {
  unsigned pops;
  unsigned pushes;
};
StackEffect stackEffect(const std::uint8_t* instruction, const ConstantPool& pool);

unsigned stackSlotsNeeded(const Code& code, const ConstantPool& pool);
unsigned localSlotsNeeded(ByteSpan bytecode);

}  // namespace classload::vm
