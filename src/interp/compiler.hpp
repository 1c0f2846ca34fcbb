#pragma once

#include "interp/instruction.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

/// What the interpreter needs of a compiler to machine code; jit/ has one.
///
/// Compiled code keeps the interpreter's frames: whenever the runtime has control, the stack is as the interpreter
/// would have left it. So the interpreter can take over any frame at any instruction. It hands a frame over at an
/// Enter, which the compiler has made a method's entry or has put at the head of a loop.
///
/// While compiled code makes a call, its frame's position is a StandIn, which names the real instruction and has its
/// result's slot. A Resume follows it, so that a callee's return leads back into compiled code.
class Compiler {
 public:
  /// `code` is new, and no other thread knows it yet.
  virtual void notePrepared(const Executable& code) = 0;
  /// The fuel has run out in the innermost frame. That happens the more often, the more work a method does.
  virtual void sample(Thread& thread, Poll where) = 0;
  /// The innermost frame is at an Enter or a Resume. Runs compiled code for as long as it can. Returns the op with
  /// which the frame that is then innermost goes on at its position.
  virtual Op run(Thread& thread) = 0;
  /// `code` has lost its entry for good; see Executor::guardEntry().
  virtual void discard(const Executable& code) = 0;

 protected:
  ~Compiler() = default;
};

}  // namespace classload::vm
