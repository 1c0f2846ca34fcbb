#pragma once

#include <string_view>
#include <vector>

#include "classfile/assembler/assembler.hpp"
#include "classfile/assembler/type_flow.hpp"
#include "classfile/names.hpp"

namespace classload::vm {

/// Code that a host has written: the body of a new method, or a part to be inserted. An editor must not write code that
/// the verifier would refuse, so this checks all that can be checked with no other class at hand.
class NewCode {
 public:
  /// A part is put between two nops, so that frames at its ends fall on instructions of its own.
  enum class Kind : std::uint8_t { Method, Part };

  /// Throws Error.
  NewCode(Kind kind, std::string_view text, ConstantPoolWriter& pool, std::uint16_t majorVersion,
          Assembler::SlotFor slotFor = {});

  /// Its sizes are not set.
  Code code() const { return {.bytecode = bytecode_, .handlerTable = handlerTable_}; }
  const std::vector<std::uint16_t>& instructions() const { return instructions_; }

  /// The types in it if it starts with `start`. Throws Error if they are unsound.
  InferredTypes check(const MethodShape& method, const TypeState& start, const ConstantPool& pool) const;

 private:
  Kind kind_;
  std::vector<std::uint8_t> bytecode_;
  std::vector<std::uint8_t> handlerTable_;
  std::vector<std::uint16_t> instructions_;
};

inline constexpr std::size_t kMaxCodeBytes = 65535;

/// Throws Error if a method cannot have `bytes` of code.
void checkCodeSize(std::size_t bytes);

/// One of "IJFDA", as in opcodes.def, or '-' for a slot that holds no value of its own.
char kindOfSlot(std::string_view type);
/// Those of all `slots`.
std::string kindsOfSlots(std::span<const SlotType> slots);

/// The most slots that the stack has in any of `types`.
std::size_t deepestStack(const InferredTypes& types);

/// The rules for the names in a class file of this version.
NameRules nameRulesFor(std::uint16_t majorVersion);

}  // namespace classload::vm
