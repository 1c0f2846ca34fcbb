#include "interp/code_builder.hpp"

#include <algorithm>

namespace classload::vm {
namespace {

using Kind = CodeBuilder::Value::Kind;

constexpr std::size_t kUsualDepth = 12;

/// Adds one more source to a run of moves into consecutive slots.
bool extendMove(Instruction& move, Site& site, std::uint16_t target, std::uint16_t source) {
  if (move.op > Op::Move3) return false;
  const int count = static_cast<int>(move.op) - static_cast<int>(Op::Move) + 1;
  if (target != move.a + count || (source >= move.a && source < target)) return false;
  (count == 1 ? move.c : move.operand.moreSources[count - 2]) = source;
  move.op = static_cast<Op>(static_cast<int>(move.op) + 1);
  site.uses |= use::kReadsC;
  return true;
}

}  // namespace

CodeBuilder::CodeBuilder(std::uint16_t locals, std::size_t maxDepth, std::size_t expectedInstructions,
                         std::pmr::memory_resource* memory)
    : locals_(locals), maxDepth_(maxDepth), stack_(kUsualDepth, memory), code_(memory), sites_(memory) {
  code_.reserve(expectedInstructions);
  sites_.reserve(expectedInstructions);
}

void CodeBuilder::beginBlock(std::size_t depth) {
  blockStart_ = code_.size();
  depth_ = 0;
  while (depth_ < depth) push({Kind::InSlot, nextHome()}, 1);
}

Instruction& CodeBuilder::emit(const Instruction& instruction, std::uint8_t uses) {
  sites_.push_back({.offset = offset_, .uses = uses});
  return code_.emplace_back(instruction);
}

void CodeBuilder::emitResult(Instruction instruction, std::uint8_t uses, std::size_t width) {
  instruction.a = nextHome();
  emit(instruction, uses | use::kWritesA);
  push({Kind::InSlot, instruction.a}, width);
}

void CodeBuilder::emitCall(Op op, std::size_t argumentSlots, std::size_t resultWidth) {
  if (argumentSlots > depth()) throw Inconsistent();
  const std::size_t first = depth() - argumentSlots;
  std::uint16_t firstSource = homeOf(first);
  if (argumentSlots > 0) {
    firstSource = slotOf(stack_[first]);
    settle(first + 1);
  }
  depth_ = first;
  emitResult({op, 0, homeOf(first), firstSource}, argumentSlots > 0 ? use::kReadsC : 0, resultWidth);
  sites_.back().argumentSlots = static_cast<std::uint16_t>(argumentSlots);
}

void CodeBuilder::push(Value value, std::size_t width) {
  if (depth() + width > maxDepth_) throw Inconsistent();
  if (depth_ + 2 > stack_.size()) [[unlikely]]
    stack_.resize(2 * stack_.size());
  value.home = nextHome();
  stack_[depth_] = value;
  stack_[depth_ + 1] = {Kind::SecondHalf, 0, homeOf(depth_ + 1)};
  depth_ += width;
  deepest_ = std::max(deepest_, depth());
}

void CodeBuilder::pushLocal(std::uint16_t local, std::size_t width) {
  if (local >= locals_) throw Inconsistent();
  push({Kind::InSlot, local}, width);
}

void CodeBuilder::pushConstant(Slot constant, std::size_t width) { push({Kind::Constant, 0, 0, constant}, width); }

CodeBuilder::Value CodeBuilder::pop(std::size_t width) {
  if (width > depth()) throw Inconsistent();
  depth_ -= width;
  return stack_[depth_];
}

std::uint16_t CodeBuilder::slotOf(const Value& popped) {
  if (popped.kind == Kind::InSlot) return popped.slot;
  emitCopy(popped.home, popped);
  return popped.home;
}

std::uint16_t CodeBuilder::peek() {
  if (depth_ == 0) throw Inconsistent();
  return slotOf(stack_[depth_ - 1]);
}

void CodeBuilder::emitCopy(std::uint16_t target, const Value& value) {
  if (value.isConstant()) {
    emit({Op::Constant, target, 0, 0, {value.constant}}, use::kWritesA);
  } else if (value.kind == Kind::InSlot && value.slot != target &&
             (latest() == nullptr || !extendMove(code_.back(), sites_.back(), target, value.slot))) {
    emit({Op::Move, target, value.slot}, use::kWritesA | use::kReadsB);
  }
}

void CodeBuilder::bringHome(Value& value) {
  if (value.kind == Kind::SecondHalf) return;
  emitCopy(value.home, value);
  value = {Kind::InSlot, value.home, value.home};
}

void CodeBuilder::settle(std::size_t first) {
  for (std::size_t position = first; position < depth(); ++position) bringHome(stack_[position]);
}

bool CodeBuilder::writesLast(std::uint16_t slot) const {
  if (code_.size() == blockStart_ || slot < locals_) return false;
  const Instruction& last = code_.back();
  return (sites_.back().uses & use::kWritesA) != 0 && last.a == slot && (last.op == Op::Move || last.op > Op::Move4);
}

Instruction* CodeBuilder::producerOf(const Value& popped) {
  return popped.isIn(popped.home) && writesLast(popped.home) ? latest() : nullptr;
}

void CodeBuilder::releaseLocal(std::uint16_t local) {
  if (local >= locals_) throw Inconsistent();
  for (Value& value : std::span(stack_).first(depth_)) {
    if (value.isIn(local)) bringHome(value);
  }
}

void CodeBuilder::storeLocal(std::uint16_t local, std::size_t width) {
  const Value stored = pop(width);
  const std::size_t before = code_.size();
  const Op lastOp = latest() != nullptr ? latest()->op : Op::Link;
  releaseLocal(local);
  const bool emittedNothing = code_.size() == before && (latest() == nullptr || latest()->op == lastOp);
  if (!emittedNothing || stored.kind != Kind::InSlot || !writesLast(stored.slot)) {
    emitCopy(local, stored);
    return;
  }
  // The instruction that made the value puts it straight into the local.
  code_.back().a = local;
  for (Value& value : std::span(stack_).first(depth_)) {
    if (value.isIn(stored.slot)) value.slot = local;
  }
}

void CodeBuilder::duplicate(std::size_t count, std::size_t under) {
  if (count + under > depth()) throw Inconsistent();
  const std::size_t base = depth() - count - under;
  for (std::size_t i = 0; i < count; ++i) push(stack_[base + under + i], 1);
  if (under == 0) return;

  const auto place = [&](std::size_t position, Value value) {
    value.home = homeOf(position);
    if (value.kind == Kind::InSlot && value.slot >= homeOf(base)) bringHome(value);
    stack_[position] = value;
  };
  for (std::size_t i = count + under; i-- > 0;) place(base + count + i, stack_[base + i]);
  for (std::size_t i = 0; i < count; ++i) place(base + i, stack_[base + count + under + i]);
}

}  // namespace classload::vm
