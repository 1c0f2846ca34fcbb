// checkcast and instanceof.

#include "jit/activation.hpp"
#include "jit/generate/generator.hpp"

namespace classload::vm::jit {

/// Whether the value, unless it is null, is an instance of `type`.
std::optional<bool> Generator::knownSubtype(std::size_t slot, const RuntimeClass& type) const {
  const Value& value = values_[slot];
  const bool isObject = type.superclass == nullptr && !type.isPrimitive();
  if (isObject || (value.type != nullptr && value.type->isSubtypeOf(type))) return true;
  return value.isExact ? std::optional(false) : std::nullopt;
}

/// Looks where the object's DispatchTable is likely to have `type`. If it is there, rax has the address of that place.
void Generator::findInterface(Reg object, const RuntimeClass& type, Label absent, Label unsure) {
  const auto likelyPlace =
      static_cast<std::int32_t>(offsetof(DispatchTable, likelyPlaces) + DispatchTable::hashOf(type));
  out_.load(Rax, {object});
  out_.load(Rax, {Rax, offsets_.dispatch});
  out_.emit(Test, qword(Rax), qword(Rax));
  out_.jumpIf(Equal, unsure);
  out_.emit(Movzx, dword(Rcx), sized(1, {Rax, likelyPlace}));
  out_.emit(Shl, dword(Rcx), immediate(std::countr_zero(unsigned{kInterfaceBytes})));
  if (absent) out_.jumpIf(Equal, absent);
  out_.emit(Sub, qword(Rax), qword(Rcx));
  out_.loadConstant(Rcx, &type);
  out_.emit(Cmp, qword(Address{Rax}), qword(Rcx));
  out_.jumpIf(NotEqual, unsure);
}

void Generator::jumpUnlessInstance(Reg object, const RuntimeClass& type, Label otherwise) {
  const auto loadBoth = [this, object, &type] {
    out_.load(Rax, {object});
    out_.loadConstant(Rcx, &type);
  };
  const auto callStub = [this, otherwise](std::size_t stub) {
    out_.emit(Call, qword(inActivation(stub)));
    out_.jumpIf(NotEqual, otherwise);
  };
  if (type.isInterface()) {
    const Label unsure = out_.newLabel();
    const Label found = out_.newLabel();
    findInterface(object, type, otherwise, unsure);
    out_.bind(found);
    coldCode_.emplace_back([=, this] {
      out_.bind(unsure);
      loadBoth();
      callStub(offsetof(ActivationHead, testInterface));
      out_.jump(found);
    });
    return;
  }
  loadBoth();
  out_.emit(Cmp, qword(Rax), qword(Rcx));
  if (type.isArray() ? type.component->isPrimitive() : type.flags.isFinal()) return out_.jumpIf(NotEqual, otherwise);

  const Label done = out_.newLabel();
  out_.jumpIf(Equal, done);
  if (type.isArray()) {
    callStub(offsetof(ActivationHead, testSubtype));
  } else {
    const auto depth = static_cast<std::int32_t>(type.lineage.size()) - 1;
    out_.emit(Cmp, qword({Rax, offsets_.lineage.size}), immediate(depth));
    out_.jumpIf(BelowOrEqual, otherwise);
    out_.load(Rax, {Rax, offsets_.lineage.data});
    out_.emit(Cmp, qword({Rax, depth * 8}), qword(Rcx));
    out_.jumpIf(NotEqual, otherwise);
  }
  out_.bind(done);
}

/// Null passes. The block ends if the value is known to fail, as later code would read a constant as the wrong class.
void Generator::requireInstance(std::size_t slot, const RuntimeClass& type) {
  const Value& value = values_[slot];
  const std::optional<bool> known = knownSubtype(slot, type);
  if ((value.isConstant && value.bits == 0) || known == true) return;
  if (known == false && value.isNonNull) return exitAlways();
  const Reg object = values_.read(slot);
  const Label done = out_.newLabel();
  if (!value.isNonNull) {
    out_.emit(Test, qword(object), qword(object));
    out_.jumpIf(Equal, done);
  }
  jumpUnlessInstance(object, type, exit());
  out_.bind(done);
  values_.learnType(slot, type, false);
}

// Each answer is a path of its own, so that the branch which follows needs no test, and knows the type.
void Generator::writeInstanceTest(std::size_t slot, const RuntimeClass& type) {
  const Value& value = values_[slot];
  const std::optional<bool> known = knownSubtype(slot, type);
  if ((value.isConstant && value.bits == 0) || known == false) return resultIs(Slot::of(false));
  if (known && value.isNonNull) return resultIs(Slot::of(true));

  const Reg object = values_.read(slot);
  FrameState before = values_.state;
  resultIs(Slot::of(false));
  const Label no = labelOfJump(kInstructionBytes);
  values_.state = std::move(before);
  if (!values_[slot].isNonNull) {
    out_.emit(Test, qword(object), qword(object));
    out_.jumpIf(Equal, no);
  }
  if (!known) jumpUnlessInstance(object, type, no);
  values_.learnNonNull(slot);
  values_.learnType(slot, type, false);
  resultIs(Slot::of(true));
}

// JVMS 6.5: a cast or a test of null resolves nothing, so it may run for ever without being linked.
void Generator::writeUnlinked() {
  const Opcode opcode = site().opcode;
  if (opcode != Opcode::Checkcast && opcode != Opcode::Instanceof) return exitAlways(Reason::Unlinked);
  const Reg object = values_.read(b());
  out_.emit(Test, qword(object), qword(object));
  exitIf(NotEqual, Reason::Unlinked);
  if (opcode == Opcode::Instanceof) resultIs(Slot::of(false));
}

}  // namespace classload::vm::jit
