#pragma once

#include <condition_variable>
#include <list>
#include <mutex>
#include <optional>

#include "os/fork.hpp"
#include "runtime/threads.hpp"

namespace classload::vm {

/// What a forked child gets when it uses a Runtime of its parent's.
class InheritedRuntime : public RuntimeClosed {
 public:
  const char* what() const noexcept override {
    return "the Runtime belongs to the parent process: after fork(), the child has to make a Runtime of its own";
  }
};

/// Ties one system thread to one Runtime. The system thread owns it; the ThreadRegistry may end its Thread.
struct AttachedThread {
  std::shared_ptr<ThreadRegistry> threadRegistry;
  std::unique_ptr<Thread> thread{};
  /// While this is set, the Runtime will not be freed.
  std::atomic<bool> inside{true};
  /// The number of a host thread's outermost call; 0 between calls.
  std::atomic<std::uint64_t> outermostCall{0};
  bool holdsUpExit = false;
  bool countsAsThread = false;
  /// The plug-in that it counts for, or null.
  std::shared_ptr<PluginState> owner{};
  /// The Runtime itself, if it was destroyed from inside.
  std::shared_ptr<void> dropWhenOutside{};
  AttachedThread* nextOfThisThread = nullptr;
  /// Where the ThreadRegistry lists it among all threads, and among the host's.
  std::optional<std::list<AttachedThread*>::iterator> place{};
  std::optional<std::list<AttachedThread*>::iterator> placeAmongHosts{};
  /// For each nested call from the host, the innermost last: how many frames the stack had when it began.
  std::vector<std::size_t> framesUnderCalls{};
};

/// Gives the system thread of `thread` its Java name, unless it is the host's. The caller is running, and holds the
/// ThreadRegistry's lock, as the action of withThread() does.
void nameSystemThread(Thread& thread);

/// Knows which threads are attached to a Runtime and which are inside it, so that closing can wait for them.
/// A thread sets `inside` and then reads `closing_`, and close() does the reverse, so one always sees the other.
class ThreadRegistry {
 public:
  ThreadRegistry(World& world, const CallLimits& limits, std::size_t mostThreads)
      : world_(world), limits_(limits), mostThreads_(mostThreads) {}

  /// It is good for as long as the Runtime object is.
  World& world() const { return world_; }
  const CallLimits& callLimits() const { return limits_; }

  /// This system thread's attachment, or null.
  AttachedThread* ownAttachment() const;
  /// Lists a new attachment, as inside, and gives it a Thread. Throws RuntimeClosed, or past the limit on threads
  /// OutOfMemoryError.
  void admit(AttachedThread& attachment, const Thread::Kind& kind, std::size_t leastStackBytes = 0);
  /// Tells a new thread which call has started it, and whether that has been cancelled.
  void inherit(Thread& started, const Thread& starter, bool isPartOfCall);
  /// Makes an admitted attachment this system thread's own. It is dismissed when that thread ends.
  static void adopt(std::unique_ptr<AttachedThread> attachment);
  /// nameSystemThread() for the calling thread, which may have no java.lang.Thread.
  void nameOwnThread(Thread& thread);
  /// Ends the Thread of an attachment that is inside, and takes it off the list.
  void dismiss(AttachedThread& attachment);
  /// Marks the thread as outside the Runtime, and tells close() if that is waiting.
  void leave(AttachedThread& attachment);
  /// Frees this system thread's attachments that have no Thread any more.
  static void forgetDismissed();

  /// Whether this process is a forked child of the one that made the Runtime. Its threads are then gone, and any of its
  /// locks may be taken for good, so a destructor must leave it untouched: see os::abandon().
  bool isInheritedByFork() const { return madeIn_.isInherited(); }

  bool isClosing() const { return closing_.load(); }
  void beginClosing();
  void close();

  void withThread(Ref object, FunctionRef<void(Thread&)> action);
  void forEach(FunctionRef<void(Thread&)> action);
  bool hasNonDaemons();
  /// Cancels the calls under way and the threads that they have started. With a `plugin`, it only cancels that
  /// plug-in's threads: the calls find out by themselves.
  void cancelCalls(const PluginState* plugin);
  /// With a `plugin`, only its own threads: a neighbour's or the Runtime's that the call has started serve others too.
  void cancelStartedBy(StartingCall call, const PluginState* plugin);

 private:
  struct ThreadEnd;
  static void releaseHostThread(AttachedThread& attachment);
  /// Throws InheritedRuntime in a forked child.
  std::unique_lock<std::mutex> lock();
  void count(AttachedThread& attachment, const Thread::Kind& kind);
  void cancelStartedByLocked(StartingCall call, const PluginState* plugin);

  World& world_;
  os::ProcessStamp madeIn_;
  CallLimits limits_;
  std::size_t mostThreads_;
  std::atomic<bool> closing_{false};
  std::mutex mutex_;
  std::condition_variable someoneLeft_;
  /// The oldest first.
  std::list<AttachedThread*> attachments_;
  std::list<AttachedThread*> hosts_;
  std::size_t nonDaemons_ = 0;
  std::size_t countedThreads_ = 0;
  std::uint32_t lastId_ = 0;
};

}  // namespace classload::vm
