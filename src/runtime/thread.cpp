#include "runtime/thread.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "loader/loader_delegate.hpp"
#include "runtime/class_library.hpp"
#include "runtime/stopper.hpp"
#include "runtime/threads.hpp"

namespace classload::vm {
namespace {

bool isGuest(const RuntimeMethod* method) { return method != nullptr && !method->owner->isJdkCode; }

}  // namespace

Thread::Thread(World& world, std::uint32_t id, Kind kind, const CallLimits& limits)
    : Mutator(world, id),
      stack_(limits.stackBytes),
      id_(id),
      kind_(std::move(kind)),
      levels_(std::make_unique<CallLevels>(*this, limits, owner())),
      stopper_(std::make_unique<Stopper>(*this)) {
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
    if (!visit({code.method, code.body != nullptr ? code.body->bytecodeOffsetOf(frame) : -1, &frame})) return;
  }
}

bool Thread::mayUseReserve(const Slot* slotsEnd, const RuntimeMethod* callee) const {
  return !isGuest(callee) && isExemptFromLimits() && stack_.roomAfter(slotsEnd) >= -JavaStack::kReserveBytes;
}

void Thread::throwStackOverflow() { throwJava("java.lang.StackOverflowError"); }

void Thread::recurse(FunctionRef<void()> step) { descend(step); }

bool Thread::isExemptFromLimits() const {
  if (exemptFrom_ == nullptr && role() != Role::JdkService) return false;
  for (const Frame& frame : stack_.frames()) {
    if (&frame == exemptFrom_) break;
    if (isGuest(frame.code->method)) return false;
  }
  return true;
}

void Thread::cancel(Cancellation how) {
  if (how == Cancellation::Halt) {
    cancellation_ = how;
  } else if (Cancellation none = Cancellation::None; !cancellation_.compare_exchange_strong(none, how)) {
    return;
  }
  wake();
}

void Thread::restartLimits() { levels_->restart(beginNumberedCall()); }

void Thread::checkLimits() {
  if (world().get<Threads>().isClosing()) throw RuntimeClosed();
  if (!isExemptFromLimits()) stopper_->checkInWait();
}

void Thread::poll(Poll where) {
  safepoint();
  if (world().get<Threads>().isClosing()) throw RuntimeClosed();
  const bool isExempt = isExemptFromLimits();
  if (isExempt) budget_.forgiveFuel();
  budget_.refuel(CallBudget::kSlice);
  if (!isExempt) return stopper_->poll(where);
  if (role() == Role::JdkService) levels_->renew();
}

Deadline Thread::waitLimit() const {
  if (isExemptFromLimits()) return kNever;
  return isStopping_ ? Clock::now() + kStopTick : levels_->deadline();
}

// A thread that Java code started is in no call from the host. Its limits start again each time that it has been idle,
// so that a pool lives on.
void Thread::afterWaiting() {
  stopper_->dropIdleCancellation();
  if (!isInHostCall() && !isContending_) levels_->renew();
}

ExemptScope::ExemptScope(Thread& thread) : thread_(thread), outer_(thread.exemptFrom_) {
  if (!thread.isExemptFromLimits()) {
    thread.budget_.countFuel();
    began_ = Clock::now();
  }
  thread.exemptFrom_ = thread.stack_.top();
}

ExemptScope::~ExemptScope() {
  thread_.exemptFrom_ = outer_;
  thread_.budget_.forgiveFuel();
  if (began_ != Clock::time_point{}) thread_.budget_.forgiveTime(Clock::now() - began_);
  thread_.checkLimitsSoon();
}

Contention::Contention(Thread& thread) : thread_(thread), outer_(std::exchange(thread.isContending_, true)) {
  if (!outer_ && !thread.isInHostCall()) began_ = Clock::now();
}

Contention::~Contention() {
  thread_.isContending_ = outer_;
  if (began_ != Clock::time_point{}) thread_.budget_.forgiveTime(Clock::now() - began_);
}

}  // namespace classload::vm
