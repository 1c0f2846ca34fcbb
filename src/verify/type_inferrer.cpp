#include "verify/type_inferrer.hpp"

#include <algorithm>
#include <utility>

namespace classload::vm::verify {

void TypeInferrer::verifyMethod() {
  types_.clear();
  subroutines_.reset(code_.code().maxLocals);
  effects_.enterMethod();
  readInstructions();
  code_.visitNothing();
  readHandlers();

  localsInFrame_ = keep(frame_.locals());
  flowTo(0, {.locals = localsInFrame_, .stack = {}, .thisIsUninitialized = frame_.thisIsUninitialized});
  for (bool hasWorked = true; std::exchange(hasWorked, false);) {
    context_.budget.spend(instructions_.size());
    for (std::size_t number = 0; number < instructions_.size(); ++number) {
      if (!std::exchange(instructions_[number].isPending, false)) continue;
      step(number);
      hasWorked = true;
    }
  }
}

void TypeInferrer::readInstructions() {
  instructions_.clear();
  jsrs_.clear();
  numberAt_.resize(code_.size());
  for (std::size_t offset = 0; offset < code_.size();) {
    const std::size_t length = code_.visit(offset);
    checkOperands(offset);
    numberAt_[offset] = static_cast<std::uint16_t>(instructions_.size());
    instructions_.push_back({.offset = static_cast<std::uint32_t>(offset)});
    offset += length;
  }
}

/// The static constraints hold even for code that no path reaches.
void TypeInferrer::checkOperands(std::size_t offset) {
  Operands& operands = context_.operands;
  const std::uint8_t* instruction = code_.at(offset);
  const Opcode opcode = opcodeBehindWide(instruction);
  switch (groupOf(opcode)) {
    case Group::Constant: operands.constant(instruction); break;
    case Group::Field: operands.field(instruction); break;
    case Group::Invoke: operands.method(instruction); break;
    case Group::New: operands.createdObject(instruction); break;
    case Group::NewArray: operands.createdArray(instruction); break;
    case Group::TypeTest: operands.namedClass(instruction); break;
    case Group::Jsr: jsrs_.push_back(instructions_.size()); [[fallthrough]];
    case Group::BranchOnInts:
    case Group::BranchOnReferences:
    case Group::Goto: checkTarget(code_.branchTarget(offset)); break;
    case Group::Switch: {
      const SwitchView cases = operands.cases(code_, offset);
      checkTarget(MethodCode::target(offset, cases.defaultDistance()));
      for (std::size_t index = 0; index < cases.size(); ++index) {
        checkTarget(MethodCode::target(offset, cases.distance(index)));
      }
      break;
    }
    default:
      if (const unsigned used = localsUsedBy(opcode); used > 0) frame_.checkLocal(localOperand(instruction) + used - 1);
  }
}

void TypeInferrer::checkTarget(std::size_t target) {
  if (!code_.isInstruction(target)) refuse("Illegal target ", target, " of a jump");
}

void TypeInferrer::readHandlers() {
  handlers_.clear();
  const Code& code = code_.code();
  if (code.handlerCount() > 0 && code.maxStack == 0) refuse("The operand stack has no room for an exception");
  for (std::size_t index = code.handlerCount(); index-- > 0;) {
    const ExceptionHandler range = code.handler(index);
    code_.checkOffsets(range);
    if (range.handler == 0) refuse<Fault::Kind::Malformed>("Illegal exception table handler 0");
    const Type caught = context_.operands.caughtType(range);
    handlers_.push_back({range, keep({&caught, 1})});
  }
}

void TypeInferrer::step(std::size_t number) {
  const std::size_t offset = instructions_[number].offset;
  const State before = instructions_[number].state;
  code_.visit(offset);
  if (before.followsFailedSuper && Opcode{*code_.at(offset)} == Opcode::Return) {
    refuse("A constructor returns after its call of super() or this() has failed");
  }
  loadFrame(before);
  const Flow flow = effects_.apply(code_.at(offset));
  if (flow == Flow::Construct) effects_.finishConstruction();
  if (flow == Flow::Jsr) {
    frame_.pushSlot(Type(Type::Kind::ReturnAddress, static_cast<std::uint32_t>(code_.branchTarget(offset))));
  }
  State after = saveFrame(before);
  if (before.calls != Subroutines::Chain::Empty) noteUsedLocals(code_.at(offset), before, after);

  if (!handlers_.empty()) {
    State thrown = before;
    if (flow == Flow::Jsr || flow == Flow::Ret) thrown.locals = withoutUninitialized(thrown.locals);
    flowToHandlers(offset, thrown);
    if (flow == Flow::Construct) {
      // A constructor that throws may already have initialized the object, so handlers see that state too.
      thrown = after;
      thrown.followsFailedSuper |= effects_.isConstructingThis();
      flowToHandlers(offset, thrown);
    }
  }
  flowToSuccessors(flow, number, after);
}

void TypeInferrer::loadFrame(const State& state) {
  if (state.locals != localsInFrame_) {
    context_.budget.spend(state.locals.size);
    frame_.setLocals(view(state.locals));
    localsInFrame_ = state.locals;
  }
  context_.budget.spend(state.stack.size + 1);
  frame_.setStack(view(state.stack));
  frame_.thisIsUninitialized = state.thisIsUninitialized;
  frame_.localsHaveChanged = false;
}

TypeInferrer::State TypeInferrer::saveFrame(const State& before) {
  if (frame_.localsHaveChanged) localsInFrame_ = keep(frame_.locals());
  return {localsInFrame_, keep(frame_.stack()), before.calls, frame_.thisIsUninitialized, before.followsFailedSuper};
}

TypeInferrer::Run TypeInferrer::keep(Types types) {
  if (types.empty()) return {};
  context_.budget.spendOnStoring(types.size());
  const Run run{static_cast<std::uint32_t>(types_.size()), static_cast<std::uint32_t>(types.size())};
  types_.insert(types_.end(), types.begin(), types.end());
  return run;
}

void TypeInferrer::flowToHandlers(std::size_t offset, State state) {
  context_.budget.spend(handlers_.size());
  for (Handler& handler : handlers_) {
    if (offset < handler.range.start || offset >= handler.range.end) continue;
    state.stack = handler.stack;
    if (std::exchange(handler.lastMerged, state) != state) flowTo(numberAt_[handler.range.handler], state);
  }
}

void TypeInferrer::flowToSuccessors(Flow flow, std::size_t number, const State& after) {
  const std::size_t offset = instructions_[number].offset;
  if (flow == Flow::Next || flow == Flow::Construct || flow == Flow::Branch) flowTo(number + 1, after);
  if (flow == Flow::Branch || flow == Flow::Goto) flowTo(numberAt_[code_.branchTarget(offset)], after);
  if (flow == Flow::Jsr) callSubroutine(number, after);
  if (flow == Flow::Ret) returnFromSubroutine(number, after);
  if (flow == Flow::Switch) {
    const SwitchView cases(code_.code().bytecode, offset);
    context_.budget.spend(cases.size());
    for (std::size_t index = cases.size(); index-- > 0;) {
      flowTo(numberAt_[MethodCode::target(offset, cases.distance(index))], after);
    }
    flowTo(numberAt_[MethodCode::target(offset, cases.defaultDistance())], after);
  }
}

void TypeInferrer::flowTo(std::size_t number, const State& incoming) {
  if (number == instructions_.size()) refuse("Control flow falls off the end of the code");
  Instruction& target = instructions_[number];
  if (!std::exchange(target.isReached, true)) {
    target.state = incoming;
    target.isPending = true;
    return;
  }
  const State known = target.state;
  target.state.stack = mergeStacks(known.stack, incoming.stack, target.offset);
  target.state.locals = mergeLocals(known.locals, incoming.locals);
  target.state.calls = subroutines_.merge(known.calls, incoming.calls);
  target.state.thisIsUninitialized |= incoming.thisIsUninitialized;
  target.state.followsFailedSuper |= incoming.followsFailedSuper;
  if (target.state != known) target.isPending = true;
}

TypeInferrer::Run TypeInferrer::mergeStacks(Run known, Run incoming, std::size_t offset) {
  if (known.size != incoming.size) {
    refuse("Paths meet at ", offset, " with stacks of ", known.size, " and ", incoming.size, " slots");
  }
  context_.budget.spend(known.size);
  const Subtyping& subtyping = context_.subtyping;
  const Types old = view(known);
  const Types added = view(incoming);
  const auto fits = [&](Type from, Type to) {
    return from == to || (!from.isHigh() && subtyping.isAssignable(from, to));
  };
  if (std::equal(added.rbegin(), added.rend(), old.rbegin(), fits)) return known;

  scratch_.resize(old.size());
  for (std::size_t at = old.size(); at-- > 0;) {
    scratch_[at] = subtyping.join(old[at], added[at]);
    if (scratch_[at] == kTop)
      refuseType(concat("Paths meet at ", offset, " with different stacks"), added[at], old[at]);
  }
  return std::equal(old.begin(), old.end(), scratch_.begin()) ? known : keep(scratch_);
}

TypeInferrer::Run TypeInferrer::mergeLocals(Run known, Run incoming) {
  known.size = std::min(known.size, incoming.size);
  if (known.at == incoming.at) return known;
  context_.budget.spend(known.size);
  const Subtyping& subtyping = context_.subtyping;
  const Types old = view(known);
  const Types added = view(incoming);
  std::size_t at = 0;
  while (at < old.size() && subtyping.isAssignable(added[at], old[at])) ++at;
  if (at == old.size()) return known;

  scratch_.assign(old.begin(), old.end());
  for (; at < old.size(); ++at) scratch_[at] = subtyping.join(added[at], old[at]);
  return std::equal(old.begin(), old.end(), scratch_.begin()) ? known : keep(scratch_);
}

}  // namespace classload::vm::verify
