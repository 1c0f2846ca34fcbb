#pragma once

#include "interp/compiler.hpp"
#include "interp/instruction.hpp"
#include "runtime/executor.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

class Interpreter final : public Executor {
 public:
  static Interpreter& of(const World& world) { return static_cast<Interpreter&>(world.get<Executor>()); }

  /// Null if the Runtime has none.
  Compiler* compiler() const { return compiler_; }
  /// Call it before any code has run.
  void setCompiler(Compiler* compiler) { compiler_ = compiler; }
  /// A literal, if the Runtime was given a compiler that cannot work here.
  const char* whyNoCompiler = nullptr;

  const Executable& prepare(RuntimeMethod& method) override;
  void guardEntry(const Executable& code) override;
  Slot run(Thread& thread, const Executable& code, std::span<const Slot> arguments) override;

  // The loop's slow paths. On entry, the innermost frame's position is up to date. On return, the innermost frame is
  // the one to continue, and its position is the next instruction to run.

  /// Starts a call from the innermost frame: pushes a frame for bytecode, or runs a binding to its end.
  static void call(Thread& thread, const Executable& code, Slot* arguments);
  /// Jumps to the handler of the pending exception. If there is none, jumps to the Leave of the nearest boundary frame.
  static void unwind(Thread& thread);
  /// The fuel has run out.
  static void poll(Thread& thread, Poll where);

 private:
  /// The loop. It returns when it reaches a boundary.
  static void execute(Thread& thread);
  [[gnu::always_inline]] static inline Slot runAtBoundary(Thread& thread, const Executable& code,
                                                          std::span<const Slot> arguments);

  Compiler* compiler_ = nullptr;
};

}  // namespace classload::vm
