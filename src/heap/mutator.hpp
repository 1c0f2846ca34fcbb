#pragma once

#include <classload/event.hpp>

#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <vector>

#include "base/function_ref.hpp"
#include "heap/size_classes.hpp"
#include "heap/stores.hpp"
#include "model/object.hpp"
#include "model/world.hpp"

namespace classload::vm {

class Tracer;

using Clock = std::chrono::steady_clock;
using Deadline = Clock::time_point;
inline constexpr Deadline kNever = Deadline::max();

/// One thread's access to a World, as the collector and the loaders need it. runtime/thread.hpp adds the Java stack.
///
/// Safepoints. A thread that works on objects or classes is *running*, and a collection waits until it allocates, runs
/// Java code, waits, or enters a SafeRegion. So any function that takes a Mutator may collect: never call one with a
/// std::mutex held, and never block or call host code but in waitUntil() or a SafeRegion.
///
/// Roots. An object returned by a function that takes a Mutator is kept until the innermost LocalScope ends. Each
/// native method and each call from the host has a scope, and a native's arguments are kept as well. What is read
/// straight from an object (load, element) is kept only by that object: keep() it if that may change.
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

  /// Lets a waiting collection run. For long work that neither allocates nor waits.
  void safepoint();

  /// Blocks, as a safepoint, until `ready` holds (true) or the deadline passes (false). `ready` runs on this thread
  /// with no lock held, at first and after each wake() or wakeAll(key). Throws what checkLimits() throws.
  bool waitUntil(const void* key, FunctionRef<bool()> ready, Deadline deadline = kNever);
  /// Makes the threads that wait on `key` look again. Call it after the change. Cheap when none waits.
  void wakeAll(const void* key);
  /// The same for this thread, whatever it waits on. Any thread may call it.
  void wake();

  /// Tells the subscribers, in a SafeRegion. Test `world().events.active()` before building the event.
  void publish(const Event& event);

  /// Runs one level of a recursion that input controls, such as loading a superclass. It gets enough native stack
  /// whatever the host's thread has, and counts against the stack limit: too deep, it is a StackOverflowError.
  virtual void recurse(FunctionRef<void()> step) = 0;
  /// Throws LimitExceeded or RuntimeClosed if the current call has to end.
  virtual void checkLimits() = 0;
  /// Whether the JDK's own start-up or one of its initializers is running, to which no limit applies.
  virtual bool isExemptFromLimits() const = 0;
  /// Whether Java code is among the callers.
  virtual bool hasFrames() const = 0;

  /// Reports this thread's roots. The world is stopped.
  virtual void traceRoots(Tracer& tracer);

 protected:
  /// It starts out safe, not running.
  Mutator(World& world, std::uint32_t id);
  ~Mutator() = default;

  /// Between these two, collections wait for this thread and trace its roots.
  void joinHeap();
  void leaveHeap();

  /// When a wait should end so that checkLimits() can speak.
  virtual Deadline waitLimit() const = 0;
  /// Brings the next check of the limits nearer, for work that took as long as so many instructions.
  virtual void countWork(std::size_t instructions) = 0;
  /// Makes that check the next thing, after work of unknown length.
  virtual void checkLimitsSoon() = 0;
  /// This thread has been blocked in waitUntil().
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
};

/// Lets go of the objects that were kept since it began.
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

/// Collections may run meanwhile: for host code, I/O and other blocking work. Inside, touch only the primitive
/// contents of objects that are kept, and call nothing that takes a Mutator.
class SafeRegion {
 public:
  explicit SafeRegion(Mutator& mutator) : mutator_(mutator) { mutator_.becomeSafe(); }
  SafeRegion(const SafeRegion&) = delete;
  SafeRegion& operator=(const SafeRegion&) = delete;
  ~SafeRegion() { mutator_.becomeRunning(); }

 private:
  Mutator& mutator_;
};

/// The opposite: for the way in from host code. It does nothing on a thread that is running already.
class RunningRegion {
 public:
  explicit RunningRegion(Mutator& mutator)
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
