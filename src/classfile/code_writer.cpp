#include "classfile/code_writer.hpp"

#include <classload/errors.hpp>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "classfile/code_flow.hpp"
#include "classfile/descriptor.hpp"

namespace classload::vm {
namespace {

Opcode plus(Opcode opcode, std::int64_t distance) { return static_cast<Opcode>(static_cast<int>(opcode) + distance); }

// Loads, stores and returns each come in the order int, long, float, double, reference.
unsigned rankOf(char type) {
  if (isReference(type)) return 4;
  const std::size_t rank = std::string_view("IJFD").find(type);
  return rank == std::string_view::npos ? 0 : static_cast<unsigned>(rank);
}

}  // namespace

CodeWriter& CodeWriter::op(Opcode opcode) {
  code_.u1(static_cast<std::uint8_t>(opcode));
  return *this;
}

CodeWriter& CodeWriter::raw(ByteSpan bytes) {
  code_.append(bytes);
  return *this;
}

CodeWriter& CodeWriter::pushInt(std::int32_t value) {
  if (value >= -1 && value <= 5) return op(plus(Opcode::Iconst0, value));
  if (!std::in_range<std::int16_t>(value)) return pushConstant(pool_.intValue(value));
  if (std::in_range<std::int8_t>(value)) {
    op(Opcode::Bipush).code_.u1(value);
  } else {
    op(Opcode::Sipush).code_.u2(value);
  }
  return *this;
}

CodeWriter& CodeWriter::pushConstant(std::uint16_t index) {
  if (slotsOf(constantDescriptor(pool_.view(), index)[0]) == 2) {
    op(Opcode::Ldc2W).code_.u2(index);
  } else if (index > UINT8_MAX) {
    op(Opcode::LdcW).code_.u2(index);
  } else {
    op(Opcode::Ldc).code_.u1(index);
  }
  return *this;
}

CodeWriter& CodeWriter::typedLocal(Opcode longForm, Opcode shortForm, char type, unsigned slot) {
  return slot < 4 ? op(plus(shortForm, rankOf(type) * 4 + slot)) : local(plus(longForm, rankOf(type)), slot);
}

CodeWriter& CodeWriter::load(char type, unsigned slot) { return typedLocal(Opcode::Iload, Opcode::Iload0, type, slot); }

CodeWriter& CodeWriter::store(char type, unsigned slot) {
  return typedLocal(Opcode::Istore, Opcode::Istore0, type, slot);
}

CodeWriter& CodeWriter::loadParameters(std::string_view methodDescriptor, unsigned firstSlot) {
  unsigned slot = firstSlot;
  for (const std::string_view type : parameterTypes(methodDescriptor)) {
    load(type[0], slot);
    slot += slotsOf(type[0]);
  }
  return *this;
}

CodeWriter& CodeWriter::local(Opcode opcode, unsigned slot) {
  if (slot > UINT8_MAX) {
    op(Opcode::Wide).op(opcode).code_.u2(slot);
  } else {
    op(opcode).code_.u1(slot);
  }
  return *this;
}

CodeWriter& CodeWriter::increment(unsigned slot, std::int16_t amount) {
  if (slot > UINT8_MAX || !std::in_range<std::int8_t>(amount)) {
    op(Opcode::Wide).op(Opcode::Iinc).code_.u2(slot).u2(amount);
  } else {
    op(Opcode::Iinc).code_.u1(slot).u1(amount);
  }
  return *this;
}

CodeWriter& CodeWriter::returnValue(char type) {
  return op(type == 'V' ? Opcode::Return : plus(Opcode::Ireturn, rankOf(type)));
}

CodeWriter& CodeWriter::field(Opcode opcode, std::string_view owner, std::string_view name,
                              std::string_view descriptor) {
  op(opcode).code_.u2(pool_.member(Tag::Fieldref, owner, name, descriptor));
  return *this;
}

CodeWriter& CodeWriter::invoke(Opcode opcode, std::string_view owner, std::string_view name,
                               std::string_view descriptor, bool onInterface) {
  const Tag tag = onInterface || opcode == Opcode::Invokeinterface ? Tag::InterfaceMethodref : Tag::Methodref;
  op(opcode).code_.u2(pool_.member(tag, owner, name, descriptor));
  if (opcode == Opcode::Invokeinterface) code_.u1(checkMethodDescriptor(descriptor).value_or(0) + 1).u1(0);
  return *this;
}

CodeWriter& CodeWriter::withClass(Opcode opcode, std::string_view className) {
  op(opcode).code_.u2(pool_.className(className));
  return *this;
}

CodeWriter& CodeWriter::newArray(std::string_view arrayDescriptor, unsigned dimensions) {
  if (!arrayDescriptor.starts_with('[') || !isValidFieldDescriptor(arrayDescriptor)) {
    throw Error(concat('"', arrayDescriptor, "\" is not the descriptor of an array"));
  }
  if (dimensions != 1) {
    withClass(Opcode::Multianewarray, arrayDescriptor).code_.u1(dimensions);
    return *this;
  }
  if (isReference(arrayDescriptor[1])) return withClass(Opcode::Anewarray, classNameOf(arrayDescriptor.substr(1)));
  std::size_t elementType = 0;
  while (newarrayDescriptor(elementType) != arrayDescriptor) ++elementType;
  op(Opcode::Newarray).code_.u1(elementType);
  return *this;
}

Label CodeWriter::newLabel() {
  labels_.emplace_back();
  return static_cast<Label>(labels_.size() - 1);
}

CodeWriter& CodeWriter::bind(Label label) {
  labels_.at(static_cast<std::size_t>(label)) = code_.size();
  return *this;
}

std::size_t CodeWriter::offsetOf(Label label) const {
  const std::optional<std::size_t>& offset = labels_.at(static_cast<std::size_t>(label));
  if (!offset) throw Error("a label is used but never bound");
  return *offset;
}

void CodeWriter::leaveRoomForJump(std::size_t instructionAt, std::size_t width, Label target) {
  jumps_.push_back({instructionAt, code_.size(), width, target});
  code_.bytes().resize(code_.size() + width);
}

CodeWriter& CodeWriter::jump(Opcode opcode, Label target) {
  const std::size_t at = code_.size();
  op(opcode).leaveRoomForJump(at, opcodeInfo(opcode).format == OperandFormat::WideBranch ? 4 : 2, target);
  return *this;
}

CodeWriter& CodeWriter::switchOn(const std::map<std::int32_t, Label>& cases, Label otherwise) {
  const std::size_t at = code_.size();
  const bool isTable =
      !cases.empty() && std::int64_t{cases.rbegin()->first} - cases.begin()->first + 1 == std::ssize(cases);
  op(isTable ? Opcode::Tableswitch : Opcode::Lookupswitch).code_.bytes().resize(SwitchView::operandsAt(at));
  leaveRoomForJump(at, 4, otherwise);
  if (isTable) {
    code_.u4(cases.begin()->first).u4(cases.rbegin()->first);
  } else {
    code_.u4(cases.size());
  }
  for (const auto& [key, target] : cases) {
    if (!isTable) code_.u4(key);
    leaveRoomForJump(at, 4, target);
  }
  return *this;
}

CodeWriter& CodeWriter::handler(Label start, Label end, Label target, std::string_view className) {
  handlers_.push_back({start, end, target, className.empty() ? std::uint16_t{0} : pool_.className(className)});
  return *this;
}

Code CodeWriter::resolve() {
  for (const Jump& jump : jumps_) {
    const auto distance = static_cast<std::int64_t>(offsetOf(jump.target) - jump.instructionAt);
    if (jump.width == 2 && !std::in_range<std::int16_t>(distance)) {
      throw Error(concat("a jump over ", distance, " bytes does not fit its instruction"));
    }
    for (std::size_t index = 0; index < jump.width; ++index) {
      code_.bytes()[jump.operandAt + index] = static_cast<std::uint8_t>(distance >> (jump.width - 1 - index) * 8);
    }
  }
  handlerTable_ = {};
  for (const Handler& entry : handlers_) {
    handlerTable_.u2(offsetOf(entry.start)).u2(offsetOf(entry.end)).u2(offsetOf(entry.target)).u2(entry.catchType);
  }
  Code code{.bytecode = code_.span(), .handlerTable = handlerTable_.span()};
  code.maxStack = maxStack_ ? *maxStack_ : stackSlotsNeeded(code, pool_.view());
  code.maxLocals = maxLocals_ ? *maxLocals_ : std::max(argumentSlots_, localSlotsNeeded(code.bytecode));
  return code;
}

ByteWriter CodeWriter::finish() {
  const Code code = resolve();
  ByteWriter out;
  out.u2(code.maxStack).u2(code.maxLocals).u4(code.bytecode.size()).append(code.bytecode);
  out.count(handlers_.size(), "exception handlers").append(code.handlerTable);
  attributes_.writeTo(out);
  return out;
}

}  // namespace classload::vm
