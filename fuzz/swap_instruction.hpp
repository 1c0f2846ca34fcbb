#pragma once

#include <random>

#include "classfile/class_file.hpp"
#include "classfile/opcodes.hpp"
#include "sandpit.hpp"

namespace classload::fuzz {

/// The offsets of a class file's instructions; none if it is malformed.
inline std::vector<std::size_t> instructionsOf(Input input) try {
  vm::Arena arena;
  const vm::ClassFile file = vm::parseClassFile(copyOf(input), {}, arena);
  std::vector<std::size_t> offsets;
  for (const vm::MethodInfo& method : file.methods) {
    const vm::ByteSpan code = method.codeAt != 0 ? file.code(method).bytecode : vm::ByteSpan();
    for (std::size_t at = 0, length = 0; at < code.size() && (length = vm::instructionLength(code, at)) != 0;) {
      offsets.push_back(static_cast<std::size_t>(&code[at] - file.bytes.data()));
      at += length;
    }
  }
  return offsets;
} catch (const LinkageError&) {
  return {};
}

/// Replaces one instruction by another with the same effect on the operand stack. Unlike most changes of bytes, that
/// leaves code that verifies. Returns false if it found nothing to replace.
inline bool swapInstruction(std::span<std::uint8_t> classFile, std::minstd_rand& random) {
  constexpr int kTries = 2000;
  const std::vector<std::size_t> offsets = instructionsOf(classFile);
  for (int attempt = 0; attempt < kTries && !offsets.empty(); ++attempt) {
    std::uint8_t& opcode = classFile[offsets[random() % offsets.size()]];
    const auto other = static_cast<std::uint8_t>(random() % vm::kOpcodeCount);
    const vm::OpcodeInfo& old = vm::kOpcodeTable[opcode];
    const vm::OpcodeInfo& fresh = vm::kOpcodeTable[other];
    const bool hasSameOperands = old.length == 1 ? fresh.length == 1 : old.format == fresh.format;
    if (other != opcode && hasSameOperands && old.hasFixedEffect() && old.pops == fresh.pops &&
        old.pushes == fresh.pushes && old.pushes != "A") {
      opcode = other;
      return true;
    }
  }
  return false;
}

}  // namespace classload::fuzz
