#pragma once

#include "interp/liveness.hpp"
#include "jit/code_memory.hpp"
#include "jit/compiled_method.hpp"

namespace classload::vm::jit {

/// What follows from a method's translated code alone: its live slots and its loops. It is worked out once.
class MethodShape {
 public:
  /// False for a method that has subroutines or is too large.
  static bool canCompile(const Executable& code);
  /// `memory` is counted for it.
  MethodShape(const Executable& code, CodeMemory& memory);

  const Liveness& liveness() const { return liveness_; }
  /// Whether a jump leads back to this instruction.
  bool isLoopHead(std::size_t index) const { return loopEnds_[index] != 0; }
  /// One past the last such jump.
  std::size_t loopEnd(std::size_t head) const { return loopEnds_[head]; }
  bool isInLoop(std::size_t index) const;

 private:
  Liveness liveness_;
  std::span<const std::uint32_t> loopEnds_;
};

/// Visits the instructions to which the one at `index` may jump.
void forEachJumpTarget(const Translation& translation, std::size_t index, FunctionRef<void(std::size_t)> visit);

/// How many instructions can be reached without passing one that has never run. It stops counting above `most`.
std::size_t countLinkedInstructions(const Translation& translation, std::size_t most);

}  // namespace classload::vm::jit
