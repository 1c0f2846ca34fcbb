#include "jit/generate/generator.hpp"

#include <algorithm>

#include "classfile/descriptor.hpp"
#include "jit/activation.hpp"

namespace classload::vm::jit {
namespace {

/// Inlining adds a bounded amount. Beyond that, only loops that are entered from several sides are written twice.
constexpr std::size_t kMostTimesWritten = 4;
constexpr std::size_t kRoomForInlining = 4000;

bool isWithin(Op op, Op first, Op last) { return op >= first && op <= last; }

}  // namespace

std::optional<std::size_t> generate(const Job& job, Assembler& out) {
  if (!MethodShape::canCompile(*job.compilation.entry->method)) return std::nullopt;
  return Generator(job, out).run();
}

std::optional<std::size_t> Generator::run() {
  EntryPoint& entry = *job_.compilation.entry;
  const Executable& code = *entry.method;
  const auto& method = job_.memory.make(InlinedMethod{&job_.compilation, &code, nullptr, nullptr, 0, 0});
  Scope scope{method, nullptr, translationOf(code), MethodShape(code, job_.memory)};
  scope_ = &scope;
  index_ = entry.loopHead != nullptr ? entry.loopHead - scope.translation.code.data() : 0;
  mostInstructions_ = kMostTimesWritten * scope.translation.code.size() + kRoomForInlining;
  startFrame(entry);

  if (entry.loopHead == nullptr) {
    out_.move(Rax, kFrame);
    out_.emit(Sub, qword(Rax), qword(kSlots));
    out_.emit(Cmp, qword(Rax), qword(inActivation(offsetof(ActivationHead, leastGap))));
    const Label hasReturned = out_.newLabel();
    out_.jumpIf(Less, slowPath(Reason::DeepStack, hasReturned));
    coldCode_.emplace_back([this, hasReturned] {
      out_.bind(hasReturned);
      out_.emit(Ret);
    });
  }
  const std::size_t afterStackCheck = out_.size();
  goTo({&scope, index_});
  writeScope(scope);
  if (instructionsWritten_ > mostInstructions_) return std::nullopt;
  writeColdCode();
  entry.instructions = static_cast<std::uint32_t>(instructionsWritten_);
  // A method that makes no call fits into the stack's reserve.
  return makesCalls_ ? 0 : afterStackCheck;
}

void Generator::startFrame(const EntryPoint& entry) {
  const RuntimeMethod& method = *entry.method->method;
  std::vector<Value>& slots = values_.state.slots;
  slots.resize(entry.method->frameSlots);
  for (Value& value : slots) value.id = values_.newId();
  if (entry.loopHead == nullptr) {
    const std::size_t inRegisters = std::min<std::size_t>(kArgumentRegisters.size(), method.argumentSlots());
    for (std::size_t slot = 0; slot < inRegisters; ++slot) values_.define(slot, kArgumentRegisters[slot]);
    if (!method.flags().isStatic()) values_.learnNonNull(0);
    // The verifier does not prove that a value implements an interface.
    if (!method.flags().isStatic() && !method.owner->isInterface()) values_.learnType(0, *method.owner, false);
  }
  values_.keepOnly(0, scope_->shape.liveness().liveAt(index_));
}

void Generator::writeScope(Scope& scope) {
  while (instructionsWritten_ <= mostInstructions_) {
    const bool fallsHere = fallsTo_ && fallsTo_->scope == &scope;
    if (!fallsHere && scope.pending.empty()) return;
    const std::size_t first = scope.pending.empty() ? SIZE_MAX : scope.pending.begin()->first;
    beginBlock(scope, fallsHere ? std::min(first, fallsTo_->index) : first);
    writeBlock();
  }
  fallsTo_.reset();
}

void Generator::writeBlock() {
  Scope& scope = *scope_;
  for (isInBlock_ = true; isInBlock_; ++index_) {
    ++instructionsWritten_;
    values_.unpinAll();
    values_.keepOnly(scope.method.base, scope.shape.liveness().liveAt(index_));
    writeInstruction(scope.translation.opOf(&at()));
    if (!isInBlock_) return;
    const std::size_t next = index_ + 1;
    const bool isJoin = !scope.pending.empty() && scope.pending.begin()->first <= next;
    if (isJoin || scope.shape.isLoopHead(next)) goTo({&scope, next});
  }
}

void Generator::writeInstruction(Op op) {
  if (op <= Op::Move4) return writeMoves(op);
  if (isWithin(op, Op::IAdd, Op::DCmpG)) return writeArithmetic(op);
  if (isWithin(op, Op::IfEqK, Op::AddAndGoto)) return writeBranch(op);
  if (isWithin(op, Op::Load32, Op::ArrayLength)) return writeElementAccess(op);
  if (isWithin(op, Op::GetByte, Op::GetAny) || isWithin(op, Op::GetStaticByte, Op::GetStatic64)) {
    return writeFieldRead(op);
  }
  if (isWithin(op, Op::PutBoolean, Op::PutStaticRef)) return writeFieldWrite(op);
  if (isWithin(op, Op::CallStatic, Op::CallLinked)) return writeCall(op);
  if (isWithin(op, Op::MonitorEnter, Op::UnlockMethod)) return writeMonitor(op);
  switch (op) {
    case Op::Constant: return writeConstant();
    case Op::TableSwitch:
    case Op::LookupSwitch: return writeSwitch(op);
    case Op::New: return writeNew();
    case Op::NewArray: return writeNewArray();
    case Op::NewMultiArray: return writeNewMultiArray();
    case Op::CheckCast: return requireInstance(b(), *at().operand.type);
    case Op::InstanceOf: return writeInstanceTest(b(), *at().operand.type);
    case Op::Return:
    case Op::ReturnVoid: return writeReturn(op);
    case Op::Link: return writeUnlinked();
    default: return exitAlways();
  }
}

void Generator::writeMoves(Op op) {
  const std::array<std::size_t, 2> first{at().b, at().c};
  for (std::size_t i = 0; i < slotsWrittenBy(op); ++i) {
    values_.copy(a() + i, scope_->method.base + (i < first.size() ? first[i] : at().operand.moreSources[i - 2]));
  }
}

void Generator::writeConstant() {
  const Slot constant = at().operand.constant;
  const ConstantPool& pool = scope_->method.code->method->owner->file.keepWhole().pool;
  const bool isObject =
      site().links() && constant.bits != 0 &&
      (pool.tag(site().index) != Tag::Dynamic || isReference(pool.dynamic(site().index).descriptor[0]));
  return isObject ? defineObject(a(), constant.as<Ref>()) : resultIs(constant);
}

void Generator::releaseOperands() {
  values_.keepOnly(scope_->method.base, scope_->shape.liveness().liveAt(index_ + 1));
  values_.state.slots[a()] = {};
}

Reg Generator::result(RegisterKind kind, Reg preferred) {
  releaseOperands();
  values_.unpinAll();
  return values_.define(a(), values_.take(kind, preferred)).reg;
}

Reg Generator::resultFrom(Reg source) {
  releaseOperands();
  const Reg target = values_.isHeld(source) ? values_.take(kindOf(source)) : source;
  out_.move(target, source);
  return values_.define(a(), target).reg;
}

void Generator::resultIs(Slot constant) { values_.defineConstant(a(), constant.bits); }

void Generator::resultIsObject(Ref object) {
  if (object == nullptr) return resultIs({});
  job_.memory.keep(object);
  defineObject(a(), object);
}

void Generator::defineObject(std::size_t slot, Ref object) {
  Value& value = values_.defineConstant(slot, Slot::of(object).bits);
  value.type = &object->type();
  value.isNonNull = true;
  value.isExact = true;
}

const StatePoint& Generator::statePoint(Reason reason, const FrameState& state) {
  registersOfPoint_.clear();
  constantsOfPoint_.clear();
  for (std::uint16_t slot = 0; const Value& value : state.slots) {
    if (!value.isStored && value.isConstant) constantsOfPoint_.push_back({slot, value.bits});
    if (!value.isStored && !value.isConstant) registersOfPoint_.push_back({slot, value.reg});
    ++slot;
  }
  // Neighbours often have the same values in the same places.
  static constexpr StatePoint kNone{};
  const StatePoint& last = slowPaths_.empty() ? kNone : *slowPaths_.back().point;
  const auto kept = [&]<class Saved>(const std::vector<Saved>& saved, const Saved* earlier, std::size_t count) {
    if (std::ranges::equal(saved, std::span(earlier, count))) return earlier;
    const std::span<Saved> copy = job_.memory.makeArray<Saved>(saved.size());
    std::ranges::copy(saved, copy.begin());
    return static_cast<const Saved*>(copy.data());
  };
  const StatePoint point{&scope_->method,
                         &at(),
                         kept(registersOfPoint_, last.registers, last.registerCount),
                         kept(constantsOfPoint_, last.constants, last.constantCount),
                         static_cast<std::uint16_t>(registersOfPoint_.size()),
                         static_cast<std::uint16_t>(constantsOfPoint_.size()),
                         state.fuelOwed,
                         reason};
  return point == last ? last : job_.memory.make(point);
}

Label Generator::exit(Reason reason) {
  const StatePoint& point = statePoint(reason, values_.state);
  if (slowPaths_.empty() || slowPaths_.back().point != &point) slowPaths_.push_back({out_.newLabel(), &point, {}});
  return slowPaths_.back().label;
}

void Generator::exitAlways(Reason reason) {
  out_.jump(exit(reason));
  isInBlock_ = false;
}

Label Generator::slowPath(Reason reason, Label resumption) {
  const StatePoint& point = statePoint(reason, values_.state);
  return slowPaths_.emplace_back(SlowPath{out_.newLabel(), &point, resumption}).label;
}

// Before a call, as an exception would forget what is owed.
void Generator::payFuel() {
  if (values_.state.fuelOwed != 0) out_.emit(Sub, qword(kFuel), immediate(std::exchange(values_.state.fuelOwed, 0)));
}

void Generator::writeColdCode() {
  for (const std::function<void()>& write : coldCode_) write();
  for (const auto& [label, point, resumption] : slowPaths_) {
    out_.bind(label);
    out_.emit(Call, qword(inActivation(offsetof(ActivationHead, callRuntime))));
    out_.tag(point);
    if (resumption) out_.jump(resumption);
  }
  for (const auto& [table, targets] : jumpTables_) {
    out_.align(sizeof(std::int32_t));
    out_.bind(table);
    for (const Label target : targets) out_.embedDistance(target, table);
  }
}

void Generator::callLeaf(const void* function, FunctionRef<void()> passArguments) {
  values_.storeAll();
  passArguments();
  out_.move(Rbx, Rsp);
  out_.emit(And, qword(Rsp), immediate(-16));
  out_.loadConstant(Rax, function);
  out_.emit(Call, qword(Rax));
  out_.move(Rsp, Rbx);
}

}  // namespace classload::vm::jit
