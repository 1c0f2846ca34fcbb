#pragma once

#include "classfile/opcodes.hpp"
#include "interp/code_builder.hpp"

namespace classload::vm {

/// Translates the bytecode at `at`, which neither branches nor returns nor throws.
void translatePlain(CodeBuilder& builder, const RuntimeMethod& method, const ConstantPool& pool,
                    const std::uint8_t* at);

/// The op that is as far from `firstOp` as `opcode` is from `firstOpcode`.
constexpr Op opAfter(Op firstOp, Opcode opcode, Opcode firstOpcode) {
  return static_cast<Op>(static_cast<int>(firstOp) + static_cast<int>(opcode) - static_cast<int>(firstOpcode));
}

}  // namespace classload::vm
