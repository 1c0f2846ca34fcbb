#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "base/scope_exit.hpp"
#include "heap/mutator.hpp"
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
};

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

  Thread(World& world, std::uint32_t id, Role role, const ThreadLimits& limits);
  ~Thread();

  /// Every Mutator is a Thread.
  static Thread& of(Mutator& mutator) { return static_cast<Thread&>(mutator); }

  std::uint32_t id() const { return id_; }
  Role role() const { return role_; }
  ErrorAccounts& errorAccounts() { return errorAccounts_; }

  /// Its java.lang.Thread, once the class library has set it. A root.
  Ref object = nullptr;
  /// The loader of the class that the host is calling, which is the context loader for that call; else null.
  Loader* hostContextLoader = nullptr;
  /// What setContextClassLoader() was given during that call, if it was called. A root.
  std::optional<Ref> contextOverride;
  /// LockSupport's permit. Any thread may set it, and then wake().
  std::atomic<bool> permit{false};

  /// Visits the frames, the innermost first, for as long as `visit` returns true. A native method's own is the first.
  /// Another thread may call it inside Heap::stopTheWorld().
  void walkFrames(FunctionRef<bool(const FrameInfo&)> visit) const;
  bool hasFrames() const override { return !stack_.frames().empty(); }

  /// Counts work done in C++ as so many instructions, and checks the limits when a check is due.
  void charge(std::int64_t instructions) {
    if (budget_.spend(instructions)) poll(false);
  }
  /// The same, but it leaves the check to the next branch.
  void countWork(std::size_t instructions) override { budget_.spend(static_cast<std::int64_t>(instructions)); }
  /// Ends the outermost call under way, if any, with LimitExceeded. Any thread may call it.
  void cancel();
  /// Gives the full allowance of instructions and time again.
  void restartLimits() { budget_.restart(); }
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
  CallBudget& budget() { return budget_; }
  bool holdsMonitors() const { return !monitors_.empty(); }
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
  void poll(bool betweenInstructions);

  void recurse(FunctionRef<void()> step) override;
  void checkLimits() override;
  bool isExemptFromLimits() const override;
  void traceRoots(Tracer& tracer) override;

 private:
  friend class ExemptScope;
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
  /// The object in whose wait set this thread is, and since when.
  std::atomic<Ref> waitingOn_{nullptr};
  std::atomic<Clock::time_point> waitingSince_{};
  std::atomic<bool> blocked_{false};

  std::uint32_t id_;
  Role role_;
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

/// Makes `loader` the context loader while the host calls one of its classes.
class ContextLoaderScope {
 public:
  ContextLoaderScope(Thread& thread, Loader& loader)
      : thread_(thread), outerLoader_(std::exchange(thread.hostContextLoader, &loader)) {
    if (thread.contextOverride) outerOverride_ = thread.keep(*std::exchange(thread.contextOverride, std::nullopt));
  }
  ContextLoaderScope(const ContextLoaderScope&) = delete;
  ContextLoaderScope& operator=(const ContextLoaderScope&) = delete;
  ~ContextLoaderScope() {
    thread_.hostContextLoader = outerLoader_;
    thread_.contextOverride.reset();
    if (outerOverride_) thread_.contextOverride = *outerOverride_;
  }

 private:
  Thread& thread_;
  Loader* outerLoader_;
  std::optional<Ref> outerOverride_;
};

}  // namespace classload::vm
