#pragma once

#include <memory_resource>
#include <vector>

#include "interp/translation.hpp"

namespace classload::vm {

/// Collects translated instructions, and keeps track of what the bytecode's operand stack would hold.
///
/// Each stack position has a *home*: its own frame slot, after the locals. Pushing a local or a constant emits no
/// instruction. The position only records where the value is, and the instruction that pops it reads it from there. A
/// position's value is *at home* once it has been copied to that slot.
///
/// A position may refer to a local, to its own home, or to the home of a lower position that is at home. It never
/// refers to a higher home, so pushing a value may safely overwrite the new position's home.
class CodeBuilder {
 public:
  /// Thrown when the operand stack is not what verified code would have. Only unreachable code can cause that.
  struct Inconsistent {};

  struct Value {
    enum class Kind : std::uint8_t { InSlot, Constant, SecondHalf };
    Kind kind = Kind::SecondHalf;
    std::uint16_t slot = 0;
    std::uint16_t home = 0;
    Slot constant{};

    bool isConstant() const { return kind == Kind::Constant; }
    bool isIn(std::size_t index) const { return kind == Kind::InSlot && slot == index; }
  };

  CodeBuilder(std::uint16_t locals, std::size_t maxDepth, std::size_t expectedInstructions,
              std::pmr::memory_resource* memory);

  std::pmr::vector<Instruction>& code() { return code_; }
  std::pmr::vector<Site>& sites() { return sites_; }
  std::size_t depth() const { return depth_; }
  /// The locals, the deepest stack so far, and room for a result and an appendix.
  std::size_t frameSlots() const { return locals_ + deepest_ + 2; }
  std::uint16_t nextHome() const { return homeOf(depth()); }

  /// The bytecode that the next instructions come from.
  void setOffset(std::size_t offset) { offset_ = static_cast<std::uint16_t>(offset); }
  /// Starts a basic block at a jump target. The stack has `depth` positions, all at home.
  void beginBlock(std::size_t depth);

  Instruction& emit(const Instruction& instruction, std::uint8_t uses);
  /// Emits an instruction whose `a` is the home of a new value of `width` slots.
  void emitResult(Instruction instruction, std::uint8_t uses, std::size_t width);
  /// Emits a call, or another op whose operands are laid out like a call's arguments.
  void emitCall(Op op, std::size_t argumentSlots, std::size_t resultWidth);
  /// Says what the latest instruction, a Link, is to resolve.
  void linkTo(Opcode opcode, std::uint16_t index) {
    sites_.back().opcode = opcode;
    sites_.back().index = index;
  }
  /// The latest instruction, if it is of this block; else null.
  Instruction* latest() { return code_.size() > blockStart_ ? &code_.back() : nullptr; }
  /// The latest instruction, if it produced `popped` and nothing else refers to that value. Otherwise null.
  Instruction* producerOf(const Value& popped);

  void pushLocal(std::uint16_t local, std::size_t width);
  void pushConstant(Slot constant, std::size_t width);
  Value pop(std::size_t width);
  /// The slot that holds a popped value. A constant is loaded into its home first.
  std::uint16_t slotOf(const Value& popped);
  /// The same for the value on top, which stays.
  std::uint16_t peek();
  void storeLocal(std::uint16_t local, std::size_t width);
  /// Copies the stack positions that still refer to `local` to their homes. Call it before writing to that local.
  void releaseLocal(std::uint16_t local);
  /// Copies the top `count` positions to below the `under` positions beneath them.
  void duplicate(std::size_t count, std::size_t under);
  /// Copies the value of each position, from `first` upwards, to its home.
  void settle(std::size_t first = 0);

 private:
  std::uint16_t homeOf(std::size_t position) const { return static_cast<std::uint16_t>(locals_ + position); }
  void push(Value value, std::size_t width);
  void bringHome(Value& value);
  void emitCopy(std::uint16_t target, const Value& value);
  bool writesLast(std::uint16_t slot) const;

  std::uint16_t locals_;
  std::size_t maxDepth_;
  std::size_t depth_ = 0;
  std::size_t deepest_ = 0;
  std::uint16_t offset_ = 0;
  std::size_t blockStart_ = 0;
  std::pmr::vector<Value> stack_;  // the first `depth_` are in use
  std::pmr::vector<Instruction> code_;
  std::pmr::vector<Site> sites_;
};

}  // namespace classload::vm
