#include "verify/method_code.hpp"

#include <algorithm>

#include "verify/fault.hpp"

namespace classload::vm::verify {

void MethodCode::open(const ClassFile& file, const MethodInfo& method) {
  method_ = &method;
  code_ = file.code(method);
  visitNothing();
  areStartsMarked_ = false;
}

[[gnu::noinline]] void MethodCode::markInstructions() {
  const ByteSpan bytecode = code_.bytecode;
  if (starts_.size() < bytecode.size()) starts_.resize(std::max(bytecode.size(), kUsualCodeBytes));
  std::uint8_t* starts = starts_.data();
  std::fill_n(starts, bytecode.size(), 0);
  for (std::size_t offset = 0; offset < bytecode.size();) {
    const std::size_t length = instructionLength(bytecode, offset);
    if (length == 0) visit(offset);
    starts[offset] = 1;
    offset += length;
  }
  areStartsMarked_ = true;
}

void MethodCode::refuseInstruction() const {
  const std::uint8_t opcode = *at(visited_);
  if (opcode >= kOpcodeCount) refuse("Bad instruction ", opcode);
  refuse("Malformed or incomplete instruction");
}

void MethodCode::checkOffsets(const ExceptionHandler& handler) {
  if (!isInstruction(handler.start) || !isInstructionOrEnd(handler.end)) {
    refuse<Fault::Kind::Malformed>("Illegal exception table range ", handler.start, " to ", handler.end);
  }
  if (!isInstruction(handler.handler)) {
    refuse<Fault::Kind::Malformed>("Illegal exception table handler ", handler.handler);
  }
}

}  // namespace classload::vm::verify
