#pragma once

#include <array>
#include <atomic>

#include "interp/translation.hpp"
#include "jit/x64/assembler.hpp"

// What the compiler keeps about a method and its machine code. All of it lives in the arena of the method's class.
//
// A method's code refers only to what that class keeps alive anyway, and assumes nothing that could cease to hold. So
// it never has to be taken back, and may run on after better code has replaced it.
namespace classload::vm::jit {

/// Where a method can be entered: at its start, or at the head of a loop. Each is compiled by itself.
struct EntryPoint {
  const Executable* method = nullptr;
  /// Null for the start.
  Instruction* loopHead = nullptr;
  /// Null before it has been compiled.
  std::atomic<const std::byte*> code{nullptr};
  std::atomic<bool> isRefused{false};
  // The compiler's lock guards these.
  std::uint8_t timesCompiled = 0;
  std::uint8_t timesSampled = 0;
  /// How many instructions its code was made from, inlined ones included.
  std::uint32_t instructions = 0;
  EntryPoint* nextLoop = nullptr;
};

struct CompiledMethod {
  EntryPoint start;
  std::atomic<EntryPoint*> loops{nullptr};

  // See generate/method_shape.hpp. The compiler's lock guards these.
  std::span<const std::uint64_t> liveSlots;
  std::span<const std::uint32_t> loopEnds;
};

inline CompiledMethod* knownCompiledMethodOf(const Executable& code) {
  return translationOf(code).compiled.get<CompiledMethod>();
}

inline CompiledMethod& compiledMethodOf(const Executable& code) {
  return translationOf(code).compiled.getOrMake<CompiledMethod>([&]() -> CompiledMethod& {
    auto& made = code.method->owner->space->arena().make<CompiledMethod>();
    made.start.method = &code;
    return made;
  });
}

/// One piece of machine code.
struct Compilation {
  EntryPoint* entry = nullptr;
  /// Its first byte, and where it is entered.
  const std::byte* base = nullptr;
  const std::byte* code = nullptr;
  /// How many more times it may meet what it was not compiled for, before it is compiled again.
  std::atomic<std::int32_t> missesLeft{0};
};

/// A method within a Compilation: the one that it is for, or one that is inlined.
struct InlinedMethod {
  Compilation* compilation;
  const Executable* code;
  /// Both are null for the outermost.
  const InlinedMethod* caller;
  Instruction* call;
  /// Its first slot, and its frame, counted from those of the outermost.
  std::uint16_t base;
  std::uint16_t depth;
};

/// Why compiled code calls the runtime.
enum class Reason : std::uint8_t {
  Call,
  Allocation,
  LoopPoll,
  ReturnPoll,
  DeepStack,  // the method has only just been called, and its Activation is full
  // For the rest, the interpreter takes over at the instruction.
  Rare,        // it throws, waits, or is seldom needed
  Unlinked,    // it had never run
  Unexpected,  // it has a receiver that it had not met
};

struct SlotInRegister {
  std::uint16_t slot;
  Reg reg;

  bool operator==(const SlotInRegister&) const = default;
};

struct SlotWithConstant {
  std::uint16_t slot;
  std::uint64_t bits;

  bool operator==(const SlotWithConstant&) const = default;
};

/// A place at which compiled code makes a call, with all that it takes to make the interpreter's frames there. Its
/// address follows the call instruction; see Assembler::tag().
struct StatePoint {
  const InlinedMethod* method = nullptr;
  Instruction* at = nullptr;
  /// The live values that are not in their slots.
  const SlotInRegister* registers = nullptr;
  const SlotWithConstant* constants = nullptr;
  std::uint16_t registerCount = 0;
  std::uint16_t constantCount = 0;
  /// What the interpreter would have burnt by here, and compiled code has not.
  std::int32_t fuelOwed = 0;
  Reason reason = Reason::Call;

  bool operator==(const StatePoint&) const = default;
};

/// A StatePoint whose reason is Call. All live values are in their slots, and no fuel is owed.
struct CallPoint : StatePoint {
  /// The StandIn, and the Resume, whose operand is the address of this object.
  std::array<Instruction, 2> position{};
  /// Of the call's return address, from the Compilation's base.
  std::uint32_t returnOffset = 0;

  /// How far the callee's slots and its frame are from those of the outermost method.
  std::size_t calleeBase() const { return method->base + at->b; }
  std::size_t calleeDepth() const { return method->depth + 1U; }
};

}  // namespace classload::vm::jit
