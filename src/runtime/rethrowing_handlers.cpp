#include "runtime/rethrowing_handlers.hpp"

#include <optional>
#include <vector>

#include "classfile/code_flow.hpp"

namespace classload::vm {
namespace {

/// The local variable that the instruction names, if it is `general` or one of the four short forms from `first` on.
std::optional<std::size_t> localNamedBy(const std::uint8_t* instruction, Opcode general, Opcode first) {
  if (opcodeBehindWide(instruction) == general) {
    return Opcode{instruction[0]} == Opcode::Wide ? readU2(instruction + 2) : instruction[1];
  }
  const std::size_t index = instruction[0] - static_cast<std::size_t>(first);
  return index < 4 ? std::optional(index) : std::nullopt;
}

bool isReturn(Opcode opcode) { return opcode >= Opcode::Ireturn && opcode <= Opcode::Return; }

/// Follows every path from a handler.
class HandlerPaths {
 public:
  HandlerPaths(const Code& code, std::size_t start, std::size_t caught)
      : code_(code), start_(start), caught_(caught), isSeen_(code.bytecode.size()) {}

  bool allRethrow() {
    ahead_.push_back(next(start_));
    while (!ahead_.empty()) {
      const std::size_t offset = ahead_.back();
      ahead_.pop_back();
      // Compilers put a handler after the code that it guards, so a path that goes back has left it.
      if (offset <= start_ || offset >= isSeen_.size()) return false;
      if (isSeen_[offset]) continue;
      isSeen_[offset] = true;
      if (!follow(offset)) return false;
    }
    return rethrows_;
  }

 private:
  std::size_t next(std::size_t offset) const { return offset + instructionLength(code_.bytecode, offset); }
  Opcode opcodeAt(std::size_t offset) const { return Opcode{code_.bytecode[offset]}; }

  bool isRethrow(std::size_t offset) const {
    if (localNamedBy(&code_.bytecode[offset], Opcode::Aload, Opcode::Aload0) != caught_) return false;
    offset = next(offset);
    return opcodeAt(opcodeAt(offset) == Opcode::Checkcast ? next(offset) : offset) == Opcode::Athrow;
  }

  bool follow(std::size_t offset) {
    if (isRethrow(offset)) return rethrows_ = true;
    const Opcode opcode = opcodeAt(offset);
    if (isReturn(opcode) || opcode == Opcode::Athrow) return false;
    if (localNamedBy(&code_.bytecode[offset], Opcode::Astore, Opcode::Astore0) == caught_) return false;
    if (fallsThrough(opcode)) ahead_.push_back(next(offset));
    for (const std::size_t target : jumpTargets(code_.bytecode, offset)) ahead_.push_back(target);
    for (std::size_t index = 0; index < code_.handlerCount(); ++index) {
      const ExceptionHandler inner = code_.handler(index);
      if (inner.start > start_ && inner.start <= offset && offset < inner.end && inner.catchType != 0) {
        ahead_.push_back(inner.handler);
      }
    }
    return true;
  }

  const Code& code_;
  std::size_t start_;
  std::size_t caught_;
  std::vector<bool> isSeen_;
  std::vector<std::size_t> ahead_;
  bool rethrows_ = false;
};

}  // namespace

bool alwaysRethrows(const RuntimeMethod& method, std::size_t offset) {
  const Code code = method.owner->file.keepWhole().code(*method.info);
  if (Opcode{code.bytecode[offset]} == Opcode::Athrow) return true;
  const std::optional<std::size_t> caught = localNamedBy(&code.bytecode[offset], Opcode::Astore, Opcode::Astore0);
  return caught && HandlerPaths(code, offset, *caught).allRethrow();
}

}  // namespace classload::vm
