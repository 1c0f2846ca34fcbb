#include "diagnose/error_handlers.hpp"

#include "classfile/opcodes.hpp"
#include "link/engine.hpp"

namespace classload::vm {
namespace {

bool isOneOf(const std::uint8_t* at, Opcode general, Opcode firstShort) {
  const int fromShort = *at - static_cast<int>(firstShort);
  return Opcode{*at} == general || (fromShort >= 0 && fromShort < 4);
}

/// Whether the handler at `start` stores what it caught, and throws that again before the local is used for more.
bool rethrows(ByteSpan code, std::size_t start) {
  if (!isOneOf(&code[start], Opcode::Astore, Opcode::Astore0)) return false;
  const std::uint16_t local = localOperand(&code[start]);
  for (std::size_t offset = start + instructionLength(code, start); offset < code.size();) {
    const std::uint8_t* at = &code[offset];
    offset += instructionLength(code, offset);
    if (isOneOf(at, Opcode::Astore, Opcode::Astore0) && localOperand(at) == local) return false;
    if (isOneOf(at, Opcode::Aload, Opcode::Aload0) && localOperand(at) == local && offset < code.size() &&
        Opcode{code[offset]} == Opcode::Athrow) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool isUnderHandlerFor(Mutator& mutator, const RuntimeMethod& method, std::size_t offset, const JavaException& error) {
  const ClassFile& file = *method.owner->file;
  const Code code = file.code(*method.info);
  for (std::size_t i = 0; i < code.handlerCount(); ++i) {
    const ExceptionHandler handler = code.handler(i);
    if (offset < handler.start || offset >= handler.end || handler.catchType == 0) continue;
    if (mutator.world().engine->isInstance(mutator, error, file.pool.className(handler.catchType)) &&
        !rethrows(code.bytecode, handler.handler)) {
      return true;
    }
  }
  return false;
}

}  // namespace classload::vm
