#include "classfile/code_flow.hpp"

#include <algorithm>

#include "classfile/descriptor.hpp"

namespace classload::vm {
namespace {

std::string_view descriptorAt(const ConstantPool& pool, std::size_t index) {
  const Tag tag = pool.tag(index);
  const bool hasOne = (tag >= Tag::Fieldref && tag <= Tag::InterfaceMethodref) || tag == Tag::InvokeDynamic;
  return hasOne ? pool.member(index).descriptor : std::string_view();
}

}  // namespace

unsigned slotsIn(std::string_view types) {
  unsigned slots = 0;
  for (const char type : types) slots += slotsOf(type);
  return slots;
}

bool fallsThrough(Opcode opcode) {
  if (opcode >= Opcode::Ret && opcode <= Opcode::Return) return false;
  return opcode != Opcode::Goto && opcode != Opcode::GotoW && opcode != Opcode::Athrow;
}

std::vector<std::size_t> jumpTargets(ByteSpan bytecode, std::size_t offset) {
  std::vector<std::size_t> targets;
  const auto add = [&](std::int32_t distance) {
    if (offset + distance < bytecode.size()) targets.push_back(offset + distance);
  };
  const OperandFormat format = opcodeInfo(Opcode{bytecode[offset]}).format;
  if (format == OperandFormat::Branch) add(readS2(&bytecode[offset + 1]));
  if (format == OperandFormat::WideBranch) add(readS4(&bytecode[offset + 1]));
  if (format == OperandFormat::TableSwitch || format == OperandFormat::LookupSwitch) {
    const SwitchView cases(bytecode, offset);
    add(cases.defaultDistance());
    for (std::size_t index = 0; index < cases.size(); ++index) add(cases.distance(index));
  }
  return targets;
}

std::string_view constantDescriptor(const ConstantPool& pool, std::size_t index) {
  switch (pool.tag(index)) {
    case Tag::Float: return "F";
    case Tag::Long: return "J";
    case Tag::Double: return "D";
    case Tag::Class: return "Ljava/lang/Class;";
    case Tag::String: return "Ljava/lang/String;";
    case Tag::MethodHandle: return "Ljava/lang/invoke/MethodHandle;";
    case Tag::MethodType: return "Ljava/lang/invoke/MethodType;";
    case Tag::Dynamic:
      return isValidFieldDescriptor(pool.dynamic(index).descriptor) ? pool.dynamic(index).descriptor : "I";
    default: return "I";
  }
}

OperandEffect operandEffect(const std::uint8_t* instruction, const ConstantPool& pool) {
  const Opcode opcode{instruction[0]};
  const std::uint16_t index = readU2(instruction + 1);
  if (opcode == Opcode::Multianewarray) {
    const bool isArray = pool.tag(index) == Tag::Class && isValidFieldDescriptor(pool.className(index));
    return {instruction[3], isArray ? pool.className(index) : "I"};
  }
  const std::string_view descriptor = descriptorAt(pool, index);
  if (opcode <= Opcode::Putfield) {
    if (!isValidFieldDescriptor(descriptor)) return {};
    const unsigned receiver = opcode >= Opcode::Getfield ? 1 : 0;
    if (opcode == Opcode::Getstatic || opcode == Opcode::Getfield) return {receiver, descriptor};
    return {receiver + slotsOf(descriptor[0])};
  }
  if (!isValidMethodDescriptor(descriptor)) return {};
  const unsigned receiver = opcode == Opcode::Invokestatic || opcode == Opcode::Invokedynamic ? 0 : 1;
  return {receiver + parameterSlots(descriptor), returnType(descriptor)};
}

StackEffect stackEffect(const std::uint8_t* instruction, const ConstantPool& pool) {
  const OpcodeInfo& info = opcodeInfo(opcodeBehindWide(instruction));
  if (info.hasFixedEffect()) return {slotsIn(info.pops), slotsIn(info.pushes)};
  const OperandEffect effect = operandEffect(instruction, pool);
  return {effect.poppedSlots, slotsOf(effect.pushedType[0])};
}

unsigned stackSlotsNeeded(const Code& code, const ConstantPool& pool) {
  struct Start {
    std::size_t offset;
    unsigned depth;
  };
  std::vector<Start> pending;
  for (std::size_t index = 0; index < code.handlerCount(); ++index) pending.push_back({code.handler(index).handler, 1});
  pending.push_back({0, 0});

  // Type checking visits code that nothing reaches too, so each instruction left over starts a path of its own.
  std::vector<bool> seen(code.bytecode.size());
  std::size_t swept = 0;
  unsigned most = 0;
  while (!pending.empty() || swept < seen.size()) {
    if (pending.empty()) {
      pending.push_back({swept, 0});
      const std::size_t length = instructionLength(code.bytecode, swept);
      swept = length == 0 ? seen.size() : swept + length;
    }
    const auto [offset, depth] = pending.back();
    pending.pop_back();
    if (offset >= seen.size() || seen[offset]) continue;
    seen[offset] = true;
    const std::size_t length = instructionLength(code.bytecode, offset);
    if (length == 0) continue;
    const Opcode opcode = opcodeBehindWide(&code.bytecode[offset]);
    const auto [pops, pushes] = stackEffect(&code.bytecode[offset], pool);
    const unsigned after = depth - std::min(depth, pops) + pushes;
    most = std::max({most, depth, after});
    for (const std::size_t target : jumpTargets(code.bytecode, offset)) pending.push_back({target, after});
    const bool isCall = opcode == Opcode::Jsr || opcode == Opcode::JsrW;
    if (fallsThrough(opcode)) pending.push_back({offset + length, isCall ? depth : after});
  }
  return most;
}

unsigned localSlotsNeeded(ByteSpan bytecode) {
  unsigned most = 0;
  for (std::size_t offset = 0; offset < bytecode.size();) {
    const std::size_t length = instructionLength(bytecode, offset);
    if (length == 0) break;
    const OpcodeInfo& info = opcodeInfo(opcodeBehindWide(&bytecode[offset]));
    if (namesLocal(info.format)) {
      most = std::max(most, localOperand(&bytecode[offset]) + std::max({1U, slotsIn(info.pops), slotsIn(info.pushes)}));
    }
    offset += length;
  }
  return most;
}

}  // namespace classload::vm
