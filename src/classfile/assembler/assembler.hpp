#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "classfile/code_writer.hpp"

namespace classload::vm {

using Literal = std::variant<bool, std::int32_t, std::int64_t, float, double, std::string>;

/// The index of `value` in `pool`.
std::uint16_t poolValue(ConstantPoolWriter& pool, const Literal& value);

/// Reads the notation of docs/testing-loaders.md into the code of one method. Throws Error for what is not in it.
class Assembler {
 public:
  /// Gives the slot for the operand of a load, a store or iinc. `kind` is one of "IJFDA".
  using SlotFor = std::function<unsigned(const std::string& operand, char kind, bool isWritten)>;

  /// Without `slotFor`, the operand of such an instruction is the number of its slot.
  Assembler(CodeWriter& code, ConstantPoolWriter& pool, SlotFor slotFor = {})
      : code_(code), pool_(pool), slotFor_(std::move(slotFor)) {}

  void assemble(std::string_view text);
  /// Throws Error if a label is used and not defined.
  void checkLabels() const;
  /// Whether the text had a `.frames`.
  bool hasOwnFrames() const { return hasOwnFrames_; }
  /// Whether the text had a `.frames`, `.bytes`, `.stack` or `.locals`, which serve to write broken code.
  bool hasRawParts() const { return hasRawParts_; }

 private:
  struct NamedLabel {
    Label label;
    bool isBound = false;
  };

  void statement();
  void directive(std::string_view name);
  void instruction(Opcode opcode);
  void withVariable(Opcode opcode);
  void withConstant(Opcode opcode);
  void withMember(Opcode opcode);
  void switchCases();
  NamedLabel& labelNamed(const std::string& name);

  const std::string& word();
  bool takeIf(std::string_view keyword);
  Label label() { return labelNamed(word()).label; }
  template <class Number>
  Number number();
  std::uint16_t constant();
  ByteWriter remainingBytes();

  CodeWriter& code_;
  ConstantPoolWriter& pool_;
  SlotFor slotFor_;
  std::span<const std::string> words_;  // what is left of the statement being read
  std::map<std::string, NamedLabel> labels_;
  bool hasOwnFrames_ = false;
  bool hasRawParts_ = false;
};

}  // namespace classload::vm
