#pragma once

#include <classload/errors.hpp>

#include <array>
#include <span>

#include "runtime/dispatch.hpp"
#include "runtime/frame.hpp"

namespace classload::vm {

/// See ops.def. Those from Link on are the loop's own.
enum class Op : std::uint16_t {
#define CLASSLOAD_OP(Name, ...) Name,
#include "interp/ops.def"
#undef CLASSLOAD_OP
  Link,     // rewrites its instruction
  Leave,    // returns to C++
  Enter,    // goes on in compiled code; see compiler.hpp
  Resume,   // the same after a StandIn
  StandIn,  // is never run: it is the position of a frame whose compiled code is making a call
};

/// Distances are in bytes of translated code. The last is the default's.
struct SwitchTable {
  std::span<const std::int32_t> keys;
  std::span<std::int32_t> distances;
};

/// An invokedynamic or a signature-polymorphic call.
struct LinkedCall {
  const Executable* target;
  Ref appendix;
  std::uint16_t argumentSlots;
  bool hasReceiver;
};

struct Instruction;

union Operand {
  Slot constant;
  struct {
    std::int32_t immediate;
    /// Of a branch: to its target. Of a return: from the method's start. Both in bytes of translated code.
    std::int32_t distance;
  } pair;
  std::array<std::uint16_t, 2> moreSources;
  std::size_t offset;
  void* address;
  RuntimeClass* type;
  const RuntimeField* field;
  const Executable* code;
  const SwitchTable* table;
  CallSite* callSite;
  const LinkedCall* linkedCall;
  const JavaException::Parts* failure;
  /// Of a StandIn: the call that it stands for.
  Instruction* original;
};

struct Instruction {
  /// Linking sets the operand once, and then changes the op. Use currentOp() where another thread may be linking.
  Op op;
  std::uint16_t a = 0;
  std::uint16_t b = 0;
  std::uint16_t c = 0;
  Operand operand{};

  Op currentOp() const {
    return static_cast<Op>(__atomic_load_n(reinterpret_cast<const std::uint16_t*>(&op), __ATOMIC_ACQUIRE));
  }
  void publish(Op linked) {
    __atomic_store_n(reinterpret_cast<std::uint16_t*>(&op), static_cast<std::uint16_t>(linked), __ATOMIC_RELEASE);
  }

  Instruction* after(std::ptrdiff_t distance) {
    return reinterpret_cast<Instruction*>(reinterpret_cast<std::byte*>(this) + distance);
  }
};

inline constexpr std::int32_t kInstructionBytes = sizeof(Instruction);
static_assert(kInstructionBytes == 16);

/// The instruction under way in a frame of the interpreter's.
inline Instruction* instructionOf(const Frame& frame) { return static_cast<Instruction*>(frame.position); }

}  // namespace classload::vm
