#pragma once

#include "runtime/thread.hpp"

namespace classload::vm {

/// Java's monitors (JLS 17.1 and 17.2). exit, wait and notify throw IllegalMonitorStateException for a non-owner.
class Monitors {
 public:
  static void enter(Thread& thread, Ref object);
  static void exit(Thread& thread, Ref object);
  static bool holds(const Thread& thread, Ref object);
  /// Releases what `frame` and the frames inside it hold, and returns how many entries that was.
  static std::size_t releaseFrom(Thread& thread, const Frame* frame);

  // These three never wait or throw, and do not read the stack. False means that they have done nothing, and that the
  // function above has to be called. `frame` stands for the innermost frame.
  static bool tryEnter(Thread& thread, Ref object, const Frame* frame);
  static bool tryExit(Thread& thread, Ref object);
  /// Succeeds if `frame` and the frames inside it hold exactly `entries`, which is 0 or 1.
  static bool tryReleaseFrom(Thread& thread, std::size_t entries, const Frame* frame);

  /// Object.wait(). It ends on a notification (true), at the deadline, or when `interrupted` holds after a wake().
  static bool wait(Thread& thread, Ref object, Deadline deadline, FunctionRef<bool()> interrupted);
  static void notify(Thread& thread, Ref object, bool all);

  /// Whether `thread` is blocked on entry to a monitor. Any thread may ask.
  static bool isBlocked(const Thread& thread);
  /// The Thread::id() of the monitor's owner; 0 if it is free.
  static std::uint32_t ownerOf(Ref object);

 private:
  class Awaiting;

  static void acquire(Thread& thread, Ref object);
  /// For a thread that is in the monitor's entry queue.
  static void awaitTurn(Thread& thread, Ref object);
  /// Moves the longest waiter from the wait set to the entry queue. False if there is none.
  static bool notifyOne(Thread& thread, Ref object);
  static void release(Thread& thread, Ref object);
  static void requireOwner(const Thread& thread, Ref object);
};

/// `synchronized (object)` in C++. The object must be kept.
class MonitorGuard {
 public:
  MonitorGuard(Thread& thread, Ref object) : thread_(thread), object_(object) { Monitors::enter(thread, object); }
  MonitorGuard(const MonitorGuard&) = delete;
  MonitorGuard& operator=(const MonitorGuard&) = delete;
  ~MonitorGuard();

 private:
  Thread& thread_;
  Ref object_;
};

}  // namespace classload::vm
