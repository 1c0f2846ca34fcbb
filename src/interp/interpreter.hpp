#pragma once

#include "interp/instruction.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

/// The steps that change a thread's frames outside the loop's fast paths. Those that the loop calls find the frame's
/// `at` up to date, and leave on top of the stack the frame to go on with, at the instruction to run next.
class Interpreter {
 public:
  /// Runs `code` to its end above a boundary frame.
  static Slot run(Thread& thread, const Executable& code, std::span<const Slot> arguments);

  /// Starts a call from the top frame: pushes a frame for bytecode, or runs a binding to its end.
  static void call(Thread& thread, const Executable& code, Slot* arguments);
  /// Pops frames as far as the handler for `throwable`, or the nearest boundary (JVMS 2.10).
  static void unwind(Thread& thread, Ref throwable);

 private:
  static void callBound(Thread& thread, const Executable& code, Slot* arguments);
  /// The loop. It returns when it reaches a boundary.
  static void execute(Thread& thread);
  [[gnu::always_inline]] static inline Slot runAtBoundary(Thread& thread, const Executable& code,
                                                          std::span<const Slot> arguments);
};

}  // namespace classload::vm
