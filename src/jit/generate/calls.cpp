// Finds the method that a call runs, and calls or inlines it.

#include "jit/activation.hpp"
#include "jit/generate/generator.hpp"

namespace classload::vm::jit {
namespace {

/// Code that has been compiled so often no longer counts on meeting the same receivers.
constexpr std::uint8_t kTimesCompiledWithTrust = 6;

}  // namespace

void Generator::writeCall(Op op) {
  const Operand& operand = at().operand;
  if (op == Op::CallVirtual) return exitAlways();  // a Runtime with a compiler has none
  const bool hasReceiver = op == Op::CallLinked   ? operand.linkedCall->hasReceiver
                           : op == Op::CallCached ? true
                                                  : !operand.code->method->flags().isStatic();
  if (hasReceiver && !requireNonNull(c())) return;
  if (op == Op::CallCached) return writeCachedCall();
  if (op != Op::CallLinked) return callKnown(*operand.code);
  if (!writeForwardedCall(*operand.linkedCall->target)) callKnown(*operand.linkedCall->target);
}

void Generator::writeCachedCall() {
  const CallSite& call = *at().operand.callSite;
  const RuntimeMethod& resolved = *call.method;
  if (!call.isSpecial && !values_[c()].isExact && writeGuardedCalls(call)) return;
  // The search for an interface's method shows that the receiver implements that interface, but no other.
  if (call.isSpecial) {
    requireInstance(c(), *scope_->method.code->method->owner);
  } else if (call.named->isInterface() && (call.named != resolved.owner || isBoundStatically(resolved))) {
    requireInstance(c(), *call.named);
  }
  if (!isInBlock_) return;
  const Value& receiver = values_[c()];
  const bool isBound = call.isSpecial || isBoundStatically(resolved);
  const Executable* known = isBound            ? knownExecutableOf(resolved)
                            : receiver.isExact ? knownSelection(*receiver.type, resolved)
                                               : nullptr;
  // JVMS 6.5, invokeinterface: the method has to be public, which the entries for Object's methods do not show.
  const bool mustCheckAccess = !isBound && call.named->isInterface() && !resolved.owner->isInterface();
  if (known != nullptr && (!mustCheckAccess || known->method->flags().isPublic())) return callKnown(*known);
  callSelected({resolved, isBound || mustCheckAccess});
}

/// Tests for the receivers that the interpreter has met. False if there were too many, or none.
bool Generator::writeGuardedCalls(const CallSite& call) {
  std::vector<std::pair<const RuntimeClass*, const Executable*>> seen;
  for (const CallSite::Seen& each : call.seen) {
    const RuntimeClass* type = each.receiver.load(std::memory_order_acquire);
    if (type != nullptr) seen.emplace_back(type, each.target);
  }
  const bool isTrusting = job_.compilation.entry->timesCompiled < kTimesCompiledWithTrust;
  const bool hasOthers = call.hasOtherReceivers.load(std::memory_order_relaxed);
  if (seen.empty() || !isTrusting) return false;

  const RuntimeMethod& resolved = *call.method;
  const bool hasOneTarget = !call.hasOtherTargets.load(std::memory_order_relaxed);
  if ((hasOthers || seen.size() > 1) && hasOneTarget && !call.named->isInterface() && !resolved.owner->isInterface()) {
    const Executable& target = *seen.front().second;
    if (!shouldInline(target)) return false;
    const Reg receiver = values_.read(c());
    lookUp(resolved, receiver, exit(Reason::Unexpected));
    out_.loadConstant(Rcx, &target);
    out_.emit(Cmp, qword(Rax), qword(Rcx));
    exitIf(NotEqual, Reason::Unexpected);
    values_.learnType(c(), *target.method->owner, false);
    callKnown(target);
    return true;
  }

  // The interpreter's site serves all callers of an inlined method, and this one may be known to have other receivers.
  const RuntimeClass* bound = values_[c()].type;
  std::erase_if(seen, [&](const auto& each) { return bound != nullptr && !each.first->isSubtypeOf(*bound); });
  if (hasOthers || seen.empty()) return false;
  for (const auto& [type, target] : seen) {
    const bool isLast = &type == &seen.back().first;
    const Reg receiver = values_.read(c());
    const Label other = isLast ? exit(Reason::Unexpected) : out_.newLabel();
    FrameState before = isLast ? FrameState() : values_.state;
    out_.loadConstant(Rax, type);
    out_.emit(Cmp, qword(Address{receiver}), qword(Rax));
    out_.jumpIf(NotEqual, other);
    values_.learnType(c(), *type, true);
    callKnown(*target);
    if (isLast) break;
    if (isInBlock_) goTo({scope_, index_ + 1});
    continueAt(other, std::move(before));
  }
  return true;
}

/// A call through a method handle or a MemberName that is a constant.
bool Generator::writeForwardedCall(const Executable& forwarder) {
  const std::size_t slots = site().argumentSlots;
  if (forwarder.binding.predictor == nullptr || slots == 0 || at().operand.linkedCall->appendix != nullptr)
    return false;
  const auto [method, isVirtual] =
      forwarder.binding.predictor(forwarder, values_[argument(0)].object(), values_[argument(slots - 1)].object());
  if (method == nullptr) return false;
  const bool selects = isVirtual && !isBoundStatically(*method);
  const Value& receiver = values_[c()];
  const Executable* known = !selects           ? knownExecutableOf(*method)
                            : receiver.isExact ? knownSelection(*receiver.type, *method)
                                               : nullptr;
  if (known == nullptr && !selects) return false;

  job_.memory.keep(*method->owner->space);
  if (!method->flags().isStatic()) {
    if (!requireNonNull(c())) return true;
    requireInstance(c(), *method->owner);
    if (!isInBlock_) return true;
  }
  known != nullptr ? callKnown(*known) : callSelected({*method});
  return true;
}

void Generator::callKnown(const Executable& callee) {
  if (writeIntrinsic(callee)) return;
  return shouldInline(callee) ? inlineCall(callee) : callDirectly(callee);
}

void Generator::callDirectly(const Executable& callee) {
  job_.prepareForCalls(callee);
  passArguments();
  out_.loadConstant(Rax, &callee);
  emitCall(qword({Rax, offsets_.machineCode}));
}

void Generator::callSelected(const Selection& selection) {
  passArguments();
  const Arg callSlowly = qword(inActivation(offsetof(ActivationHead, callSlowly)));
  if (selection.isUnusual) {
    out_.loadConstant(Rax, nullptr);
    return emitCall(callSlowly);
  }
  const Label slow = out_.newLabel();
  const Label ready = out_.newLabel();
  lookUp(selection.resolved, kArgumentRegisters[0], slow);
  out_.load(Rcx, {Rax, offsets_.machineCode});
  out_.emit(Test, qword(Rcx), qword(Rcx));
  out_.jumpIf(Equal, slow);
  out_.bind(ready);
  coldCode_.emplace_back([=, this] {
    out_.bind(slow);
    out_.emit(Mov, qword(Rcx), callSlowly);
    out_.jump(ready);
  });
  emitCall(qword(Rcx));
}

/// As knownSelection(), into rax. That is null at `unknown`.
void Generator::lookUp(const RuntimeMethod& resolved, Reg receiver, Label unknown) {
  const auto loadKnown = [&](std::size_t offset) {
    out_.emit(Test, qword(Rax), qword(Rax));
    out_.jumpIf(Equal, unknown);
    out_.load(Rax, {Rax, static_cast<std::int32_t>(offset)});
    out_.emit(Test, qword(Rax), qword(Rax));
    out_.jumpIf(Equal, unknown);
  };
  const RuntimeClass& owner = *resolved.owner;
  if (owner.isInterface()) {
    const Label unsure = out_.newLabel();
    const Label found = out_.newLabel();
    findInterface(receiver, owner, {}, unsure);
    out_.load(Rax, {Rax, kEntriesOfInterface});
    out_.bind(found);
    coldCode_.emplace_back([=, this, &owner] {
      out_.bind(unsure);
      out_.load(Rax, {receiver});
      out_.loadConstant(Rcx, &owner);
      out_.emit(Call, qword(inActivation(offsetof(ActivationHead, findEntries))));
      out_.jump(found);
    });
    loadKnown((&resolved - owner.methods.data()) * sizeof(DispatchTable::Entry));
  } else {
    out_.load(Rax, {receiver});
    out_.load(Rax, {Rax, offsets_.dispatch});
    loadKnown(sizeof(DispatchTable) + virtualIndexOf(resolved) * sizeof(DispatchTable::Entry));
  }
}

std::size_t Generator::placeArguments() {
  std::size_t slots = site().argumentSlots;
  if (slots != 0) values_.copy(b(), c());
  if (scope_->translation.opOf(&at()) == Op::CallLinked && at().operand.linkedCall->appendix != nullptr) {
    defineObject(b() + slots++, at().operand.linkedCall->appendix);
  }
  const Liveness& liveness = scope_->shape.liveness();
  std::vector<std::uint64_t> live(liveness.words());
  liveness.liveAcross(index_, live);
  for (std::size_t slot = at().b; slot < at().b + slots; ++slot) live[slot / 64] |= std::uint64_t{1} << (slot % 64);
  values_.keepOnly(scope_->method.base, live);
  return slots;
}

void Generator::passArguments() {
  const std::size_t slots = placeArguments();
  FrameState passed = values_.state;
  for (Value& value : passed.slots) {
    value.reg = None;
    value.isStored = true;
  }
  for (std::size_t place = 0; place < std::min(slots, kArgumentRegisters.size()); ++place) {
    passed.slots[b() + place].reg = kArgumentRegisters[place];
    passed.slots[b() + place].isStored = false;
  }
  emitTransition(out_, values_.state, passed);
  std::fill(passed.slots.begin() + static_cast<std::ptrdiff_t>(b()), passed.slots.end(), Value{});
  values_.state = std::move(passed);
}

void Generator::emitCall(const Arg& target) {
  makesCalls_ = true;
  payFuel();
  auto& point = job_.memory.make<CallPoint>();
  point.method = &scope_->method;
  point.at = &at();
  point.position = {{{Op::StandIn, at().a, 0, 0, {.original = &at()}}, {Op::Resume, 0, 0, 0, {.address = &point}}}};
  const auto slotBytes = static_cast<std::int64_t>(point.calleeBase()) * kSlotBytes;
  const auto frameBytes = static_cast<std::int64_t>(point.calleeDepth()) * kFrameBytes;
  out_.emit(Add, qword(kSlots), immediate(slotBytes));
  out_.emit(Sub, qword(kFrame), immediate(frameBytes));
  out_.emit(Call, target);
  point.returnOffset = static_cast<std::uint32_t>(out_.size());
  out_.tag(static_cast<const StatePoint*>(&point));
  out_.emit(Sub, qword(kSlots), immediate(slotBytes));
  out_.emit(Add, qword(kFrame), immediate(frameBytes));
  if (Liveness::contains(at().a, scope_->shape.liveness().liveAt(index_ + 1))) {
    out_.move(result(RegisterKind::General, kArgumentRegisters[0]), Rax);
  }
}

void Generator::inlineCall(const Executable& callee) {
  Scope& caller = *scope_;
  const std::size_t call = index_;
  placeArguments();
  const auto& method =
      job_.memory.make(InlinedMethod{&job_.compilation, &callee, &caller.method, &at(), static_cast<std::uint16_t>(b()),
                                     static_cast<std::uint16_t>(caller.method.depth + 1)});
  Scope inlined{method, &caller, translationOf(callee), MethodShape(callee, job_.memory),
                caller.isInCallersLoop || caller.shape.isInLoop(call)};
  goTo({&inlined, 0});
  writeScope(inlined);
  scope_ = &caller;
  index_ = call;
  isInBlock_ = false;
}

}  // namespace classload::vm::jit
