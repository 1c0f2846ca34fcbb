#pragma once

#include <array>

#include "jit/compiled_method.hpp"
#include "jit/stubs.hpp"

namespace classload::vm::jit {

class JitCompiler;

/// The part of an Activation that machine code reads and writes. Nothing is initialized before it is needed.
struct ActivationHead {
  /// Just above the return address of the outermost compiled method.
  const std::byte* const* nativeStack;
  std::int64_t fuel;
  /// A method is not entered where its frame is nearer than this to its slots.
  std::ptrdiff_t leastGap;
  const void* callRuntime;
  const void* callSlowly;
  const void* testSubtype;
  const void* testInterface;
  const void* findEntries;
  // From a stub's call of the runtime:
  const std::byte* const* innermostReturn;
  std::array<Slot, kRegisterCount> registers;
};

constexpr Address inActivation(std::size_t offset) { return {kActivation, static_cast<std::int32_t>(offset)}; }

/// One run of compiled code, from the interpreter's handing over a frame until it has one back.
///
/// The return addresses on the native stack say all there is to say about the Frames, and the Frames all there is to
/// say about the return addresses. So once the Frames are made, compiled code can be left from any depth in one step.
/// The callers go on when the interpreter returns to them, each in a new Activation.
class Activation : ActivationHead {
 public:
  Activation(JitCompiler& compiler, const Stubs& stubs, Thread& thread);

  /// Whether the innermost frame may go on in compiled code. A stop is left to the interpreter, which polls at every
  /// step of it. So is the end of the stack.
  static bool isPossible(const Thread& thread) {
    return !thread.isStopping() && thread.stack().hasRoomFor(thread.stack().top()->slots);
  }
  // Both run the innermost frame, and return what Compiler::run() does.
  Op enter(const std::byte* code);
  /// The call at `point` has returned, and its result is in its slot.
  Op resume(const CallPoint& point);

  // For the stubs. They return where to jump to, or null to return.
  static const void* serveStatePoint(ActivationHead* head);
  static const void* serveCall(ActivationHead* head);

 private:
  /// Compiled code takes no more of the Java stack than this in one Activation. Each call takes a Frame of that, which
  /// bounds the native stack too.
  static constexpr std::ptrdiff_t kMostStackBytes = std::ptrdiff_t{16} << 10;
  static constexpr std::size_t kMostCalls = kMostStackBytes / kFrameBytes + 3;

  Slot run(const std::byte* code, Frame* outermost, std::size_t depth, std::size_t base, Slot result);
  Op finish(Frame* outermost, Slot result);
  std::size_t countUnchanged(std::size_t most) const;
  const StatePoint& makeFrames();
  void storeValues(const StatePoint& point);
  const void* serve(const StatePoint& point);
  const void* call(const CallPoint& point);
  const Executable& calleeAt(const CallPoint& point, const Slot* arguments);
  const void* allocate(const StatePoint& point);
  const void* goDeeper(const StatePoint& point);
  const void* handOver(const StatePoint& point);
  const void* leave(Op next);
  Slot& savedValue(Reg reg) { return registers[numberOf(reg)]; }

  JitCompiler& compiler_;
  const Stubs& stubs_;
  Thread& thread_;
  /// Set once compiled code has been left before its end.
  std::optional<Op> next_;
  /// The return addresses from which the Frames were made last. As on the stack, the outermost is at the end.
  std::size_t knownCalls_ = 0;
  std::array<const std::byte*, kMostCalls> known_;
};

}  // namespace classload::vm::jit
