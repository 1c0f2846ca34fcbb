#pragma once

#include "interp/instruction.hpp"
#include "runtime/executor.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

class Interpreter final : public Executor {
 public:
  const Executable& prepare(RuntimeMethod& method) override;
  Slot run(Thread& thread, const Executable& code, std::span<const Slot> arguments) override;

  // The loop's slow paths. They find the innermost frame's position up to date. They leave on top of the stack the
  // frame to go on with, at the instruction to run next.

  /// Starts a call from the innermost frame: pushes a frame for bytecode, or runs a binding to its end.
  static void call(Thread& thread, const Executable& code, Slot* arguments);
  /// Goes to the handler of the pending exception, or to the nearest boundary's way out.
  static void unwind(Thread& thread);

 private:
  /// The loop. It returns when it reaches a boundary.
  static void execute(Thread& thread);
  [[gnu::always_inline]] static inline Slot runAtBoundary(Thread& thread, const Executable& code,
                                                          std::span<const Slot> arguments);
};

}  // namespace classload::vm
