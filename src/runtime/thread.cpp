#include "runtime/thread.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "heap/tracer.hpp"
#include "loader/loader_delegate.hpp"
#include "runtime/class_library.hpp"
#include "runtime/threads.hpp"

namespace classload::vm {
namespace {

constexpr std::size_t kSmallestStack = std::size_t{64} << 10;

bool isGuest(const RuntimeMethod* method) { return method != nullptr && !method->owner->isJdkCode; }

}  // namespace

Thread::Thread(World& world, std::uint32_t id, Role role, const ThreadLimits& limits)
    : Mutator(world, id), stack_(std::max(limits.stackBytes, kSmallestStack)), budget_(limits), id_(id), role_(role) {
  joinHeap();
}

Thread::~Thread() { leaveHeap(); }

void Thread::prepareSlowly() {
  prepared_ = true;  // first, as the library runs Java code to prepare it
  try {
    const LocalScope scope(*this);
    const ExemptScope exempt(*this);
    world().get<ClassLibrary>().prepareThread(*this);
  } catch (...) {
    prepared_ = false;
    throw;
  }
}

void Thread::walkFrames(FunctionRef<bool(const FrameInfo&)> visit) const {
  const RuntimeMethod* callee = nullptr;
  for (const Frame& frame : stack_.frames()) {
    const Executable& code = *frame.code;
    if (code.method == nullptr || code.binding.forwarder != nullptr) continue;
    const bool wrapsCallee = code.body == nullptr && code.method == callee;
    callee = code.body != nullptr ? code.method : nullptr;
    if (wrapsCallee) continue;
    if (!visit({code.method, code.body != nullptr ? code.body->bytecodeOffsetOf(frame) : -1})) return;
  }
}

void Thread::traceRoots(Tracer& tracer) {
  if (tracer.wantsNames()) {
    tracer.nameRoots(concat(
        "thread ", prepared_ || object != nullptr ? world().get<ClassLibrary>().threadName(*this) : "of the host"));
  }
  Mutator::traceRoots(tracer);
  tracer.mark(object);
  tracer.mark(pendingException_);
  tracer.mark(contextOverride.value_or(nullptr));
  if (hostContextLoader != nullptr) tracer.mark(hostContextLoader->space());
  for (const HeldMonitor& held : monitors_) tracer.mark(held.object);

  bool isCalling = false;
  for (const Frame& frame : stack_.frames()) {
    const RuntimeMethod* method = frame.code->method;
    if (method != nullptr) {
      tracer.mark(*method->owner->space);
      const auto mark = [&](Slot slot) { tracer.markIfObject(slot.bits); };
      if (frame.code->body != nullptr) {
        frame.code->body->forEachLiveSlot(frame, isCalling, mark);
      } else {
        forEachReferenceArgument(method->descriptor(), method->argumentSlots(),
                                 [&](std::size_t place) { mark(frame.slots[place]); });
      }
    }
    isCalling = method != nullptr;
  }
}

bool Thread::mayUseReserve(const Slot* slotsEnd, const RuntimeMethod* callee) const {
  return !isGuest(callee) && isExemptFromLimits() && stack_.roomAfter(slotsEnd) >= -JavaStack::kReserveBytes;
}

void Thread::throwStackOverflow() { throwJava("java.lang.StackOverflowError"); }

void Thread::recurse(FunctionRef<void()> step) { descend(step); }

bool Thread::isExemptFromLimits() const {
  if (exemptFrom_ == nullptr && role_ != Role::JdkService) return false;
  for (const Frame& frame : stack_.frames()) {
    if (&frame == exemptFrom_) break;
    if (isGuest(frame.code->method)) return false;
  }
  return true;
}

void Thread::cancel() {
  budget_.cancel();
  wake();
}

void Thread::checkLimits() {
  if (world().get<Threads>().isClosing()) throw RuntimeClosed();
  if (const std::optional<LimitExceeded> breach = budget_.breach(); breach && !isExemptFromLimits()) {
    throw LimitExceeded(*breach);
  }
}

void Thread::poll(bool betweenInstructions) {
  safepoint();
  const bool isExempt = isExemptFromLimits();
  if (isExempt) budget_.forgiveFuel();
  if (isExempt && role_ == Role::JdkService) budget_.restart();
  budget_.refuel();
  // No handler runs when a limit strikes, so the JDK's code gets a moment to let go of its locks and return.
  if (betweenInstructions && !isExempt && !isGuest(stack_.top()->code->method) && budget_.breach() &&
      budget_.takeGrace()) {
    budget_.refuel(0);
    return;
  }
  checkLimits();
}

Deadline Thread::waitLimit() const {
  return role_ == Role::Host && !isExemptFromLimits() ? budget_.deadline() : kNever;
}

// A thread that Java code started is in no call from the host. Its limits start again after each wait, so that an idle
// pool lives on.
void Thread::afterWaiting() {
  if (role_ != Role::Host) budget_.restart();
}

ExemptScope::ExemptScope(Thread& thread) : thread_(thread), outer_(thread.exemptFrom_) {
  if (!thread.isExemptFromLimits()) {
    thread.budget_.countFuel();
    if (thread.budget_.deadline() != kNever) began_ = Clock::now();
  }
  thread.exemptFrom_ = thread.stack_.top();
}

ExemptScope::~ExemptScope() {
  thread_.exemptFrom_ = outer_;
  thread_.budget_.forgiveFuel();
  if (began_ != Clock::time_point{}) thread_.budget_.forgiveTime(Clock::now() - began_);
  thread_.checkLimitsSoon();
}

}  // namespace classload::vm
