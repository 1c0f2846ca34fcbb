#include "jdk/lang/operand_sources.hpp"

#include <algorithm>

#include "classfile/code_flow.hpp"
#include "classfile/descriptor.hpp"

namespace classload::vm {
namespace {

constexpr std::size_t kTrackedLocals = 64;

bool isLocalStore(Opcode opcode) { return opcode >= Opcode::Istore && opcode <= Opcode::Astore3; }

}  // namespace

OperandSources::OperandSources(const Code& code, const ConstantPool& pool) : code_(code), pool_(pool) {
  reach(0, {});
  for (std::size_t index = 0; index < code.handlerCount(); ++index) {
    reach(code.handler(index).handler, {.stack = {std::nullopt}});
  }
  while (!pending_.empty()) {
    const std::size_t offset = pending_.back();
    pending_.pop_back();
    State state = before_.at(offset);
    step(offset, state);
    for (const std::size_t target : jumpTargets(code.bytecode, offset)) reach(target, state);
    const Opcode opcode = opcodeBehindWide(&code.bytecode[offset]);
    if (opcode == Opcode::Jsr || opcode == Opcode::JsrW) state.stack.pop_back();
    if (fallsThrough(opcode)) reach(offset + instructionLength(code.bytecode, offset), state);
  }
}

void OperandSources::step(std::size_t offset, State& state) const {
  const std::uint8_t* instruction = &code_.bytecode[offset];
  const Opcode opcode = opcodeBehindWide(instruction);
  const OpcodeInfo& info = opcodeInfo(opcode);
  const OperandEffect effect = info.hasFixedEffect() ? OperandEffect{} : operandEffect(instruction, pool_);
  auto& stack = state.stack;
  const std::size_t popped = info.hasFixedEffect() ? slotsIn(info.pops) : effect.poppedSlots;
  const std::size_t pushed = info.hasFixedEffect() ? slotsIn(info.pushes) : slotsOf(effect.pushedType[0]);
  if (stack.size() < popped) stack.resize(popped);  // after a subroutine that changed the depth

  if (opcode >= Opcode::Dup && opcode <= Opcode::Dup2X2) {
    const std::vector copies(stack.end() - static_cast<std::ptrdiff_t>(pushed - popped), stack.end());
    stack.insert(stack.end() - static_cast<std::ptrdiff_t>(popped), copies.begin(), copies.end());
  } else if (opcode == Opcode::Swap) {
    std::iter_swap(stack.end() - 1, stack.end() - 2);
  } else if (opcode != Opcode::Checkcast) {
    stack.resize(stack.size() - popped);
    stack.insert(stack.end(), pushed, offset);
  }
  if (isLocalStore(opcode) && localOperand(instruction) < kTrackedLocals) {
    state.assigned |= std::uint64_t{1} << localOperand(instruction);
  }
}

void OperandSources::reach(std::size_t offset, const State& state) {
  if (offset >= code_.bytecode.size()) return;
  const auto [entry, isNew] = before_.try_emplace(offset, state);
  State& known = entry->second;
  bool changed = isNew || (state.assigned & ~known.assigned) != 0;
  known.assigned |= state.assigned;
  for (std::size_t slot = 0; slot < std::min(known.stack.size(), state.stack.size()); ++slot) {
    if (!known.stack[slot] || known.stack[slot] == state.stack[slot]) continue;
    known.stack[slot].reset();
    changed = true;
  }
  if (changed) pending_.push_back(offset);
}

std::optional<std::size_t> OperandSources::sourceOf(std::size_t offset, std::size_t depth) const {
  const auto found = before_.find(offset);
  if (found == before_.end() || depth >= found->second.stack.size()) return std::nullopt;
  return found->second.stack[found->second.stack.size() - 1 - depth];
}

bool OperandSources::mayBeAssigned(std::size_t offset, std::size_t local) const {
  return local >= kTrackedLocals || (before_.at(offset).assigned >> local & 1) != 0;
}

}  // namespace classload::vm
