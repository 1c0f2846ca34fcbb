#include "runtime/stop.hpp"

#include <algorithm>

#include "model/plugin_state.hpp"

namespace classload::vm {
namespace {

/// For shared code to return, and after each strike for handlers to run.
constexpr std::chrono::milliseconds kMoment{100};
constexpr std::chrono::seconds kMomentForInitializers{1};
/// A `finally` block may be the first to log or to format a date, and loading all that takes the JDK a whole moment.
constexpr int kDiscountForSharedCode = 4;
/// The head of a loop is the safest place to strike: it is never between lock() and the `try` after it, and seldom in a
/// `finally` block. Stopped code that has no loop is struck anywhere after this many branches and returns.
constexpr int kMostPollsWithoutLoop = 1000;
/// After so many strikes the stopped code's handlers no longer run, and after so many no one's do.
constexpr int kMostStrikesWithOwnHandlers = 3;
constexpr int kMostStrikesWithHandlers = 6;

}  // namespace

void Moment::tick(int discount) {
  const Clock::time_point now = Clock::now();
  passed_ += std::min<Clock::duration>(now - std::exchange(lastTick_, now), kStopTick) / discount;
}

Stop::Stop(const Thread& thread, const Breach& breach)
    : reach(breach.reach),
      callDepth(thread.callDepth()),
      limit(breach.error),
      cancelledCall(breach.cancelledCall),
      code_(breach.plugin != nullptr ? StoppedCode(*breach.plugin) : StoppedCode::of(thread)),
      outermostStopped_(code_.outermostFrame(thread)) {
  if (code_.plugin() != nullptr) plugin = code_.plugin()->shared_from_this();
}

Stop::Stop(const Thread& thread, Breach::Reach reach)
    : reach(reach),
      callDepth(thread.callDepth()),
      code_(StoppedCode::of(thread)),
      outermostStopped_(code_.outermostFrame(thread)) {
  if (code_.plugin() != nullptr) plugin = code_.plugin()->shared_from_this();
}

bool Stop::isOverAt(const Frame* frame) const {
  if (reach != Breach::Reach::Task) return false;
  return outermostStopped_ != nullptr ? frame > outermostStopped_ : hasStruck();
}

bool Stop::sparesInitializer(const Thread& thread) {
  // An initializer that the Error is passing through has been cut short already.
  const auto isShared = [&](const RunningInitializer& each) {
    return !code_.contains(*each.type) && (!hasStruck() || each.caller <= running_);
  };
  if (std::none_of(thread.initializers().begin(), thread.initializers().end(), isShared)) return false;
  initializersMoment_.tick();
  return initializersMoment_.passed() < kMomentForInitializers;
}

void Stop::beginMoment() {
  moment_ = {};
  oldestInMoment_ = nullptr;
}

bool Stop::strikesAt(const Frame& top, Poll where) {
  const bool servesFirstCleanUp = strikes_ == 1 && cleaning_ != nullptr && !code_.contains(top);
  moment_.tick(servesFirstCleanUp ? kDiscountForSharedCode : 1);
  oldestInMoment_ = std::max(oldestInMoment_, &top);
  const bool isOver = moment_.passed() >= kMoment;
  if (!code_.contains(top)) {
    // The loop that has outlasted the moment is struck, and not the short calls that it makes.
    return (isOver && where == Poll::Loop && &top == oldestInMoment_) || moment_.passed() >= 2 * kMoment;
  }
  if (!hasStruck()) return where == Poll::Loop || isOver || ++pollsInStoppedCode_ > kMostPollsWithoutLoop;
  // A `finally` block that says `continue` goes back to work.
  const bool leavesCleanUp =
      &top == cleaning_ && where == Poll::Loop && top.code->body->bytecodeOffsetOf(top) < cleaningFrom_;
  return isOver || leavesCleanUp || (&top > running_ && where != Poll::Other);
}

bool Stop::strikesInWait() {
  moment_.tick();
  return moment_.passed() >= kMoment;
}

bool Stop::isDueInCaller(const Thread& thread) const {
  if (hasStruck()) return false;
  for (const Frame& frame : thread.stack().frames()) {
    if (!frame.isBoundary() && isGuestClass(*frame.code->method->owner)) return code_.contains(frame);
  }
  return true;
}

void Stop::noteStrike(const Thread& thread) {
  ++strikes_;
  running_ = thread.stack().top() - 1;
  cleaning_ = nullptr;
  hasInterruptedSinceStrike_ = false;
  beginMoment();
}

bool Stop::refusesReturnTo(const Frame& frame) {
  if (!hasStruck() || &frame <= running_) return false;
  if (code_.contains(frame)) return true;
  noteUnwindingTo(frame);
  return false;
}

bool Stop::replacesThrowableAt(const Frame& frame) const {
  // C++ must not take a wrapper of the Error for a failure of linking or initialization, which it would remember.
  return &frame > running_ && (frame.isBoundary() || code_.contains(frame));
}

Handlers Stop::handlersOf(const Frame& frame) const {
  if (!code_.contains(frame)) return strikes_ <= kMostStrikesWithHandlers ? Handlers::All : Handlers::None;
  return strikes_ <= kMostStrikesWithOwnHandlers ? Handlers::CleanUp : Handlers::None;
}

void Stop::noteUnwindingTo(const Frame& frame) {
  if (&frame <= running_) return;
  running_ = &frame;
  cleaning_ = nullptr;
}

void Stop::noteCleanUp(const Frame& frame, std::size_t handlerOffset) {
  if (&frame != running_) return;
  cleaning_ = &frame;
  cleaningFrom_ = handlerOffset;
}

Clock::duration Stop::patience(const Thread& thread) const {
  if (hasInterruptedSinceStrike_ || isDueInCaller(thread)) return kStopTick;
  return std::max<Clock::duration>(kStopTick, kMoment - moment_.passed());
}

void Stop::noteInterrupt() {
  hasInterrupted_ = true;
  // The code that is interrupted needs a moment of its own to leave its queue.
  if (!std::exchange(hasInterruptedSinceStrike_, true)) beginMoment();
}

}  // namespace classload::vm
