#include "jit/activation.hpp"

#include <cstring>

#include "interp/interpreter.hpp"
#include "jit/jit_compiler.hpp"
#include "jit/native_frame.hpp"
#include "runtime/arrays.hpp"
#include "runtime/stopper.hpp"

namespace classload::vm::jit {
namespace {

const StatePoint& pointBefore(const std::byte* returnAddress) {
  const StatePoint* point = nullptr;
  std::memcpy(&point, returnAddress + Assembler::kTagBytes - sizeof(void*), sizeof(void*));
  return *point;
}

/// Writes the frames of a compiled method and of those inlined in it. `outermost` and `slots` are its own.
void writeFrames(const StatePoint& point, Frame* outermost, Slot* slots) {
  const Instruction* position =
      point.reason == Reason::Call ? static_cast<const CallPoint&>(point).position.data() : point.at;
  for (const InlinedMethod* method = point.method; method != nullptr; method = method->caller) {
    *(outermost - method->depth) = {method->code, const_cast<Instruction*>(position), slots + method->base};
    position = method->call;
  }
}

Op opAtTop(const Thread& thread) { return instructionOf(*thread.stack().top())->currentOp(); }

/// As a Return does, once it has popped its frame.
void continueAfterCall(Frame& caller, Slot result) {
  Instruction* call = instructionOf(caller);
  caller.slots[call->a] = result;
  caller.position = call + 1;
}

}  // namespace

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): the arrays are large, and are written before they are read
Activation::Activation(JitCompiler& compiler, const Stubs& stubs, Thread& thread)
    : compiler_(compiler), stubs_(stubs), thread_(thread) {
  callRuntime = stubs.callRuntime;
  callSlowly = stubs.callSlowly;
  testSubtype = stubs.testSubtype;
  testInterface = stubs.testInterface;
  findEntries = stubs.findEntries;
}

Op Activation::enter(const std::byte* code) {
  Frame* frame = thread_.stack().top();
  return finish(frame, run(code, frame, 0, 0, {}));
}

Op Activation::resume(const CallPoint& point) {
  const Slot result = thread_.stack().top()->slots[point.at->a];
  Frame* outermost = thread_.stack().top() + point.method->depth;
  const std::byte* code = point.method->compilation->base + point.returnOffset;
  return finish(outermost, run(code, outermost, point.calleeDepth(), point.calleeBase(), result));
}

Op Activation::finish(Frame* outermost, Slot result) {
  if (next_) return *next_;
  thread_.stack().setTop(outermost + 1);
  continueAfterCall(outermost[1], result);
  return opAtTop(thread_);
}

/// `code` starts with its frame and slots `depth` and `base` beyond those of `outermost`, and with `result` in rax.
Slot Activation::run(const std::byte* code, Frame* outermost, std::size_t depth, std::size_t base, Slot result) {
  JavaStack& stack = thread_.stack();
  stack.setTop(outermost);
  Slot* slots = outermost->slots;
  const std::ptrdiff_t gap = reinterpret_cast<std::byte*>(outermost) - reinterpret_cast<std::byte*>(slots);
  leastGap = gap - std::min(stack.roomAfter(slots), kMostStackBytes);
  fuel = thread_.budget().fuel();
  result.bits = classloadEnter(this, code, &thread_, slots + base, outermost - depth, result.bits);
  thread_.budget().fuel() = fuel;
  return result;
}

std::size_t Activation::countUnchanged(std::size_t most) const {
  constexpr std::size_t kAtOnce = 4;
  const auto areSame = [&](std::size_t from, std::size_t count) {
    return std::memcmp(known_.end() - from - count, nativeStack - 1 - from - count, count * sizeof(void*)) == 0;
  };
  std::size_t unchanged = 0;
  while (unchanged + kAtOnce <= most && areSame(unchanged, kAtOnce)) unchanged += kAtOnce;
  while (unchanged < most && areSame(unchanged, 1)) ++unchanged;
  return unchanged;
}

// Frames follow from the return addresses alone. So those below the first address that has changed are still right.
const StatePoint& Activation::makeFrames() {
  const std::byte* const* outermostReturn = nativeStack - 2;
  const auto calls = static_cast<std::size_t>(outermostReturn - innermostReturn) + 1;
  const std::size_t unchanged = countUnchanged(std::min(calls, knownCalls_));
  knownCalls_ = calls;

  Frame* frame = savedValue(kFrame).as<Frame*>();
  Slot* slots = savedValue(kSlots).as<Slot*>();
  const StatePoint& innermost = pointBefore(*innermostReturn);
  thread_.stack().setTop(innermost.reason == Reason::Call ? frame + 1 : frame - innermost.method->depth);
  for (std::size_t index = calls; index-- > unchanged;) {
    const StatePoint& point = pointBefore(*(known_.end() - 1 - index) = *(outermostReturn - index));
    if (point.reason == Reason::Call) {
      frame += static_cast<const CallPoint&>(point).calleeDepth();
      slots -= static_cast<const CallPoint&>(point).calleeBase();
    }
    writeFrames(point, frame, slots);
  }
  return innermost;
}

void Activation::storeValues(const StatePoint& point) {
  Slot* slots = savedValue(kSlots).as<Slot*>();
  for (const auto [slot, reg] : std::span(point.registers, point.registerCount)) slots[slot] = savedValue(reg);
  for (const auto [slot, bits] : std::span(point.constants, point.constantCount)) slots[slot] = {bits};
}

const void* Activation::serveStatePoint(ActivationHead* head) {
  auto& self = *static_cast<Activation*>(head);
  self.thread_.budget().fuel() = self.fuel;
  const void* next = self.serve(self.makeFrames());
  self.fuel = self.thread_.budget().fuel();
  return next;
}

const void* Activation::serveCall(ActivationHead* head) {
  auto& self = *static_cast<Activation*>(head);
  self.thread_.budget().fuel() = self.fuel;
  const void* next = self.call(static_cast<const CallPoint&>(self.makeFrames()));
  self.fuel = self.thread_.budget().fuel();
  return next;
}

const void* Activation::serve(const StatePoint& point) {
  storeValues(point);
  switch (point.reason) {
    case Reason::Allocation: return allocate(point);
    case Reason::LoopPoll:
    case Reason::ReturnPoll:
      thread_.poll(point.reason == Reason::LoopPoll ? Poll::Loop : Poll::Return);
      return thread_.isStopping() ? handOver(point) : nullptr;
    case Reason::DeepStack: return goDeeper(point);
    case Reason::Unlinked:
    case Reason::Unexpected:
      // Some instructions never link for good, and compiling them again would change nothing.
      if (point.at->currentOp() != Op::Link) compiler_.noteMiss(thread_, *point.method->compilation);
      return handOver(point);
    default: return handOver(point);
  }
}

const void* Activation::allocate(const StatePoint& point) {
  // If this throws, the frame is not handed over in the usual way.
  thread_.budget().burn(point.fuelOwed);
  const Instruction& at = *point.at;
  const Translation& translation = translationOf(*point.method->code);
  Slot* slots = thread_.stack().top()->slots;
  RuntimeClass& type = *at.operand.type;
  Ref made = nullptr;
  if (translation.opOf(&at) == Op::NewMultiArray) {
    slots[at.b] = slots[at.c];
    made = allocateMultiArray(thread_, type, {&slots[at.b], translation.siteOf(&at).argumentSlots});
  } else {
    made = type.isArray() ? thread_.allocateArray(type, slots[at.b].as<std::int32_t>())
                          : thread_.allocate(type, type.instanceSize);
  }
  savedValue(Reg::Rax) = Slot::of(made);
  thread_.budget().burn(-point.fuelOwed);
  return nullptr;
}

/// Runs the method in an Activation of its own, above this one.
const void* Activation::goDeeper(const StatePoint& point) {
  // descend() must not find the stack full. Its error would reach the method's handlers before the method has begun,
  // and so before a synchronized one has its lock.
  constexpr std::ptrdiff_t kRoomToDescend = 1024;
  const JavaStack& stack = thread_.stack();
  if (!isPossible(thread_) || stack.roomAfter(stack.freeSlots()) < kRoomToDescend) return handOver(point);
  --knownCalls_;  // its frame changes
  thread_.descend([&] {
    Activation inner(compiler_, stubs_, thread_);
    savedValue(Reg::Rax) = inner.run(point.method->compilation->code, thread_.stack().top(), 0, 0, {});
    next_ = inner.next_;
  });
  return next_ ? leave(*next_) : nullptr;
}

const void* Activation::handOver(const StatePoint& point) {
  thread_.budget().burn(point.fuelOwed);
  return leave(translationOf(*point.method->code).opOf(point.at));
}

const void* Activation::leave(Op next) {
  next_ = next;
  return reinterpret_cast<const void*>(classloadLeave);
}

const Executable& Activation::calleeAt(const CallPoint& point, const Slot* arguments) {
  if (const auto* known = savedValue(Reg::Rax).as<const Executable*>()) return *known;
  const Operand& operand = point.at->operand;
  if (translationOf(*point.method->code).opOf(point.at) == Op::CallLinked) return *operand.linkedCall->target;
  return selectAt(thread_, arguments[0].as<Ref>()->type(), *operand.callSite, *point.method->code->method->owner);
}

const void* Activation::call(const CallPoint& point) {
  Frame& caller = *thread_.stack().top();
  Slot* arguments = savedValue(kSlots).as<Slot*>();
  // Until the callee has a frame, the collector looks for the first argument where the instruction reads it.
  if (translationOf(*caller.code).siteOf(point.at).argumentSlots != 0) caller.slots[point.at->c] = arguments[0];

  const Executable* callee = &calleeAt(point, arguments);
  if (callee->body == nullptr) {
    compiler_.prepareForCalls(*callee);
    Slot result{};
    callee = callBinding(thread_, *callee, arguments, result);
    if (callee == nullptr) {
      if (thread_.hasPendingException()) return leave(Op::Unwind);
      savedValue(Reg::Rax) = result;
      if (!thread_.isStopping()) return nullptr;
      thread_.stopper().afterNative();
      continueAfterCall(caller, result);
      return leave(opAtTop(thread_));
    }
  }
  if (const std::byte* code = thread_.isStopping() ? nullptr : compiler_.codeToCall(thread_, *callee)) return code;
  Interpreter::call(thread_, *callee, arguments);
  return leave(opAtTop(thread_));
}

}  // namespace classload::vm::jit
