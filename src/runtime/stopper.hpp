#pragma once

#include "runtime/stop.hpp"

namespace classload::vm {

/// Carries out one thread's soft stops; stop.hpp has their rules.
///
/// Between Java frames, a stop travels as a Java Error. Through C++ it travels as what the host is to get: a
/// LimitExceeded, an ExitRequested or the host's own exception. So code that catches JavaException never sees it.
class Stopper {
 public:
  explicit Stopper(Thread& thread) : thread_(thread) {}

  /// Looks for a reason to stop, unless a stop is under way, and strikes if this is the place.
  void poll(Poll where);
  /// The same before the thread sleeps.
  void checkInWait();
  /// A pool's worker that is between tasks has nothing to cancel.
  void dropIdleCancellation();
  /// The innermost frame is new, and its plug-in has ended. If a pool has called it as a task, it is struck at once, or
  /// it could queue itself again for ever. Any other caller may need it, to clean up or to compare a key.
  void atEntryOfEndedCode();
  /// A native method has returned to the innermost frame.
  void afterNative();

  /// A C++ exception other than JavaException has reached Java frames. Makes its Error the pending exception, or
  /// returns false if no handler is to run.
  bool soften(const std::exception_ptr& exception);
  /// Whether it is the Error of a task's stop that is over.
  bool isSpentError(Ref throwable) const;
  /// Throws the cause if `throwable` is a stop's Error.
  void rethrowIfStop(Ref throwable);

  /// Runs `work`, and throws the cause of a stop that struck in it. For the JDK's code that swallows every throwable,
  /// where its result must not be used if it was cut short.
  void runWhole(FunctionRef<void()> work);

  /// `throwable` unwinds into `frame` during a stop. It may be replaced by the Error.
  Handlers handlersFor(const Frame& frame, Ref& throwable);
  /// The stop, if one is under way.
  Stop* current() const { return stop_.get(); }

  /// A call from the host is ending. Ends the stop that began in it, and returns what the host is to get, or null.
  std::exception_ptr finishCall();
  /// The same for a call that is throwing already.
  void abandonCall();
  /// A task of a thread that Java code started has ended with `failure`, which may be null. Tells the host what it has
  /// not been told yet.
  void finishTask(std::exception_ptr failure);

  /// For sleep() and wait(), which are safe places to strike if the stopped code has called them.
  void strikeIfCalledByStoppedCode();
  /// Waits as Mutator::waitUntil() does, but never strikes: an Error would leave the thread in the queue of a lock.
  /// True means that the thread is being stopped, and has to be interrupted instead.
  bool parkUntil(const void* key, FunctionRef<bool()> isWoken, Deadline deadline);

  void traceRoots(Tracer& tracer) const;

 private:
  /// The Error of a task's stop that is over. Shared code may still be passing it on. This does not keep it alive.
  struct SpentError {
    const void* address = nullptr;
    std::int32_t hash = 0;
    std::exception_ptr cause{};
  };

  void dropCancellation();
  void notice(bool isWaiting);
  void begin(std::unique_ptr<Stop> stop);
  void makeError();
  [[noreturn]] void strike();
  bool endIfOverAt(const Frame* frame);
  std::unique_ptr<Stop> end();
  Ref newError(std::string_view message);

  Thread& thread_;
  std::unique_ptr<Stop> stop_;
  SpentError spent_;
  bool isParked_ = false;
};

}  // namespace classload::vm
