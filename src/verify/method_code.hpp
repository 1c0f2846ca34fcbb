#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "classfile/opcodes.hpp"

namespace classload::vm::verify {

/// Tables by offset start out this large, so that they seldom grow.
inline constexpr std::size_t kUsualCodeBytes = 512;

/// The method under verification, the instruction that is being looked at, and where instructions start.
class MethodCode {
 public:
  explicit MethodCode(std::pmr::memory_resource* memory) : starts_(memory) {}

  void open(const ClassFile& file, const MethodInfo& method);

  const MethodInfo& method() const { return *method_; }
  const Code& code() const { return code_; }
  std::size_t size() const { return code_.bytecode.size(); }
  const std::uint8_t* at(std::size_t offset) const { return code_.bytecode.data() + offset; }

  /// Makes the instruction at `offset` the one that errors name, and returns its length. Refuses an illegal one.
  std::size_t visit(std::size_t offset) {
    visited_ = offset;
    const std::size_t length = instructionLength(code_.bytecode, offset);
    if (length == 0) refuseInstruction();
    return length;
  }
  void visitNothing() { visited_ = SIZE_MAX; }
  std::optional<std::size_t> visited() const { return visited_ < size() ? std::optional(visited_) : std::nullopt; }

  /// Refuses the method unless its code is a run of whole, legal instructions.
  void findInstructions() {
    if (!areStartsMarked_) markInstructions();
  }
  bool isInstruction(std::size_t offset) {
    // Many short methods only ever ask about offset 0, so this saves scanning their code.
    if (offset == 0) return true;
    findInstructions();
    return offset < size() && starts_[offset] != 0;
  }
  bool isInstructionOrEnd(std::size_t offset) { return offset == size() || isInstruction(offset); }

  /// Where the branch, goto or jsr at `offset` leads. A target before the code comes out as one far beyond it.
  std::size_t branchTarget(std::size_t offset) const {
    const bool isWide = kOpcodeTable[*at(offset)].format == OperandFormat::WideBranch;
    return target(offset, isWide ? readS4(at(offset) + 1) : readS2(at(offset) + 1));
  }
  static std::size_t target(std::size_t offset, std::int64_t distance) {
    return offset + static_cast<std::size_t>(distance);
  }

  /// The three offsets of an exception handler must lie on instructions.
  void checkOffsets(const ExceptionHandler& handler);

 private:
  void markInstructions();
  [[noreturn]] void refuseInstruction() const;

  const MethodInfo* method_ = nullptr;
  Code code_;
  std::size_t visited_ = SIZE_MAX;
  std::pmr::vector<std::uint8_t> starts_;  // by offset
  bool areStartsMarked_ = false;
};

}  // namespace classload::vm::verify
