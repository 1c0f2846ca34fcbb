#pragma once

#include <optional>
#include <string>
#include <vector>

#include "jdk/lang/thread_objects.hpp"

// What every thread was doing at one moment. The text of a thread dump and ThreadMXBean are both made from this.
namespace classload::vm {

/// Its objects and classes are kept until the LocalScope ends.
struct ThreadSnapshot {
  enum class Wait : std::uint8_t {
    None,
    Monitor,       // to enter the monitor of `awaited`
    Notification,  // in `awaited.wait()`
    Park,          // with `awaited` as the blocker
    RuntimeLock,   // for what `runtimeLock` names
  };
  struct Monitor {
    Ref object;
    /// The index of the frame that has entered it, or -1 if that is not among `frames`.
    std::int32_t depth;
  };

  bool isAsker = false;
  bool isOfHost = false;
  std::string name;
  int systemId = 0;
  std::chrono::nanoseconds cpuTime{};
  /// The plug-in that it belongs to, and the one for which its code acts.
  std::optional<std::string> owner;
  std::optional<std::string> actingFor;

  /// Its java.lang.Thread. A host's thread has none until Java code asks for it; then the next three are defaults.
  Ref object = nullptr;
  std::int64_t id = 0;
  bool isDaemon = false;
  std::int32_t priority = 0;

  ThreadStatus status = ThreadStatus::Runnable;
  std::int64_t timesBlocked = 0;
  std::int64_t timesWaited = 0;
  std::vector<FrameInfo> frames;
  bool hasMoreFrames = false;
  /// The latest first.
  std::vector<Monitor> monitors;
  /// The locks of java.util.concurrent that it owns.
  std::vector<Ref> synchronizers;

  Wait wait = Wait::None;
  Ref awaited = nullptr;
  std::string runtimeLock;
  /// The index of the thread that holds what it waits for.
  std::optional<std::size_t> holder;
};

struct SnapshotOptions {
  std::size_t mostFrames = 0;
  /// Finding them takes a walk through the heap.
  bool withSynchronizers = false;
};

/// All threads, the oldest first. This stops the world, runs no Java code, and works on the built-in core too.
std::vector<ThreadSnapshot> snapshotThreads(Thread& asker, const SnapshotOptions& options);

/// The cycles of threads in which each waits for the next, as indexes.
std::vector<std::vector<std::size_t>> findDeadlocks(const std::vector<ThreadSnapshot>& threads, bool onlyMonitors);

}  // namespace classload::vm
