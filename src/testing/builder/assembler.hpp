#pragma once

#include <classload/testing/class_builder.hpp>

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "classfile/code_writer.hpp"

namespace classload::vm {

/// The index of `value` in `pool`.
std::uint16_t poolValue(ConstantPoolWriter& pool, const testing::ClassBuilder::Value& value);

/// Reads the notation of docs/testing-loaders.md into the code of one method. Throws Error for what is not in it.
class Assembler {
 public:
  Assembler(CodeWriter& code, ConstantPoolWriter& pool) : code_(code), pool_(pool) {}

  void assemble(std::string_view text);
  /// Throws Error if a label is used and not defined.
  void checkLabels() const;
  /// Whether the text had a `.frames`.
  bool hasOwnFrames() const { return hasOwnFrames_; }

 private:
  struct NamedLabel {
    Label label;
    bool isBound = false;
  };

  void statement();
  void directive(std::string_view name);
  void instruction(Opcode opcode);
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
  std::span<const std::string> words_;  // what is left of the statement being read
  std::map<std::string, NamedLabel> labels_;
  bool hasOwnFrames_ = false;
};

}  // namespace classload::vm
