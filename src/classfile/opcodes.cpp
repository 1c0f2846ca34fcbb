#include "classfile/opcodes.hpp"

namespace classload::vm {
namespace {

std::size_t wideLength(ByteSpan rest) {
  if (rest.size() < 2) return 0;
  const OperandFormat format = kOpcodeTable[rest[1]].format;
  if (format == OperandFormat::Increment) return 6;
  return format == OperandFormat::Local ? 4 : 0;
}

std::size_t switchLength(ByteSpan bytecode, std::size_t offset, bool isTable) {
  const std::size_t operandsAt = SwitchView::operandsAt(offset);
  const std::size_t casesAt = operandsAt + (isTable ? 12 : 8);
  if (casesAt > bytecode.size()) return 0;
  const std::int64_t first = readS4(&bytecode[operandsAt + 4]);
  const std::int64_t cases = isTable ? readS4(&bytecode[operandsAt + 8]) - first + 1 : first;
  if (cases < (isTable ? 1 : 0)) return 0;
  return casesAt - offset + static_cast<std::size_t>(cases) * (isTable ? 4 : 8);
}

}  // namespace

std::size_t variableInstructionLength(ByteSpan bytecode, std::size_t offset) {
  std::size_t length = 0;
  switch (Opcode{bytecode[offset]}) {
    case Opcode::Wide: length = wideLength(bytecode.subspan(offset)); break;
    case Opcode::Tableswitch: length = switchLength(bytecode, offset, true); break;
    case Opcode::Lookupswitch: length = switchLength(bytecode, offset, false); break;
    default: break;
  }
  return length <= bytecode.size() - offset ? length : 0;
}

}  // namespace classload::vm
