#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "heap/mutator.hpp"
#include "interp/executable.hpp"
#include "interp/native_stack.hpp"

namespace classload::vm {

struct HostRequest;  // api/

/// Zero means "no limit", but for the stack.
struct ThreadLimits {
  std::size_t stackBytes = std::size_t{1} << 20;
  std::size_t threads = 0;
  std::uint64_t instructions = 0;
  Clock::duration callTime{};
};

struct Frame {
  const Executable* code;
  /// The instruction under way; null in a native method.
  Instruction* at;
  Slot* slots;
};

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

  /// Its java.lang.Thread, once the class library has set it. A root.
  Ref object = nullptr;
  /// The loader of the class that the host is calling, which is the context loader for that call; else null.
  Loader* hostContextLoader = nullptr;
  /// What setContextClassLoader() was given during that call, if it was called. A root.
  std::optional<Ref> contextOverride;
  /// The innermost request that one of the host's loaders is working on; else null.
  HostRequest* hostRequest = nullptr;
  /// LockSupport's permit. Any thread may set it, and then wake().
  std::atomic<bool> permit{false};

  /// Visits the frames, the innermost first, for as long as `visit` returns true. A native method's own is the first.
  /// Another thread may call it inside Heap::stopTheWorld().
  void walkFrames(FunctionRef<bool(const FrameInfo&)> visit) const;
  bool hasFrames() const;

  /// Counts work done in C++ as so many instructions, and checks the limits when a check is due.
  void charge(std::int64_t instructions) {
    fuel_ -= instructions;
    if (fuel_ < 0) refuel();
  }
  /// Ends the outermost call under way, if any, with LimitExceeded. Any thread may call it.
  void cancel();

  void recurse(FunctionRef<void()> step) override;
  void checkLimits() override;
  bool isExemptFromLimits() const override;
  void traceRoots(Tracer& tracer) override;

 private:
  friend class ExemptScope;
  friend class HostCall;
  friend class Interpreter;
  friend class Monitors;
  friend class Threads;

  Deadline waitLimit() const override;
  void afterWaiting() override;
  void countWork(std::size_t instructions) override { fuel_ -= static_cast<std::int64_t>(instructions); }
  void beginCall();
  void refuel();
  void reserveStack();
  /// Throws StackOverflowError unless the reserve may be used for a frame that ends at `slotsEnd`.
  void overflowStack(const Slot* slotsEnd, const RuntimeMethod* callee);

  // Slots grow up from the start of the stack, and frames down from its end. `margin_` bytes stay free between them.
  Frame* top_ = nullptr;
  std::ptrdiff_t margin_ = 0;
  std::int64_t fuel_ = 0;
  std::unique_ptr<std::byte[]> stack_;
  Frame* bottom_ = nullptr;
  NativeStack nativeStack_;
  std::vector<HeldMonitor> monitors_;
  bool prepared_ = false;

  std::uint32_t id_;
  Role role_;
  ThreadLimits limits_;
  std::int64_t slice_ = 0;
  std::uint64_t executed_ = 0;
  Deadline deadline_ = kNever;
  std::size_t graceLeft_ = 0;
  std::atomic<bool> cancelled_{false};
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
      : thread_(thread),
        outerLoader_(std::exchange(thread.hostContextLoader, &loader)),
        outerOverride_(std::exchange(thread.contextOverride, std::nullopt)) {
    if (outerOverride_) thread.keep(*outerOverride_);
  }
  ContextLoaderScope(const ContextLoaderScope&) = delete;
  ContextLoaderScope& operator=(const ContextLoaderScope&) = delete;
  ~ContextLoaderScope() {
    thread_.hostContextLoader = outerLoader_;
    thread_.contextOverride = outerOverride_;
  }

 private:
  Thread& thread_;
  Loader* outerLoader_;
  std::optional<Ref> outerOverride_;
};

}  // namespace classload::vm
