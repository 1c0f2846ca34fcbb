#pragma once

#include <classload/event.hpp>

#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/function_ref.hpp"
#include "base/scope_exit.hpp"
#include "heap/size_classes.hpp"
#include "heap/stores.hpp"
#include "model/object.hpp"
#include "model/world.hpp"
#include "os/wake_up.hpp"

namespace classload::vm {

class Mutator;
class Tracer;
struct PluginState;

using Clock = std::chrono::steady_clock;
using Deadline = Clock::time_point;
inline constexpr Deadline kNever = Deadline::max();

/// One of the Runtime's own locks, as a thread dump shows it. Both functions are called while the world is stopped.
struct AwaitedLock {
  /// Completes "waiting for", as in "the initialization of acme.Config".
  FunctionRef<std::string()> describe;
  /// Null if no thread holds it.
  FunctionRef<const Mutator*()> holder;
};

/// One thread's access to a World, as the collector and the loaders need it. runtime/thread.hpp adds the Java stack.
///
/// Safepoints. A thread that works on objects or classes is *running*. A collection waits until each running thread
/// allocates, runs Java code, waits, or enters a SafeRegion. Any function that takes a Mutator may therefore collect.
/// Never call one while holding a mutex or a SpinLock. Block or call host code only in waitUntil() or a SafeRegion.
///
/// Roots. An object returned by a function that takes a Mutator stays alive until the innermost LocalScope ends. Each
/// native method and each call from the host has such a scope, and a native's arguments stay alive too. A reference
/// that is read from a field or an array element is not a root. Call keep() on it if the field may change meanwhile.
class Mutator {
 public:
  Mutator(const Mutator&) = delete;
  Mutator& operator=(const Mutator&) = delete;

  World& world() const { return world_; }

  Ref keep(Ref object) {
    if (object != nullptr) localRoots_.push_back(object);
    return object;
  }
  /// Keeps a space from being unloaded until the innermost LocalScope ends.
  void keep(ClassSpace& space) {
    if (!space.isPermanent()) localSpaces_.push_back(&space);
  }

  /// Zeroed, with no constructor or initializer run. These throw OutOfMemoryError.
  Ref newObject(RuntimeClass& type) { return keep(allocate(type, type.instanceSize)); }
  /// Throws NegativeArraySizeException too.
  Ref newArray(RuntimeClass& arrayType, std::int32_t length) { return keep(allocateArray(arrayType, length)); }
  /// Object.clone(), without its check for Cloneable. The peer is copied too.
  Ref shallowCopy(Ref original);
  std::int32_t identityHash(Ref object);

  /// As newObject and newArray, for a caller that stores the result in a root at once.
  Ref allocate(RuntimeClass& type, std::size_t bytes) {
    std::byte* cell = bytes <= kLargestCell ? runs_[sizeClassOf(bytes)].take() : nullptr;
    auto* object = reinterpret_cast<Ref>(cell != nullptr ? cell : allocateSlowly(bytes));
    object->becomeInstanceOf(type);
    return object;
  }
  Ref allocateArray(RuntimeClass& arrayType, std::int32_t length);
  /// By size class, for compiled code that takes cells itself.
  FreeRun* freeRuns() { return runs_.data(); }

  /// Lets a waiting collection run. For long work that neither allocates nor waits.
  void safepoint();

  /// Blocks, as a safepoint, until `ready` holds (true) or the deadline passes (false). `ready` runs on this thread
  /// with no lock held, at first and after each wake() or wakeAll(key). Throws what checkLimits() throws.
  /// With a null `key`, only wake() counts.
  bool waitUntil(const void* key, FunctionRef<bool()> ready, Deadline deadline = kNever);
  /// Blocks in the same way until the descriptor is ready (true). It gives up (false) at the deadline, if `isOver`
  /// holds, and after any wake() or wakeAll(key), as a system call does after a signal. So call it in a loop.
  bool waitForDescriptor(os::DescriptorWatch watch, const void* key, FunctionRef<bool()> isOver,
                         Deadline deadline = kNever);
  /// waitUntil() for a wait that can be part of a deadlock.
  void waitForLock(const AwaitedLock& lock, const void* key, FunctionRef<bool()> ready) {
    const ScopeExit restore([this, outer = std::exchange(awaitedLock_, &lock)] { awaitedLock_ = outer; });
    waitUntil(key, ready);
  }
  /// Null outside waitForLock(). Another thread may ask while the world is stopped.
  const AwaitedLock* awaitedLock() const { return awaitedLock_; }
  /// Makes the threads that wait on `key` test their condition again. Call it after the change. Cheap if none waits.
  void wakeAll(const void* key);
  /// The same for this thread, whatever it waits on. Any thread may call it.
  void wake();

  /// Tells the subscribers, in a SafeRegion. Test `world().events.active()` before building the event.
  void publish(const Event& event);

  /// Runs one level of a recursion whose depth depends on the input, such as loading superclasses. `step` gets enough
  /// native stack, however little the host's thread has. Each level counts against the Java stack limit, and throws
  /// StackOverflowError beyond it.
  virtual void recurse(FunctionRef<void()> step) = 0;
  /// Throws LimitExceeded or RuntimeClosed if the current call has to end.
  virtual void checkLimits() = 0;
  /// Whether the JDK's own start-up or one of its initializers is running, to which no limit applies.
  virtual bool isExemptFromLimits() const = 0;
  /// The plug-in that the running code acts for, or null for the Runtime: that of the innermost plug-in frame, or else
  /// the one that the host has called or that this thread belongs to. Its permissions and its output apply. This walks
  /// the stack. Another thread may call it while the world is stopped.
  virtual PluginState* actingPlugin() const = 0;
  /// The plug-in that owns what the running code makes or opens. It is the acting one, except under the initializer of
  /// a JDK class or a shared class and during the JDK's start-up, whose work serves everyone.
  virtual PluginState* owningPlugin() const = 0;
  /// Whether Java code is among the callers.
  virtual bool hasFrames() const = 0;

  /// Reports this thread's roots. The world is stopped.
  virtual void traceRoots(Tracer& tracer);

 protected:
  /// A new Mutator is not running, so collections do not wait for it.
  Mutator(World& world, std::uint32_t id);
  ~Mutator() = default;

  /// Between these two, collections wait for this thread and trace its roots.
  void joinHeap();
  void leaveHeap();

  /// The time at which a wait must wake up to call checkLimits().
  virtual Deadline waitLimit() const = 0;
  /// Counts work in C++ as this many instructions, which brings the next check of the limits nearer.
  virtual void countWork(std::size_t instructions) = 0;
  /// Forces a check of the limits at the next opportunity, after work of unknown length.
  virtual void checkLimitsSoon() = 0;
  /// Called after this thread has blocked in waitUntil().
  virtual void afterWaiting() = 0;

 private:
  friend class Heap;
  friend class LocalScope;
  friend class RunningRegion;
  friend class SafeRegion;
  friend class Safepoints;

  std::byte* allocateSlowly(std::size_t bytes);
  void becomeRunning() {
    running_ = true;
    if (stopRequested_->load()) yieldToStop();
  }
  void becomeSafe() {
    running_.store(false, std::memory_order_release);
    if (stopRequested_->load()) reportSafe();
  }
  void yieldToStop();
  void reportSafe();
  void sleepUntil(Deadline deadline);
  bool sleepOn(os::DescriptorWatch watch, Deadline deadline);

  World& world_;
  std::vector<Ref> localRoots_;
  std::vector<ClassSpace*> localSpaces_;
  std::array<FreeRun, kSizeClasses> runs_{};
  std::atomic<bool> running_{false};
  const std::atomic<bool>* stopRequested_;
  std::uint32_t hashState_;

  std::mutex sleepMutex_;
  std::condition_variable wakeUp_;
  bool woken_ = false;
  /// Null unless the thread sleeps on a descriptor.
  const os::WakeUp* descriptorWakeUp_ = nullptr;
  /// How many calls of waitUntil() are under way. checkLimits() may run code that waits too.
  std::uint32_t waitDepth_ = 0;
  const AwaitedLock* awaitedLock_ = nullptr;
  /// Its index in Safepoints::mutators().
  std::size_t placeInSafepoints_ = 0;
};

/// A scope for local roots. Its destructor releases the objects that were kept since it began.
class LocalScope {
 public:
  explicit LocalScope(Mutator& mutator)
      : mutator_(mutator), roots_(mutator.localRoots_.size()), spaces_(mutator.localSpaces_.size()) {}
  LocalScope(const LocalScope&) = delete;
  LocalScope& operator=(const LocalScope&) = delete;
  ~LocalScope() {
    if (mutator_.localRoots_.size() != roots_) shrink(mutator_.localRoots_, roots_);
    if (mutator_.localSpaces_.size() != spaces_) shrink(mutator_.localSpaces_, spaces_);
  }

 private:
  // resize() could grow too, and is too large to be inlined.
  template <class T>
  static void shrink(std::vector<T>& kept, std::size_t size) {
    kept.erase(kept.begin() + static_cast<std::ptrdiff_t>(size), kept.end());
  }

  Mutator& mutator_;
  std::size_t roots_;
  std::size_t spaces_;
};

/// Lets collections run while this thread is in host code, I/O or other blocking work. Inside the region, touch only
/// the primitive contents of objects that are kept alive, and call nothing that takes a Mutator.
class SafeRegion {
 public:
  explicit SafeRegion(Mutator& mutator) : mutator_(mutator) { mutator_.becomeSafe(); }
  SafeRegion(const SafeRegion&) = delete;
  SafeRegion& operator=(const SafeRegion&) = delete;
  ~SafeRegion() { mutator_.becomeRunning(); }

 private:
  Mutator& mutator_;
};

/// The opposite of a SafeRegion, for calls from host code into the Runtime. It does nothing if the thread is running.
class RunningRegion {
 public:
  [[gnu::always_inline]] explicit RunningRegion(Mutator& mutator)
      : mutator_(mutator), wasRunning_(mutator.running_.load(std::memory_order_relaxed)) {
    if (!wasRunning_) mutator_.becomeRunning();
  }
  RunningRegion(const RunningRegion&) = delete;
  RunningRegion& operator=(const RunningRegion&) = delete;
  ~RunningRegion() {
    if (!wasRunning_) mutator_.becomeSafe();
  }

 private:
  Mutator& mutator_;
  bool wasRunning_;
};

}  // namespace classload::vm
