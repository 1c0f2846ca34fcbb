#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "base/scope_exit.hpp"
#include "heap/mutator.hpp"
#include "os/thread_id.hpp"
#include "runtime/call_budget.hpp"
#include "runtime/error_accounts.hpp"
#include "runtime/executable.hpp"
#include "runtime/java_stack.hpp"
#include "runtime/native_stack.hpp"

namespace classload::vm {

/// One frame, as stack traces and caller checks see it.
struct FrameInfo {
  RuntimeMethod* method;
  /// In the method's bytecode; -1 in a method that runs as C++.
  std::int32_t offset;
  /// Only walkFrames() sets it.
  const Frame* frame = nullptr;
};

/// Where a thread is when it polls.
enum class Poll : std::uint8_t {
  Jump,    // at the target of a jump forward
  Loop,    // at the target of a jump back
  Return,  // about to return
  Other,
};

/// A static initializer that a thread is running, and the frame that was innermost before it.
struct RunningInitializer {
  const RuntimeClass* type;
  const Frame* caller;
};

/// Identifies the call from the host that has started a thread, itself or through other threads.
struct StartingCall {
  std::uint32_t threadId = 0;
  std::uint64_t number = 0;
};

class CallLevels;
class Stopper;

struct HeldMonitor {
  Ref object;
  const Frame* frame;
  bool isReentry;
};

/// A thread that runs Java code: one of the host's, or one that Java code started. Unless it says otherwise, only the
/// thread itself may call a member.
class Thread final : public Mutator {
 public:
  enum class Role : std::uint8_t { Host, Guest, JdkService };

  struct Kind {
    Role role = Role::Host;
    /// The plug-in that it belongs to, or null.
    std::shared_ptr<PluginState> owner{};
    /// Whether it serves everyone, as the common pool's threads do.
    bool isShared = false;
  };
  enum class Cancellation : std::uint8_t {
    None,
    Soft,
    Halt,  // the program has ended, so no handler runs
  };

  Thread(World& world, std::uint32_t id, Kind kind, const CallLimits& limits);
  ~Thread();

  /// Every Mutator is a Thread.
  static Thread& of(Mutator& mutator) { return static_cast<Thread&>(mutator); }

  std::uint32_t id() const { return id_; }
  // Any thread may ask these three.
  Role role() const { return kind_.role; }
  PluginState* owner() const { return kind_.owner.get(); }
  bool isShared() const { return kind_.isShared; }
  ErrorAccounts& errorAccounts() { return errorAccounts_; }

  /// Its java.lang.Thread, once the class library has set it. A root. Other threads read it, so it is written with
  /// storeValue().
  Ref object = nullptr;
  /// The loader whose code the host is calling; else null. See CalledCode.
  Loader* calledLoader = nullptr;
  /// The context loader for that call; else null.
  Loader* hostContextLoader = nullptr;
  /// What setContextClassLoader() was given during that call, if it was called. A root.
  std::optional<Ref> contextOverride;
  /// LockSupport's permit. Any thread may set it, and then wake().
  std::atomic<bool> permit{false};
  /// Of a host's thread: partyOf() the thread that has interrupted it last. Any thread may set it.
  std::atomic<std::uint64_t> interruptedBy{0};
  /// Empty until its system thread runs. The ThreadRegistry guards it.
  os::ThreadId systemThread;
  /// How often it has blocked on a monitor, and how often it has waited, slept or parked.
  std::int64_t timesBlocked = 0;
  std::int64_t timesWaited = 0;

  /// Visits the frames, the innermost first, for as long as `visit` returns true. A native method's own is the first.
  /// Another thread may call it inside Heap::stopTheWorld().
  void walkFrames(FunctionRef<bool(const FrameInfo&)> visit) const;
  bool hasFrames() const override { return !stack_.frames().empty(); }
  bool hasGuestFrames() const;

  PluginState* actingPlugin() const override;
  PluginState* owningPlugin() const override;
  /// Whether the running code is the JDK's start-up, or the initializer of a JDK class or a shared class. What it makes
  /// belongs to no plug-in and to no call.
  bool worksForEveryone() const;
  /// The innermost last.
  std::vector<RunningInitializer>& initializers() { return initializers_; }
  const std::vector<RunningInitializer>& initializers() const { return initializers_; }

  /// How many calls from the host are under way. The body of a thread that Java code started counts as one.
  std::size_t callDepth() const { return callDepth_; }
  bool isInHostCall() const { return role() == Role::Host || callDepth_ > 1; }
  std::uint64_t beginNumberedCall() { return ++callNumber_; }
  bool needsCareAtCall() const { return hasScopes_ || interruptedBy.load(std::memory_order_relaxed) != 0; }
  CallLevels& levels() { return *levels_; }
  /// Another thread may use it inside Heap::stopTheWorld().
  const CallLevels& levels() const { return *levels_; }
  Stopper& stopper() { return *stopper_; }
  /// Whether a soft stop is due or under way.
  bool isStopping() const { return isStopping_; }

  /// Counts work done in C++ as so many instructions, and checks the limits when a check is due.
  void charge(std::int64_t instructions) {
    if (budget_.spend(instructions)) poll(Poll::Other);
  }
  /// The same, but it leaves the check to the next branch.
  void countWork(std::size_t instructions) override { budget_.spend(static_cast<std::int64_t>(instructions)); }
  /// Ends the outermost call under way, or the thread if Java code has started it. Any thread may call it.
  void cancel(Cancellation how = Cancellation::Soft);
  bool isCancelled() const { return cancellation_ != Cancellation::None; }
  bool isHalted() const { return cancellation_ == Cancellation::Halt; }
  /// Gives the full allowance of instructions and time again.
  void restartLimits();
  /// Has the class library prepare this thread, once.
  void prepare() {
    if (!prepared_) prepareSlowly();
  }

  // The exception that is on its way to a handler. Whoever sets it returns at once to a caller that looks for it: no
  // Java code runs while one is pending.
  bool hasPendingException() const { return pendingException_ != nullptr; }
  void setPendingException(Ref throwable) { pendingException_ = throwable; }
  /// Null if there is none. The result is not kept.
  Ref takePendingException() { return std::exchange(pendingException_, nullptr); }

  // For an Executor.
  JavaStack& stack() { return stack_; }
  const JavaStack& stack() const { return stack_; }
  CallBudget& budget() { return budget_; }
  bool holdsMonitors() const { return !monitors_.empty(); }
  // Another thread may ask these two inside Heap::stopTheWorld().
  /// The latest last. The monitor that it has released in Object.wait() is among them.
  const std::vector<HeldMonitor>& heldMonitors() const { return monitors_; }
  /// The object whose monitor it is blocked on, or on which it has called Object.wait(); else null.
  Ref awaitedMonitor() const { return waitingOn_; }
  /// Whether there is room for a frame of `callee` that ends at `slotsEnd`. The JDK's start-up may use the reserve.
  bool hasRoomFor(const Slot* slotsEnd, const RuntimeMethod* callee) const {
    return stack_.hasRoomFor(slotsEnd) || mayUseReserve(slotsEnd, callee);
  }
  /// The same, but it throws StackOverflowError.
  void requireRoomFor(const Slot* slotsEnd, const RuntimeMethod* callee) const {
    if (!hasRoomFor(slotsEnd, callee)) throwStackOverflow();
  }
  /// Throws StackOverflowError.
  Frame& pushFrame(const Executable& code, Slot* slots) {
    requireRoomFor(slots + code.frameSlots, code.method);
    return stack_.push(code, slots);
  }
  /// recurse(), inline.
  template <class Step>
  void descend(const Step& step) {
    // What one level of recursion in C++ counts for against the stack limit.
    constexpr std::ptrdiff_t kRecursionBytes = 256;
    stack_.setAside(kRecursionBytes);
    const ScopeExit giveBack([&] { stack_.setAside(-kRecursionBytes); });
    requireRoomFor(stack_.freeSlots(), nullptr);
    if (nativeStack_.hasRoom()) {
      step();
    } else {
      nativeStack_.run(step);
    }
  }
  /// The safepoint and the check of the limits, when the fuel has run out.
  void poll(Poll where);

  void recurse(FunctionRef<void()> step) override;
  void checkLimits() override;
  bool isExemptFromLimits() const override;
  void traceRoots(Tracer& tracer) override;

 private:
  friend class Contention;
  friend class ExemptScope;
  friend class Stopper;
  friend class ThreadRegistry;
  friend class HostCall;
  friend class Monitors;

  Deadline waitLimit() const override;
  void afterWaiting() override;
  void checkLimitsSoon() override { budget_.refuel(0); }

  void prepareSlowly();
  bool mayUseReserve(const Slot* slotsEnd, const RuntimeMethod* callee) const;
  [[noreturn]] static void throwStackOverflow();

  JavaStack stack_;
  CallBudget budget_;
  Ref pendingException_ = nullptr;
  NativeStack nativeStack_;
  ErrorAccounts errorAccounts_;
  std::vector<HeldMonitor> monitors_;
  /// The object in whose wait set this thread is.
  std::atomic<Ref> waitingOn_{nullptr};
  std::atomic<bool> blocked_{false};

  std::uint32_t id_;
  Kind kind_;
  std::unique_ptr<CallLevels> levels_;
  std::unique_ptr<Stopper> stopper_;
  std::vector<RunningInitializer> initializers_;
  std::size_t callDepth_ = 0;
  std::uint64_t callNumber_ = 0;
  /// The ThreadRegistry guards it.
  StartingCall startedBy_;
  std::atomic<Cancellation> cancellation_{Cancellation::None};
  bool isStopping_ = false;
  bool isContending_ = false;
  bool hasScopes_ = false;
  bool prepared_ = false;
  /// The innermost frame when the innermost ExemptScope began, or null.
  const Frame* exemptFrom_ = nullptr;
};

/// For the JDK's own start-up: no limit applies meanwhile, but to guest code that it calls, and there is spare stack.
class ExemptScope {
 public:
  explicit ExemptScope(Thread& thread);
  ExemptScope(const ExemptScope&) = delete;
  ExemptScope& operator=(const ExemptScope&) = delete;
  ~ExemptScope();

 private:
  Thread& thread_;
  const Frame* outer_;
  Clock::time_point began_{};
};

/// For a wait for a lock. Unlike other waits, it does not renew the limits of a thread that Java code started: that
/// thread is busy. The time that it takes does not count against them either.
class Contention {
 public:
  explicit Contention(Thread& thread);
  Contention(const Contention&) = delete;
  Contention& operator=(const Contention&) = delete;
  ~Contention();

 private:
  Thread& thread_;
  bool outer_;
  Clock::time_point began_{};
};

}  // namespace classload::vm
