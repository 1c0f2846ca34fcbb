#include "diagnose/check/error_handlers.hpp"

#include <set>

#include "classfile/code_flow.hpp"
#include "link/engine.hpp"

namespace classload::vm {
namespace {

bool isOneOf(const std::uint8_t* at, Opcode general, Opcode firstShort) {
  const int fromShort = *at - static_cast<int>(firstShort);
  return Opcode{*at} == general || (fromShort >= 0 && fromShort < 4);
}

/// Whether every way on from the handler at `start` ends in throwing what it caught again.
bool alwaysRethrows(ByteSpan code, std::size_t start) {
  if (Opcode{code[start]} == Opcode::Athrow) return true;
  if (!isOneOf(&code[start], Opcode::Astore, Opcode::Astore0)) return false;
  const std::uint16_t local = localOperand(&code[start]);
  std::set<std::size_t> seen;
  for (std::vector ways{start + instructionLength(code, start)}; !ways.empty();) {
    const std::size_t offset = ways.back();
    ways.pop_back();
    if (offset <= start || offset >= code.size()) return false;  // it tries again
    if (!seen.insert(offset).second) continue;
    const std::uint8_t* at = &code[offset];
    const std::size_t next = offset + instructionLength(code, offset);
    if (isOneOf(at, Opcode::Astore, Opcode::Astore0) && localOperand(at) == local) return false;
    if (isOneOf(at, Opcode::Aload, Opcode::Aload0) && localOperand(at) == local && next < code.size() &&
        Opcode{code[next]} == Opcode::Athrow) {
      continue;
    }
    const std::vector<std::size_t> targets = jumpTargets(code, offset);
    const bool goesOn = fallsThrough(Opcode{*at});
    if (!goesOn && targets.empty() && Opcode{*at} != Opcode::Ret) return false;
    ways.insert(ways.end(), targets.begin(), targets.end());
    if (goesOn) ways.push_back(next);
  }
  return true;
}

/// Whether every way on from the handler at `start` ends in throwing something.
bool alwaysThrows(ByteSpan code, std::size_t start) {
  std::set<std::size_t> seen;
  for (std::vector ways{start}; !ways.empty();) {
    const std::size_t offset = ways.back();
    ways.pop_back();
    if (offset < start || offset >= code.size()) return false;  // it tries again
    if (!seen.insert(offset).second) continue;
    const Opcode opcode{code[offset]};
    if (isBetween(opcode, Opcode::Ireturn, Opcode::Return)) return false;
    const std::vector<std::size_t> targets = jumpTargets(code, offset);
    ways.insert(ways.end(), targets.begin(), targets.end());
    if (fallsThrough(opcode)) ways.push_back(offset + instructionLength(code, offset));
  }
  return true;
}

bool hasHandler(Mutator& mutator, const RuntimeMethod& method, std::size_t offset, const JavaException& error,
                bool (*givesUp)(ByteSpan code, std::size_t handler)) {
  const ClassFile& file = method.owner->file.keepWhole();
  const Code code = file.code(*method.info);
  for (std::size_t i = 0; i < code.handlerCount(); ++i) {
    const ExceptionHandler handler = code.handler(i);
    if (offset < handler.start || offset >= handler.end || handler.catchType == 0) continue;
    if (mutator.world().get<Engine>().isInstance(mutator, error, file.pool.className(handler.catchType)) &&
        !givesUp(code.bytecode, handler.handler)) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool isUnderHandlerFor(Mutator& mutator, const RuntimeMethod& method, std::size_t offset, const JavaException& error) {
  return hasHandler(mutator, method, offset, error, alwaysRethrows);
}

bool recoversFrom(Mutator& mutator, const RuntimeMethod& method, std::size_t offset, const JavaException& error) {
  return hasHandler(mutator, method, offset, error, alwaysThrows);
}

}  // namespace classload::vm
