// Jumps, joins, loops and returns. Fuel is counted exactly as OpHandlers does it.

#include <algorithm>

#include "jit/generate/generator.hpp"
#include "jit/generate/joins.hpp"
#include "runtime/arithmetic.hpp"

namespace classload::vm::jit {
namespace {

/// A loop that is entered with other values than it was written for is written again. The last time assumes nothing.
constexpr unsigned kTimesWithFacts = 2;

/// In the order of the ops.
constexpr std::array kConditions{Condition::Equal,          Condition::NotEqual, Condition::Less,
                                 Condition::GreaterOrEqual, Condition::Greater,  Condition::LessOrEqual};

Condition conditionOf(Op branch) {
  return kConditions[(static_cast<std::size_t>(branch) - static_cast<std::size_t>(Op::IfEqK)) % kConditions.size()];
}

bool holds(Condition condition, std::int64_t left, std::int64_t right) {
  switch (condition) {
    case Condition::Equal: return left == right;
    case Condition::NotEqual: return left != right;
    case Condition::Less: return left < right;
    case Condition::GreaterOrEqual: return left >= right;
    case Condition::Greater: return left > right;
    default: return left <= right;
  }
}

std::size_t caseOf(const SwitchTable& table, Op op, std::int32_t key) {
  const std::size_t otherwise = table.distances.size() - 1;
  if (op == Op::TableSwitch)
    return std::min<std::size_t>(math::wrapping(math::subtract(key, table.keys[0])), otherwise);
  return std::ranges::find(table.keys, key) - table.keys.begin();
}

std::int32_t fuelOfJump(std::int32_t distance) { return kInstructionBytes - distance; }

}  // namespace

std::optional<bool> Generator::knownOutcome(const Scope& scope, const Instruction& branch, Op op) const {
  if (op == Op::Goto) return true;
  const Value& left = values_[scope.method.base + branch.b];
  if (op >= Op::IfNull) {
    if (!left.isConstant && !left.isNonNull) return std::nullopt;
    return (left.isConstant && left.bits == 0) == (op == Op::IfNull);
  }
  if (!left.isConstant) return std::nullopt;
  if (op <= Op::IfLeK) return holds(conditionOf(op), left.as<std::int32_t>(), branch.operand.pair.immediate);
  const Value& right = values_[scope.method.base + branch.c];
  if (!right.isConstant) return std::nullopt;
  return op <= Op::IfLe ? holds(conditionOf(op), left.as<std::int32_t>(), right.as<std::int32_t>())
                        : holds(conditionOf(op), left.as<std::int64_t>(), right.as<std::int64_t>());
}

/// Passes the instructions that need no code on this path. So a boolean that is only tested never comes to exist.
Generator::Place Generator::follow(Place place) {
  while (true) {
    const Scope& scope = *place.scope;
    values_.state.slots.resize(scope.endOfSlots());
    values_.keepOnly(scope.method.base, scope.shape.liveness().liveAt(place.index));
    if (scope.shape.isLoopHead(place.index)) return place;
    const Instruction& next = scope.translation.code[place.index];
    const Op op = scope.translation.opOf(&next);
    if (op >= Op::IfEqK && op <= Op::Goto) {
      const std::optional<bool> isTaken = knownOutcome(scope, next, op);
      if (!isTaken) return place;
      const std::int32_t distance = *isTaken ? next.operand.pair.distance : kInstructionBytes;
      values_.state.fuelOwed += fuelOfJump(distance);
      place.index += distance / kInstructionBytes;
    } else if (scope.caller != nullptr &&
               (op == Op::ReturnVoid || (op == Op::Return && values_[scope.method.base + next.b].isConstant))) {
      place = returnToCaller(scope, next, op);
    } else {
      return place;
    }
  }
}

Generator::Place Generator::jumpBy(std::int32_t distance) {
  values_.state.fuelOwed += fuelOfJump(distance);
  return {scope_, index_ + distance / kInstructionBytes};
}

const Generator::LoopHead* Generator::fittingLoopHead(Place place) const {
  const auto found = place.scope->loops.find(place.index);
  if (found == place.scope->loops.end()) return nullptr;
  const LoopHead& head = found->second;
  return fitsLoopHead(values_.state, head.state, head.firstOwnId) ? &head : nullptr;
}

// Every cycle in the machine code has one of these, so every loop polls.
void Generator::writeBackEdge(const FrameState& from, const LoopHead& head) {
  FrameState beforeBurning = head.state;
  beforeBurning.fuelOwed = from.fuelOwed;
  emitTransition(out_, from, beforeBurning);
  out_.emit(Sub, qword(kFuel), immediate(from.fuelOwed));
  out_.jumpIf(NotNegative, head.start);
  out_.jump(head.poll);
}

void Generator::goTo(Place place) {
  place = follow(place);
  isInBlock_ = false;
  if (const LoopHead* head = fittingLoopHead(place)) return writeBackEdge(values_.state, *head);
  fallsTo_ = place;
}

Label Generator::addEdge(Place place) {
  return place.scope->pending[place.index].emplace_back(Edge{std::move(values_.state), out_.newLabel()}).label;
}

void Generator::endFallThrough() {
  if (fallsTo_) out_.jump(addEdge(*std::exchange(fallsTo_, std::nullopt)));
}

/// Goes on with the present instruction, on a path that it has set aside.
void Generator::continueAt(Label label, FrameState state) {
  endFallThrough();
  out_.bind(label);
  values_.state = std::move(state);
  values_.unpinAll();
  isInBlock_ = true;
}

void Generator::branchIf(Condition condition, std::int32_t distance) {
  FrameState notTaken = values_.state;
  const Place target = follow(jumpBy(distance));
  if (const LoopHead* head = fittingLoopHead(target)) {
    const Label onward = out_.newLabel();
    out_.jumpIf(opposite(condition), onward);
    writeBackEdge(values_.state, *head);
    out_.bind(onward);
  } else {
    out_.jumpIf(condition, addEdge(target));
  }
  values_.state = std::move(notTaken);
}

Label Generator::labelOfJump(std::int32_t distance) {
  FrameState before = values_.state;
  const Place target = follow(jumpBy(distance));
  Label label;
  if (const LoopHead* head = fittingLoopHead(target)) {
    label = out_.newLabel();
    coldCode_.emplace_back([this, label, from = values_.state, loop = *head] {
      out_.bind(label);
      writeBackEdge(from, loop);
    });
  } else {
    label = addEdge(target);
  }
  values_.state = std::move(before);
  return label;
}

void Generator::beginBlock(Scope& scope, std::size_t index) {
  if (fallsTo_ && (fallsTo_->scope != &scope || fallsTo_->index != index)) endFallThrough();
  const bool isFallenInto = std::exchange(fallsTo_, std::nullopt).has_value();
  scope_ = &scope;
  index_ = index;
  if (auto jumps = scope.pending.extract(index)) {
    // The path that falls through has its moves in line, so the jumps choose.
    std::vector<const FrameState*> paths;
    for (const Edge& edge : jumps.mapped()) paths.push_back(&edge.state);
    if (isFallenInto) paths.push_back(&values_.state);
    FrameState joined = paths.size() == 1 ? *paths.front() : join(paths, values_);
    if (isFallenInto) emitTransition(out_, values_.state, joined);
    const Label start = out_.newLabel();
    out_.bind(start);
    for (Edge& edge : jumps.mapped()) {
      if (!needsTransition(edge.state, joined)) {
        out_.bind(edge.label);
        continue;
      }
      coldCode_.emplace_back([this, start, joined, edge = std::move(edge)] {
        out_.bind(edge.label);
        emitTransition(out_, edge.state, joined);
        out_.jump(start);
      });
    }
    values_.state = std::move(joined);
  }
  if (scope.shape.isLoopHead(index)) beginLoop();
}

void Generator::beginLoop() {
  LoopHead& head = scope_->loops[index_];
  const LoopBody body{scope_->translation, index_, scope_->shape.loopEnd(index_), scope_->method.base};
  head.firstOwnId = values_.newId();
  head.state = stateAtLoopHead(values_.state, body, ++head.timesWritten <= kTimesWithFacts, values_);
  emitTransition(out_, values_.state, head.state);
  values_.state = head.state;
  head.start = out_.newLabel();
  head.poll = slowPath(Reason::LoopPoll, head.start);
  out_.align(16);
  out_.bind(head.start);
}

void Generator::writeBranch(Op op) {
  const std::int32_t distance = at().operand.pair.distance;
  if (op == Op::AddAndGoto) {
    const Reg source = values_.read(b());
    values_.state.slots[a()] = {};
    values_.unpinAll();
    const Reg sum = values_.define(a(), values_.take(RegisterKind::General, source)).reg;
    out_.emit(Lea, dword(sum), qword({source, at().operand.pair.immediate}));
    return goTo(jumpBy(distance));
  }
  if (const std::optional<bool> isTaken = knownOutcome(*scope_, at(), op)) {
    if (*isTaken) goTo(jumpBy(distance));
    return;
  }
  const Reg left = values_.read(b());
  if (op >= Op::IfNull) {
    out_.emit(Test, qword(left), qword(left));
    if (op == Op::IfNull) {
      branchIf(Equal, distance);
      return values_.learnNonNull(b());
    }
    const FrameState ifNull = values_.state;
    values_.learnNonNull(b());
    branchIf(NotEqual, distance);
    values_.state = ifNull;
    return;
  }
  const unsigned bytes = op <= Op::IfLe ? 4 : 8;
  const Arg right = op <= Op::IfLeK ? immediate(at().operand.pair.immediate) : values_.readOperand(c(), bytes);
  out_.emit(Cmp, sized(bytes, left), right);
  branchIf(conditionOf(op), distance);
}

void Generator::writeSwitch(Op op) {
  const SwitchTable& table = *at().operand.table;
  if (values_[b()].isConstant) return goTo(jumpBy(table.distances[caseOf(table, op, values_[b()].as<std::int32_t>())]));
  const Reg key = values_.read(b());
  std::map<std::int32_t, Label> byDistance;
  std::vector<Label> targets;
  for (const std::int32_t distance : table.distances) {
    Label& label = byDistance[distance];
    if (!label) label = labelOfJump(distance);
    targets.push_back(label);
  }
  const Label otherwise = targets.back();
  targets.pop_back();
  isInBlock_ = false;
  if (op == Op::LookupSwitch) return writeSearch(key, table.keys, targets, otherwise);

  const Label jumps = out_.newLabel();
  out_.emit(Lea, dword(Rax), qword({key, math::negate(table.keys[0])}));
  out_.emit(Cmp, dword(Rax), immediate(std::ssize(targets)));
  out_.jumpIf(AboveOrEqual, otherwise);
  out_.loadAddress(Rcx, jumps);
  out_.emit(Movsxd, qword(Rax), dword({Rcx, 0, Rax, 2}));
  out_.emit(Add, qword(Rax), qword(Rcx));
  out_.emit(Jmp, qword(Rax));
  jumpTables_.push_back({jumps, std::move(targets)});
}

void Generator::writeSearch(Reg key, std::span<const std::int32_t> keys, std::span<const Label> targets,
                            Label otherwise) {
  constexpr std::size_t kMostInARow = 4;
  if (keys.size() <= kMostInARow) {
    for (std::size_t i = 0; i < keys.size(); ++i) {
      out_.emit(Cmp, dword(key), immediate(keys[i]));
      out_.jumpIf(Equal, targets[i]);
    }
    return out_.jump(otherwise);
  }
  const std::size_t middle = keys.size() / 2;
  const Label upperHalf = out_.newLabel();
  out_.emit(Cmp, dword(key), immediate(keys[middle]));
  out_.jumpIf(GreaterOrEqual, upperHalf);
  writeSearch(key, keys.first(middle), targets.first(middle), otherwise);
  out_.bind(upperHalf);
  writeSearch(key, keys.subspan(middle), targets.subspan(middle), otherwise);
}

/// Emits no code. A result is a constant, or is in a register and has been narrowed.
Generator::Place Generator::returnToCaller(const Scope& scope, const Instruction& exit, Op op) {
  std::vector<Value>& slots = values_.state.slots;
  Value returned = op == Op::Return ? slots[scope.method.base + exit.b] : Value{};
  returned.isStored = !returned.isLive();
  if (returned.isConstant && exit.operand.pair.immediate != -1) {
    returned = {.bits = returned.bits & exit.operand.pair.immediate,
                .id = values_.newId(),
                .isStored = false,
                .isConstant = true};
  }
  slots.resize(scope.method.base);
  slots.resize(scope.caller->endOfSlots());
  slots[scope.caller->method.base + scope.method.call->a] = returned;
  values_.state.fuelOwed += exit.operand.pair.distance;
  return {scope.caller, static_cast<std::size_t>(scope.method.call - scope.caller->translation.code.data()) + 1};
}

void Generator::writeReturn(Op op) {
  const std::int32_t mask = at().operand.pair.immediate;
  const bool isComputed = op == Op::Return && !values_[b()].isConstant;
  if (isComputed && values_[b()].isOnlyInSlot()) values_.read(b());
  if (scope_->caller != nullptr) {
    if (isComputed && mask != -1) {
      const Reg whole = values_.read(b());
      values_.state.slots[b()] = {};
      values_.unpinAll();
      const Reg narrowed = values_.define(b(), values_.take(RegisterKind::General, whole)).reg;
      out_.move(narrowed, whole);
      out_.emit(And, dword(narrowed), immediate(mask));
    }
    return goTo(returnToCaller(*scope_, at(), op));
  }

  const Label polled = out_.newLabel();
  out_.emit(Sub, qword(kFuel), immediate(std::exchange(values_.state.fuelOwed, 0) + at().operand.pair.distance));
  out_.jumpIf(Negative, slowPath(Reason::ReturnPoll, polled));
  out_.bind(polled);
  if (isComputed) {
    out_.move(Rax, values_[b()].reg);
    if (mask != -1) out_.emit(And, dword(Rax), immediate(mask));
  } else if (op == Op::Return) {
    out_.loadConstant(Rax, values_[b()].bits & static_cast<std::uint64_t>(std::int64_t{mask}));
  }
  out_.emit(Ret);
  isInBlock_ = false;
}

}  // namespace classload::vm::jit
