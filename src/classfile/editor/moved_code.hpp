#pragma once

#include <optional>
#include <span>
#include <vector>

#include "classfile/assembler/type_state.hpp"
#include "classfile/code_writer.hpp"
#include "classfile/cursor.hpp"

namespace classload::vm {

/// Copies instructions to a CodeWriter, between which other code may be put, and tells where each one has gone.
/// An offset is one in the original. A function that needs one to be the start of an instruction throws FormatFault.
class MovedCode {
 public:
  /// `instructions` are the offsets of those in `bytecode`, and `bytecodeAt` is its place in the file, for errors.
  MovedCode(CodeWriter& out, ByteSpan bytecode, std::span<const std::uint16_t> instructions,
            std::size_t bytecodeAt = 0);

  /// Where jumps to the instruction at `offset` go. `offset` may also be the end of the code.
  Label at(std::size_t offset) const;
  /// Where the jump at `offset` goes, if it has the short form.
  std::optional<Label> shortJumpTarget(std::size_t offset) const;
  /// Writes the instruction at `offset`. With `isFar`, a jump gets a form that reaches anywhere.
  void copy(std::size_t offset, bool isFar = false);

  // These need all labels to be bound.
  std::size_t newOffset(std::size_t offset) const { return out_->offsetOf(at(offset)); }
  /// For tables that the JVM does not hold to the starts of instructions.
  std::size_t newOffsetAround(std::size_t offset) const;
  /// `state` with the new offsets of the instructions that its uninitialized objects come from.
  TypeState newState(TypeState state) const;

 private:
  Label target(std::size_t offset, std::int64_t jumpDistance) const;

  CodeWriter* out_;
  ByteSpan bytecode_;
  std::span<const std::uint16_t> instructions_;
  std::size_t bytecodeAt_;
  std::vector<Label> labels_;  // for each instruction, and for the end
};

// The attributes of a Code that hold offsets, for the code as it has been moved. Each function throws FormatFault.

/// Code that is put before the first instruction counts as part of the first line.
ByteWriter movedLineNumbers(Cursor body, const MovedCode& code);
/// For a LocalVariableTable or a LocalVariableTypeTable. The parameters' ranges still start at 0.
ByteWriter movedVariables(Cursor body, const MovedCode& code, std::size_t parameterSlots);
/// `newHandlers` has the new index of each entry of the exception table, or nullopt if it is gone.
ByteWriter movedTypeAnnotations(Cursor body, const MovedCode& code,
                                std::span<const std::optional<std::size_t>> newHandlers);

}  // namespace classload::vm
