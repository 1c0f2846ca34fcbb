// jsr and ret (JVMS 4.10.2.5).
#include <algorithm>

#include "verify/type_inferrer.hpp"

namespace classload::vm::verify {
namespace {

Type localOf(Types locals, std::size_t index) { return index < locals.size() ? locals[index] : kTop; }

bool isNewObject(Type type) { return type.kind() == Type::Kind::Uninitialized; }

}  // namespace

void TypeInferrer::noteUsedLocals(const std::uint8_t* instruction, const State& before, State& after) {
  const unsigned used = localsUsedBy(opcodeBehindWide(instruction));
  for (unsigned half = 0; half < used; ++half) {
    after.calls = subroutines_.use(after.calls, localOperand(instruction) + half);
  }
  if (used > 0 || after.locals == before.locals) return;
  // `new` and a constructor change locals that they do not name.
  for (std::size_t index = 0; index < before.locals.size; ++index) {
    if (view(before.locals)[index] != view(after.locals)[index]) after.calls = subroutines_.use(after.calls, index);
  }
}

/// An uninitialized object may not be passed into or out of a subroutine.
TypeInferrer::Run TypeInferrer::withoutUninitialized(Run run) {
  const Types types = view(run);
  context_.budget.spend(types.size());
  if (std::none_of(types.begin(), types.end(), isNewObject)) return run;
  scratch_.assign(types.begin(), types.end());
  std::replace_if(scratch_.begin(), scratch_.end(), isNewObject, kTop);
  return keep(scratch_);
}

void TypeInferrer::callSubroutine(std::size_t number, State after) {
  const Instruction& jsr = instructions_[number];
  const std::size_t entry = code_.branchTarget(jsr.offset);
  if (subroutines_.depthOf(after.calls, entry)) refuse("Recursive call of the subroutine at ", entry);
  // The locals that the subroutine leaves alone reach the next instruction from here, by way of its ret.
  if (jsr.retBy) instructions_[*jsr.retBy].isPending = true;
  after.calls = subroutines_.enter(after.calls, entry);
  after.locals = withoutUninitialized(after.locals);
  after.stack = withoutUninitialized(after.stack);
  flowTo(numberAt_[entry], after);
}

void TypeInferrer::returnFromSubroutine(std::size_t number, State after) {
  const std::size_t index = localOperand(code_.at(instructions_[number].offset));
  const Type address = frame_.local(index);
  if (address.kind() != Type::Kind::ReturnAddress) {
    refuseType(concat("Bad type in local ", index), address, "a return address");
  }
  after.locals = withoutUninitialized(after.locals);
  after.stack = withoutUninitialized(after.stack);
  context_.budget.spend(jsrs_.size());
  for (auto caller = jsrs_.rbegin(); caller != jsrs_.rend(); ++caller) {
    Instruction& jsr = instructions_[*caller];
    if (code_.branchTarget(jsr.offset) != address.payload()) continue;
    if (*caller + 1 == instructions_.size()) refuse("Control flow falls off the end of the code");
    if (jsr.retBy.value_or(number) != number) refuse("Two ret instructions return to the jsr at ", jsr.offset);
    jsr.retBy = number;
    if (jsr.isReached) returnToCaller(*caller, address.payload(), after);
  }
}

void TypeInferrer::returnToCaller(std::size_t jsrNumber, std::size_t entry, State state) {
  const std::optional<std::size_t> depth = subroutines_.depthOf(state.calls, entry);
  if (!depth) refuse("Return from the subroutine at ", entry, ", which is not under way");
  const Types atCall = view(instructions_[jsrNumber].state.locals);
  const Types atReturn = view(state.locals);
  scratch_.resize(std::max(atCall.size(), atReturn.size()));
  for (std::size_t index = 0; index < scratch_.size(); ++index) {
    scratch_[index] = localOf(subroutines_.hasUsed(state.calls, *depth, index) ? atReturn : atCall, index);
  }
  state.locals = keep(scratch_);
  state.calls = subroutines_.leave(state.calls, *depth);
  flowTo(jsrNumber + 1, state);
}

}  // namespace classload::vm::verify
