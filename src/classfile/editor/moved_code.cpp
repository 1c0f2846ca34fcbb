#include "classfile/editor/moved_code.hpp"

#include <algorithm>

#include "classfile/annotations.hpp"

namespace classload::vm {
namespace {

/// The conditional jumps come in pairs of opposites.
Opcode oppositeOf(Opcode jump) {
  const Opcode first = jump >= Opcode::Ifnull ? Opcode::Ifnull : Opcode::Ifeq;
  return static_cast<Opcode>(static_cast<int>(first) + (distance(jump, first) ^ 1));
}

void writeMovedRange(ByteWriter& out, Cursor& in, const MovedCode& code, std::size_t parameterSlots,
                     std::size_t bytesBeforeSlot) {
  const std::size_t start = in.u2();
  const std::size_t end = start + in.u2();
  const ByteSpan between = in.take(bytesBeforeSlot);
  const std::uint16_t slot = in.u2();
  const std::size_t newStart = start == 0 && slot < parameterSlots ? 0 : code.newOffsetAround(start);
  out.u2(newStart).u2(code.newOffsetAround(end) - newStart).append(between).u2(slot);
}

}  // namespace

MovedCode::MovedCode(CodeWriter& out, ByteSpan bytecode, std::span<const std::uint16_t> instructions,
                     std::size_t bytecodeAt)
    : out_(&out), bytecode_(bytecode), instructions_(instructions), bytecodeAt_(bytecodeAt) {
  labels_.resize(instructions.size() + 1);
  for (Label& label : labels_) label = out.newLabel();
}

Label MovedCode::at(std::size_t offset) const {
  if (offset == bytecode_.size()) return labels_.back();
  const auto found = std::lower_bound(instructions_.begin(), instructions_.end(), offset);
  if (found == instructions_.end() || *found != offset) {
    faultAt(bytecodeAt_, "A jump, a handler or a frame names offset ", offset, ", where no instruction starts");
  }
  return labels_[static_cast<std::size_t>(found - instructions_.begin())];
}

Label MovedCode::target(std::size_t offset, std::int64_t jumpDistance) const {
  const auto place = static_cast<std::size_t>(static_cast<std::int64_t>(offset) + jumpDistance);
  if (place >= bytecode_.size()) faultAt(bytecodeAt_ + offset, "A jump leaves the code");
  return at(place);
}

std::optional<Label> MovedCode::shortJumpTarget(std::size_t offset) const {
  if (opcodeInfo(Opcode{bytecode_[offset]}).format != OperandFormat::Branch) return std::nullopt;
  return target(offset, readS2(&bytecode_[offset + 1]));
}

void MovedCode::copy(std::size_t offset, bool isFar) {
  const Opcode opcode{bytecode_[offset]};
  const OperandFormat format = opcodeInfo(opcode).format;
  if (const std::optional<Label> label = shortJumpTarget(offset)) {
    if (!isFar) {
      out_->jump(opcode, *label);
    } else if (opcode == Opcode::Goto || opcode == Opcode::Jsr) {
      out_->jump(opcode == Opcode::Goto ? Opcode::GotoW : Opcode::JsrW, *label);
    } else {
      out_->jump(oppositeOf(opcode), target(offset, lengthOf(format))).jump(Opcode::GotoW, *label);
    }
  } else if (format == OperandFormat::WideBranch) {
    out_->jump(opcode, target(offset, readS4(&bytecode_[offset + 1])));
  } else if (format == OperandFormat::TableSwitch || format == OperandFormat::LookupSwitch) {
    const SwitchView view(bytecode_, offset);
    std::map<std::int32_t, Label> cases;
    for (std::size_t index = 0; index < view.size(); ++index) {
      if (!cases.empty() && view.key(index) <= cases.rbegin()->first) {
        faultAt(bytecodeAt_ + offset, "The keys of a switch are not in order");
      }
      cases.emplace(view.key(index), target(offset, view.distance(index)));
    }
    out_->switchOn(cases, target(offset, view.defaultDistance()));
  } else {
    out_->raw(bytecode_.subspan(offset, instructionLength(bytecode_, offset)));
  }
}

std::size_t MovedCode::newOffsetAround(std::size_t offset) const {
  if (offset >= bytecode_.size()) return out_->offsetOf(labels_.back());
  return newOffset(*std::prev(std::upper_bound(instructions_.begin(), instructions_.end(), offset)));
}

TypeState MovedCode::newState(TypeState state) const {
  for (std::vector<SlotType>* slots : {&state.locals, &state.stack}) {
    for (SlotType& type : *slots) {
      if (type[0] == kUninitialized) type = concat(kUninitialized, newOffset(offsetOfNew(type)));
    }
  }
  return state;
}

ByteWriter movedLineNumbers(Cursor body, const MovedCode& code) {
  ByteWriter out;
  const unsigned count = body.u2();
  out.u2(count);
  for (unsigned index = 0; index < count; ++index) {
    const std::size_t start = body.u2();
    out.u2(start == 0 ? 0 : code.newOffsetAround(start)).u2(body.u2());
  }
  return out;
}

ByteWriter movedVariables(Cursor body, const MovedCode& code, std::size_t parameterSlots) {
  ByteWriter out;
  const unsigned count = body.u2();
  out.u2(count);
  for (unsigned index = 0; index < count; ++index) writeMovedRange(out, body, code, parameterSlots, 4);
  return out;
}

ByteWriter movedTypeAnnotations(Cursor body, const MovedCode& code,
                                std::span<const std::optional<std::size_t>> newHandlers) {
  ByteWriter annotations;
  std::size_t kept = 0;
  for (unsigned count = body.u2(); count > 0; --count) {
    Cursor in = body;
    skipTypeTarget(body);
    skipAnnotation(body);
    const std::uint8_t target = in.u1();
    if (target == type_target::kCatch) {
      const std::size_t handler = in.u2();
      if (handler >= newHandlers.size() || !newHandlers[handler]) continue;
      annotations.u1(target).u2(*newHandlers[handler]);
    } else if (target >= type_target::kInstanceof) {
      annotations.u1(target).u2(code.newOffsetAround(in.u2()));
    } else if (target >= type_target::kLocalVariable) {
      const unsigned ranges = in.u2();
      annotations.u1(target).u2(ranges);
      for (unsigned index = 0; index < ranges; ++index) writeMovedRange(annotations, in, code, 0, 0);
    } else {
      annotations.u1(target);
    }
    annotations.append(in.take(body.offset() - in.offset()));
    ++kept;
  }
  return ByteWriter().u2(kept).append(annotations.span());
}

}  // namespace classload::vm
