#pragma once

#include <exception>
#include <memory>

#include "runtime/call_levels.hpp"
#include "runtime/stopped_code.hpp"

namespace classload::vm {

/// Time that code gets before a stop takes its next step. It only passes while the thread polls or waits, so that a
/// garbage collection or a busy machine does not use it up.
class Moment {
 public:
  /// Counts the time since the last tick, divided by `discount`.
  void tick(int discount = 1);
  Clock::duration passed() const { return passed_; }

 private:
  Clock::time_point lastTick_ = Clock::now();
  Clock::duration passed_{};
};

/// Which of a frame's handlers may catch what is being thrown.
enum class Handlers : std::uint8_t {
  All,
  CleanUp,  // `finally` blocks, and handlers that always rethrow
  None,
};

/// The rules of one soft stop, from the poll that finds it *due* until its code has been left.
///
/// It waits for a safe place and then *strikes*: it throws a Java Error. The frames that exist then are *doomed*.
/// Shared code among them may catch the Error and return, but if control comes back to a doomed frame of the stopped
/// code, the Error is thrown again. Frames grow downwards, so an older frame has a higher address.
class Stop {
 public:
  Stop(const Thread& thread, const Breach& breach);
  /// For an exit or an exception of the host's, which has struck already.
  Stop(const Thread& thread, Breach::Reach reach);

  const StoppedCode& code() const { return code_; }
  bool hasStruck() const { return strikes_ > 0; }
  int strikes() const { return strikes_; }
  /// Whether a task's stop is over once `frame` is the innermost.
  bool isOverAt(const Frame* frame) const;
  /// Whether the initializer of a shared class is running, and still has time to finish.
  bool sparesInitializer(const Thread& thread);

  /// Whether to strike at a poll, where `top` is the innermost frame.
  bool strikesAt(const Frame& top, Poll where);
  /// The same while the thread waits in C++.
  bool strikesInWait();
  /// Whether the stop is due, and the code that has called the JDK is the stopped code.
  bool isDueInCaller(const Thread& thread) const;
  void noteStrike(const Thread& thread);
  /// Control comes to `frame` by a return. True means that the Error has to be thrown again there.
  bool refusesReturnTo(const Frame& frame);

  /// Whether the Error takes the place of another throwable that unwinds into `frame`.
  bool replacesThrowableAt(const Frame& frame) const;
  /// The handlers of `frame` that may catch the Error.
  Handlers handlersOf(const Frame& frame) const;
  /// Whether a `try` that starts at `offset` of `frame` lies inside the clean-up that is running there.
  bool isInsideCleanUp(const Frame& frame, std::size_t offset) const {
    return &frame == cleaning_ && offset >= cleaningFrom_;
  }
  bool isCleaningUpIn(const Frame& frame) const { return &frame == cleaning_; }
  void noteUnwindingTo(const Frame& frame);
  void noteCleanUp(const Frame& frame, std::size_t handlerOffset);

  /// How long a parked thread may go on waiting before it is interrupted.
  Clock::duration patience(const Thread& thread) const;
  void noteInterrupt();
  bool hasInterrupted() const { return hasInterrupted_; }

  const Breach::Reach reach;
  /// The depth of the host's calls at which it began. It ends with that call, at the latest.
  const std::size_t callDepth;
  /// Null for an exit or an exception of the host's.
  const std::optional<LimitExceeded> limit;
  const std::optional<std::uint64_t> cancelledCall;
  /// The plug-in of the stopped code, or null.
  std::shared_ptr<const PluginState> plugin;
  /// What the host gets, and what Java code sees, from the first strike on. The thread keeps `error`.
  std::exception_ptr cause;
  Ref error = nullptr;
  /// The stop under whose clean-up the host has made this call.
  std::unique_ptr<Stop> outer;

 private:
  void beginMoment();

  StoppedCode code_;
  const Frame* outermostStopped_;
  int strikes_ = 0;
  /// The oldest frame that has run since the last strike. The older ones are doomed.
  const Frame* running_ = nullptr;
  /// The frame of the stopped code whose handler was entered last, and that handler's offset.
  const Frame* cleaning_ = nullptr;
  std::size_t cleaningFrom_ = 0;

  Moment moment_;
  Moment initializersMoment_;
  /// The oldest frame that has run in this moment.
  const Frame* oldestInMoment_ = nullptr;
  int pollsInStoppedCode_ = 0;
  bool hasInterrupted_ = false;
  bool hasInterruptedSinceStrike_ = false;
};

/// The longest sleep of a thread that is being stopped.
inline constexpr std::chrono::milliseconds kStopTick{10};

}  // namespace classload::vm
