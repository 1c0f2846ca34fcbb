#pragma once

#include <classload/errors.hpp>

#include <atomic>
#include <string>

#include "jdk/boot/once.hpp"

// java.lang.Thread objects: how a thread that Java code did not start gets one, and how any thread's ends.
namespace classload::vm {

inline constexpr std::string_view kThread = "java/lang/Thread";

/// What the threads of a host have in common. Thread-safe.
struct HostThreads {
  /// The first host thread to run Java code is "main".
  void admit(const Thread& thread) {
    std::int64_t none = -1;
    if (thread.role() == Thread::Role::Host) mainThread.compare_exchange_strong(none, thread.id());
  }

  std::atomic<std::int64_t> mainThread{-1};
  LazyObject mainGroup;
  /// The ids that have been given to Thread objects other than main's.
  std::atomic<std::int64_t> idsGiven{0};
};

/// The platform threads that have a java.lang.Thread, as ThreadMXBean counts them. Thread-safe.
struct ThreadCounts {
  std::atomic<std::int32_t> live{0};
  std::atomic<std::int32_t> peak{0};
  std::atomic<std::int64_t> started{0};
};

/// Thread.threadStatus, in the bits that JVMTI defines.
enum class ThreadStatus : std::int32_t {
  Runnable = 0x005,
  Terminated = 0x002,
  Waiting = 0x191,
  TimedWaiting = 0x1a1,
  Sleeping = 0x0e1,
  Parked = 0x291,
  TimedParked = 0x2a1,
  Blocked = 0x401,  // only in a dump: the field never has it
};

/// The object that has a thread's group, priority and status: the Thread itself before JDK 19, and then its holder.
Ref settingsOf(Mutator& mutator, Ref threadObject);
void setStatus(Mutator& mutator, Ref threadObject, ThreadStatus status);
/// Sets what isAlive() and getState() say.
void markAlive(Mutator& mutator, Ref threadObject);
void markNotStarted(Mutator& mutator, Ref threadObject);
std::int64_t nextThreadId(Thread& thread);

/// Thread.currentThread().
Ref currentThreadObject(Thread& thread);
/// Gives `thread`, which must have none, an object of this name.
Ref attachThreadObject(Thread& thread, std::string_view name);
/// Lets the class library clean up, and wakes those that wait in join(). The thread has no object afterwards.
void endThreadObject(Thread& thread);
/// Runs no Java code.
std::string nameOfThread(Thread& thread);

bool isVirtualThread(Ref threadObject);

/// Thread.getContextClassLoader() and its setter.
Ref contextLoaderOf(Thread& thread, Ref threadObject);
void setContextLoader(Thread& thread, Ref threadObject, Ref loader);

/// Hands `error` to the thread's uncaught exception handler.
void dispatchUncaught(Thread& thread, const JavaException& error);
/// Writes to the host's error stream, past System.err.
void printToHost(Thread& thread, std::string_view text);

}  // namespace classload::vm
