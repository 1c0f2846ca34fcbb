#pragma once

#include <vector>

#include "base/spin_lock.hpp"
#include "classfile/opcodes.hpp"
#include "interp/instruction.hpp"

namespace classload::vm {

/// How an instruction uses the slots and where control goes next.
namespace use {
inline constexpr std::uint8_t kWritesA = 1;
inline constexpr std::uint8_t kReadsA = 2;
inline constexpr std::uint8_t kReadsB = 4;
inline constexpr std::uint8_t kReadsC = 8;
inline constexpr std::uint8_t kBranches = 16;
inline constexpr std::uint8_t kNeverFallsThrough = 32;
}  // namespace use

/// The data about an instruction that only slow paths need.
struct Site {
  /// The offset of the bytecode that the instruction was translated from.
  std::uint16_t offset = 0;
  std::uint16_t argumentSlots = 0;
  std::uint8_t uses = 0;
  /// Of an instruction that starts as a Link: its bytecode, and that one's pool index or array type. So linking need
  /// not find them in the class file, which is seldom in the processor's cache.
  Opcode opcode = Opcode::Nop;
  std::uint16_t index = 0;

  bool links() const { return opcode != Opcode::Nop; }
};

/// One method's translated code, as one class runs it. What holds no links belongs to its SharedCode.
struct Translation final : MethodBody {
  std::span<Instruction> code;
  /// One for each instruction.
  const Site* sites = nullptr;
  /// For each Link: the op that it was resolved to. It may itself still be a Link while a class is initializing.
  /// For each Enter: the op that it has replaced. `linkLock` guards the writes.
  Op* linkedOps = nullptr;
  /// The instruction at which each of `handlers` starts.
  const std::uint32_t* handlerStarts = nullptr;
  /// Where the operands start, which is where a handler finds its exception.
  std::uint16_t firstOperand = 0;
  bool hasSubroutines = false;
  /// Whether all that the method does is to return a field of `this`.
  bool isGetter = false;
  /// See runtime/finalization.hpp.
  bool registersFinalizer = false;
  SpinLock linkLock;
  /// Made by the first collection that finds the method on a stack; see liveness.cpp.
  std::span<const std::uint64_t> liveSlots;

  /// How much work the interpreter has done here, and what has come of that. Both are the compiler's to use.
  std::atomic<std::uint32_t> heat{0};
  OpaquePointer compiled;

  /// What an instruction does, also if an Enter has taken its place.
  Op opOf(const Instruction* at) const {
    const Op op = at->currentOp();
    return op == Op::Enter ? linkedOps[at - code.data()] : op;
  }
  /// The instruction under way, also in a frame of compiled code.
  static Instruction* instructionAt(const Frame& frame) {
    Instruction* at = instructionOf(frame);
    return at->currentOp() == Op::StandIn ? at->operand.original : at;
  }
  const Site& siteOf(const Instruction* at) const { return sites[at - code.data()]; }

  std::uint16_t bytecodeOffsetOf(const Frame& frame) const override { return siteOf(instructionAt(frame)).offset; }
  void forEachLiveSlot(const Frame& frame, bool isCalling, FunctionRef<void(Slot)> visit) override;
  void enterHandler(Thread& thread, Frame& frame, std::size_t index, Ref throwable) const override;
  void abandon(Thread& thread, const Frame& frame) const override;
};

/// `code` must have come from translate().
inline Translation& translationOf(const Executable& code) { return static_cast<Translation&>(*code.body); }

/// The code of a verified method that has bytecode. It is translated unless a class of the same file has run it before.
/// Loads no class. Only code that `mayBePatched` can be given an Enter.
const Executable& translate(RuntimeMethod& method, bool mayBePatched);

}  // namespace classload::vm
