#pragma once

#include <exception>
#include <functional>
#include <memory>

#include "runtime/thread.hpp"

namespace classload::vm {

/// The way into a Runtime. Handles share it, so it outlives the Runtime, and then refuses them.
class ThreadRegistry;
struct AttachedThread;

/// All threads of one Runtime. Thread-safe.
class Threads {
 public:
  static constexpr PartId kPart = PartId::Threads;

  /// Gets what ends a started thread, other than the Runtime's closing. It runs as host code.
  using UncaughtHandler = std::function<void(std::exception_ptr)>;

  Threads(World& world, const ThreadLimits& limits, UncaughtHandler onUncaught);
  /// Closes, if that has not been done.
  ~Threads();

  const std::shared_ptr<ThreadRegistry>& threadRegistry() const { return threadRegistry_; }

  struct Launch {
    /// The java.lang.Thread, or null. It becomes Thread::object, and its peer is set before start() returns.
    Ref object = nullptr;
    bool isDaemon = false;
    /// A JdkService is not counted against the limit on threads, nor cancelled.
    Thread::Role role = Thread::Role::Guest;
    /// The size of its Java stack, if that is more than the usual one.
    std::size_t stackBytes = 0;
    /// Runs on the new thread, in a LocalScope. What it throws goes to the UncaughtHandler.
    std::function<void(Thread&)> body{};
    /// Runs after that, exempt from limits, unless the Runtime is closing.
    std::function<void(Thread&)> epilogue{};
  };
  /// Throws OutOfMemoryError past the limit on threads, as HotSpot does.
  void start(Thread& starter, Launch launch);

  /// Calls `action` with the thread whose java.lang.Thread is `object` (by its peer), unless it has ended. That thread
  /// cannot end meanwhile. A lock is held: `action` must not use a Mutator, but for wake().
  void withThread(Ref object, FunctionRef<void(Thread&)> action);
  /// The same for every thread.
  void forEach(FunctionRef<void(Thread&)> action);

  /// Waits until no started thread is left but daemons, or until `stop` holds after a wake().
  void awaitNonDaemons(Thread& waiter, FunctionRef<bool()> stop);
  /// Ends every call under way, and every thread that guest code started, with LimitExceeded.
  void cancelAll();

  /// Refuses new calls, ends those under way with RuntimeClosed, and waits for all threads to leave.
  void close();
  bool isClosing() const;
  /// For a Runtime that is destroyed by one of its own callbacks, where close() would wait for its caller. If this
  /// thread is inside, it starts the closing, takes `owner`, drops it once the thread is out, and returns true.
  bool closeLaterIfInside(std::shared_ptr<void> owner);

 private:
  class Started;

  std::shared_ptr<ThreadRegistry> threadRegistry_;
  std::unique_ptr<Started> started_;
};

/// A stay of a host's thread in a Runtime, as a running Mutator with a LocalScope. They nest. The outermost one starts
/// the count for the limits on instructions and time. Throws RuntimeClosed.
class HostCall {
 public:
  explicit HostCall(const std::shared_ptr<ThreadRegistry>& threadRegistry)
      : entry_(threadRegistry), running_(thread()), scope_(thread()) {}

  Thread& thread() const { return *entry_.thread; }

 private:
  struct Entry {
    explicit Entry(const std::shared_ptr<ThreadRegistry>& threadRegistry);
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry();

    AttachedThread* attachment;
    Thread* thread;
  };

  Entry entry_;
  RunningRegion running_;
  LocalScope scope_;
};

}  // namespace classload::vm
