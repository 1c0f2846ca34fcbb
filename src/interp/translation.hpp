#pragma once

#include <vector>

#include "base/spin_lock.hpp"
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

/// What only slow paths need to know of an instruction.
struct Site {
  /// Of the bytecode that it came from.
  std::uint16_t offset = 0;
  std::uint16_t argumentSlots = 0;
  /// What a Link has been linked to. It may not be published yet: a class may still be initializing.
  Op linked = Op::Link;
  std::uint8_t uses = 0;
};

struct TranslatedHandler {
  /// Offsets in the bytecode, and the class that it catches.
  ExceptionHandler original;
  Instruction* entry;
};

/// One method's translated code. It lives in the arena of the method's class.
struct Translation {
  std::span<Instruction> code;
  std::span<Site> sites;
  std::span<TranslatedHandler> handlers;
  /// Where the operands start, which is where a handler finds its exception.
  std::uint16_t firstOperand = 0;
  bool hasSubroutines = false;
  SpinLock linkLock;
  /// Made by the first collection that finds the method on a stack; see liveness.hpp.
  std::span<const std::uint64_t> liveSlots;

  Site& siteOf(const Instruction* at) const { return sites[at - code.data()]; }
};

/// Translates a verified method that has bytecode. Loads no class.
const Executable& translate(RuntimeMethod& method);

}  // namespace classload::vm
