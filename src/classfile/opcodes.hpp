#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "classfile/class_file.hpp"

namespace classload::vm {

enum class Opcode : std::uint8_t {
#define CLASSLOAD_OPCODE(code, Name, mnemonic, Format, pops, pushes) Name = (code),
#include "classfile/opcodes.def"
#undef CLASSLOAD_OPCODE
};

inline constexpr std::size_t kOpcodeCount = static_cast<std::size_t>(Opcode::JsrW) + 1;

constexpr bool isBetween(Opcode opcode, Opcode first, Opcode last) { return opcode >= first && opcode <= last; }
/// How far `opcode` comes after `first`.
constexpr int distance(Opcode opcode, Opcode first) { return static_cast<int>(opcode) - static_cast<int>(first); }

/// What follows an opcode.
enum class OperandFormat : std::uint8_t {
  None,
  Local0,  // nothing, but the opcode itself names a local
  Local1,
  Local2,
  Local3,
  Local,           // u1 local
  Byte,            // s1
  ArrayType,       // u1 element type of newarray
  NarrowConstant,  // u1 pool index
  Short,           // s2
  Constant,        // u2 pool index
  Increment,       // u1 local, s1 amount
  Branch,          // s2 distance
  MultiArray,      // u2 pool index, u1 dimensions
  WideBranch,      // s4 distance
  InterfaceCall,   // u2 pool index, u1 argument slots, 0
  DynamicCall,     // u2 pool index, 0, 0
  TableSwitch,
  LookupSwitch,
  Wide,  // u1 opcode, u2 local, and for iinc s2 amount
};

/// The length of an instruction with such operands; 0 where it varies.
constexpr std::uint8_t lengthOf(OperandFormat format) {
  if (format <= OperandFormat::Local3) return 1;
  if (format <= OperandFormat::NarrowConstant) return 2;
  if (format <= OperandFormat::Branch) return 3;
  if (format == OperandFormat::MultiArray) return 4;
  return format <= OperandFormat::DynamicCall ? 5 : 0;
}

/// A row of opcodes.def, which explains the letters in `pops` and `pushes`.
struct OpcodeInfo {
  std::string_view mnemonic;
  std::string_view pops;
  std::string_view pushes;
  OperandFormat format = OperandFormat::None;
  std::uint8_t length = 0;  // 0 for the switches, wide, and bytes that are no opcode

  constexpr bool hasFixedEffect() const { return pops != "*"; }
};

inline constexpr std::array<OpcodeInfo, 256> kOpcodeTable{{
#define CLASSLOAD_OPCODE(code, Name, mnemonic, Format, pops, pushes) \
  {mnemonic, pops, pushes, OperandFormat::Format, lengthOf(OperandFormat::Format)},
#include "classfile/opcodes.def"
#undef CLASSLOAD_OPCODE
}};

/// A compact copy of the instruction lengths. Each step through bytecode depends on one, and this table is faster to
/// read.
inline constexpr std::array<std::uint8_t, 256> kOpcodeLengths = [] {
  std::array<std::uint8_t, 256> lengths{};
  for (std::size_t code = 0; code < lengths.size(); ++code) lengths[code] = kOpcodeTable[code].length;
  return lengths;
}();

/// A byte that is no opcode has an empty mnemonic.
constexpr const OpcodeInfo& opcodeInfo(Opcode opcode) { return kOpcodeTable[static_cast<std::size_t>(opcode)]; }

inline std::int16_t readS2(const std::uint8_t* at) { return static_cast<std::int16_t>(readU2(at)); }
inline std::int32_t readS4(const std::uint8_t* at) { return static_cast<std::int32_t>(readU4(at)); }

/// instructionLength() of an instruction that has no length in the table.
std::size_t variableInstructionLength(ByteSpan bytecode, std::size_t offset);

/// The length of the instruction at `offset`, which is inside `bytecode`; 0 if it is illegal or runs past the end.
inline std::size_t instructionLength(ByteSpan bytecode, std::size_t offset) {
  const std::size_t length = kOpcodeLengths[bytecode[offset]];
  if (length == 0) return variableInstructionLength(bytecode, offset);
  return length <= bytecode.size() - offset ? length : 0;
}

/// For the formats Local0 to Local3.
constexpr std::uint16_t implicitLocal(OperandFormat format) {
  return static_cast<std::uint16_t>(static_cast<int>(format) - static_cast<int>(OperandFormat::Local0));
}

/// The local that the load, store, iinc or ret at `instruction` names, with or without the prefix `wide`.
inline std::uint16_t localOperand(const std::uint8_t* instruction) {
  const OperandFormat format = kOpcodeTable[instruction[0]].format;
  if (format <= OperandFormat::Local3) return implicitLocal(format);
  return format == OperandFormat::Wide ? readU2(instruction + 2) : instruction[1];
}

/// The descriptor of the array that `newarray` makes for its operand; empty if the operand is illegal.
constexpr std::string_view newarrayDescriptor(std::size_t operand) {
  constexpr std::string_view kDescriptors = "[Z[C[F[D[B[S[I[J";
  return operand >= 4 && operand <= 11 ? kDescriptors.substr((operand - 4) * 2, 2) : std::string_view();
}

/// A view of a tableswitch or a lookupswitch whose instructionLength() is not 0. Distances count from the opcode.
class SwitchView {
 public:
  SwitchView(ByteSpan bytecode, std::size_t offset)
      : operands_(bytecode.data() + operandsAt(offset)), isTable_(Opcode{bytecode[offset]} == Opcode::Tableswitch) {}

  /// Operands start at the next multiple of four.
  static constexpr std::size_t operandsAt(std::size_t offset) { return (offset + 4) & ~std::size_t{3}; }

  bool isTable() const { return isTable_; }
  std::int32_t defaultDistance() const { return readS4(operands_); }
  /// The number of cases, without the default.
  std::size_t size() const {
    return isTable_ ? std::size_t{readU4(operands_ + 8) - readU4(operands_ + 4)} + 1 : readU4(operands_ + 4);
  }
  std::int32_t key(std::size_t index) const {
    return isTable_ ? readS4(operands_ + 4) + static_cast<std::int32_t>(index) : readS4(operands_ + 8 + index * 8);
  }
  std::int32_t distance(std::size_t index) const { return readS4(operands_ + 12 + index * (isTable_ ? 4 : 8)); }

 private:
  const std::uint8_t* operands_;
  bool isTable_;
};

}  // namespace classload::vm
