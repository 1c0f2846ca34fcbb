#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "classfile/constant_pool_writer.hpp"
#include "classfile/opcodes.hpp"

namespace classload::vm {

/// A place in a method's code: get it from newLabel(), jump to it at any time, and bind() it once.
enum class Label : std::uint32_t {};

/// Assembles the code of one method. It picks the short and wide forms, and writes what it is told even if that is
/// nonsense. A `type` is the first letter of a descriptor.
class CodeWriter {
 public:
  CodeWriter(ConstantPoolWriter& pool, unsigned argumentSlots) : pool_(pool), argumentSlots_(argumentSlots) {}

  /// An instruction without operands.
  CodeWriter& op(Opcode opcode);
  CodeWriter& raw(ByteSpan bytes);
  CodeWriter& pushInt(std::int32_t value);
  CodeWriter& pushString(std::string_view text) { return pushConstant(pool_.string(text)); }
  /// The right one of ldc, ldc_w and ldc2_w.
  CodeWriter& pushConstant(std::uint16_t index);

  CodeWriter& load(char type, unsigned slot);
  CodeWriter& store(char type, unsigned slot);
  /// Loads every parameter of `methodDescriptor`, the first one from `firstSlot`.
  CodeWriter& loadParameters(std::string_view methodDescriptor, unsigned firstSlot);
  /// A load, a store or ret in its long form.
  CodeWriter& local(Opcode opcode, unsigned slot);
  CodeWriter& increment(unsigned slot, std::int16_t amount);
  /// Takes 'V' too.
  CodeWriter& returnValue(char type);

  CodeWriter& field(Opcode opcode, std::string_view owner, std::string_view name, std::string_view descriptor);
  /// `onInterface` is for invokestatic and invokespecial; invokeinterface implies it.
  CodeWriter& invoke(Opcode opcode, std::string_view owner, std::string_view name, std::string_view descriptor,
                     bool onInterface = false);
  /// new, anewarray, checkcast or instanceof.
  CodeWriter& withClass(Opcode opcode, std::string_view className);
  /// The right one of newarray, anewarray and multianewarray, for lengths of the first `dimensions` on the stack.
  CodeWriter& newArray(std::string_view arrayDescriptor, unsigned dimensions = 1);

  Label newLabel();
  CodeWriter& bind(Label label);
  /// Throws Error if `label` is not bound.
  std::size_t offsetOf(Label label) const;
  CodeWriter& jump(Opcode opcode, Label target);
  /// A tableswitch if the keys have no gaps, and else a lookupswitch.
  CodeWriter& switchOn(const std::map<std::int32_t, Label>& cases, Label otherwise);
  /// An empty `className` catches everything.
  CodeWriter& handler(Label start, Label end, Label target, std::string_view className = {});

  /// These two replace what would be worked out.
  void setMaxStack(std::uint16_t slots) { maxStack_ = slots; }
  void setMaxLocals(std::uint16_t slots) { maxLocals_ = slots; }
  AttributeTable& attributes() { return attributes_; }
  std::size_t size() const { return code_.size(); }
  bool empty() const { return code_.size() == 0; }

  /// The code so far, with its jumps filled in and its sizes worked out; valid until this writer is next used.
  /// Throws Error for a label that is not bound or is out of reach.
  Code resolve();
  /// The body of the Code attribute.
  ByteWriter finish();

 private:
  struct Jump {
    std::size_t instructionAt;
    std::size_t operandAt;
    std::size_t width;
    Label target;
  };
  struct Handler {
    Label start;
    Label end;
    Label target;
    std::uint16_t catchType;
  };

  CodeWriter& typedLocal(Opcode longForm, Opcode shortForm, char type, unsigned slot);
  void leaveRoomForJump(std::size_t instructionAt, std::size_t width, Label target);

  ConstantPoolWriter& pool_;
  unsigned argumentSlots_;
  ByteWriter code_;
  ByteWriter handlerTable_;
  std::vector<std::optional<std::size_t>> labels_;
  std::vector<Jump> jumps_;
  std::vector<Handler> handlers_;
  std::optional<std::uint16_t> maxStack_;
  std::optional<std::uint16_t> maxLocals_;
  AttributeTable attributes_;
};

}  // namespace classload::vm
