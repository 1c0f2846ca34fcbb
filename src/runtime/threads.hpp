#pragma once

#include <classload/limits.hpp>

#include <exception>
#include <functional>
#include <memory>

#include "runtime/thread.hpp"

namespace classload::vm {

/// The way into a Runtime. Handles share it, so it outlives the Runtime, and then refuses them.
class ThreadRegistry;
struct AttachedThread;
struct ScopeOptions;

/// All threads of one Runtime. Thread-safe.
class Threads {
 public:
  static constexpr PartId kPart = PartId::Threads;

  /// Gets what ends a started thread, other than the Runtime's closing. It runs as host code.
  using UncaughtHandler = std::function<void(std::exception_ptr)>;

  Threads(World& world, const Limits& limits, UncaughtHandler onUncaught);
  /// Closes, if that has not been done.
  ~Threads();

  const std::shared_ptr<ThreadRegistry>& threadRegistry() const { return threadRegistry_; }

  /// A plug-in's limits, with the Runtime's on one call or one thread in place of each zero. Throws Error.
  Limits withDefaults(Limits limits) const;

  struct Launch {
    /// The java.lang.Thread, or null. It becomes Thread::object, and its peer is set before start() returns.
    Ref object = nullptr;
    bool isDaemon = false;
    /// A JdkService is not counted against the limit on threads, nor cancelled.
    Thread::Kind kind{.role = Thread::Role::Guest};
    /// If the call that starts a pool's worker is cancelled, only the task that the worker is running ends.
    bool isPoolWorker = false;
    /// The size of its Java stack, if that is more than the usual one.
    std::size_t stackBytes = 0;
    /// Runs on the new thread, in a LocalScope. What it throws goes to the UncaughtHandler.
    std::function<void(Thread&)> body{};
    /// Runs after that, exempt from limits, unless the Runtime is closing.
    std::function<void(Thread&)> epilogue{};
  };
  /// Throws OutOfMemoryError past a limit on threads, as HotSpot does, and for a plug-in that has ended.
  void start(Thread& starter, Launch launch);
  /// On a started thread with no frames: runs `task` in a LocalScope, with the full allowance. Whatever ends it goes to
  /// the UncaughtHandler, and the thread can go on. It does nothing once the Runtime is closing.
  void runTask(Thread& thread, FunctionRef<void()> task) const;
  bool hasUncaughtHandler(const Thread& thread) const;
  /// Hands `error` to the handler of the plug-in that `thread` works for, or else to the Runtime's.
  void reportUncaught(Thread& thread, const std::exception_ptr& error, const PluginState* plugin = nullptr) const;

  /// Calls `action` with the thread whose java.lang.Thread is `object` (by its peer), unless it has ended. That thread
  /// cannot end meanwhile. A lock is held: `action` must not use a Mutator, but for wake().
  void withThread(Ref object, FunctionRef<void(Thread&)> action);
  /// The same for every thread.
  void forEach(FunctionRef<void(Thread&)> action);

  /// Waits until no started thread is left but daemons, or until `stop` holds after a wake().
  void awaitNonDaemons(Thread& waiter, FunctionRef<bool()> stop);
  /// Ends every call under way with LimitExceeded, and the threads that those calls have started.
  void cancelCalls();
  /// The same for the calls into one plug-in.
  void cancelCalls(PluginState& plugin);
  /// Ends the threads that `caller` has started in its call of that number.
  void cancelStartedBy(const Thread& caller, std::uint64_t callNumber);
  /// Ends every call and every thread that guest code started, and lets no handler run.
  void haltAll();
  /// Has every waiting thread check its limits, after a change such as the end of a plug-in.
  void wakeAll();

  /// Refuses new calls, ends those under way with RuntimeClosed, and waits for all threads to leave.
  void close();
  bool isClosing() const;
  /// For a Runtime that is destroyed by one of its own callbacks, where close() would wait for its caller. If this
  /// thread is inside, it starts the closing, takes `owner`, drops it once the thread is out, and returns true.
  bool closeLaterIfInside(std::shared_ptr<void> owner);

 private:
  class Started;

  UncaughtHandler onUncaught_;
  std::shared_ptr<ThreadRegistry> threadRegistry_;
  std::unique_ptr<Started> started_;
};

/// A stay of a host's thread in a Runtime, as a running Mutator with a LocalScope. They nest. The outermost one starts
/// the count for the limits on instructions and time. Throws RuntimeClosed.
class HostCall {
 public:
  [[gnu::always_inline]] explicit HostCall(const std::shared_ptr<ThreadRegistry>& threadRegistry)
      : entry_(threadRegistry), running_(thread()), scope_(thread()) {
    if (thread().hasScopes_) [[unlikely]] {
      enterScopes();
    }
  }
  HostCall(const HostCall&) = delete;
  HostCall& operator=(const HostCall&) = delete;
  [[gnu::always_inline]] ~HostCall() {
    if (isInScopes_ || thread().isStopping()) [[unlikely]] {
      leave();
    }
  }

  Thread& thread() const { return *entry_.thread; }
  /// Throws what has stopped the call, if anything has: shared code may have swallowed or wrapped its Error.
  void throwIfStopped() const {
    if (thread().isStopping()) [[unlikely]] {
      throwCause();
    }
  }
  /// The thread's further calls from where this one was made have these options.
  void addScope(std::shared_ptr<ScopeOptions> options) const;

 private:
  struct Entry {
    explicit Entry(const std::shared_ptr<ThreadRegistry>& threadRegistry);
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry();

    AttachedThread* attachment;
    Thread* thread;
  };

  void enterScopes();
  void leave() noexcept;
  void throwCause() const;

  Entry entry_;
  RunningRegion running_;
  LocalScope scope_;
  bool isInScopes_ = false;
};

}  // namespace classload::vm
