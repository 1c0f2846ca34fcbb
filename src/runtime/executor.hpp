#pragma once

#include <span>

#include "model/world.hpp"
#include "runtime/executable.hpp"

namespace classload::vm {

/// A way of executing bytecode, such as the interpreter.
class Executor {
 public:
  static constexpr PartId kPart = PartId::Executor;

  /// Gives a verified method that has bytecode its MethodBody. Loads no class.
  virtual const Executable& prepare(RuntimeMethod& method) = 0;
  /// From now on, each call of this prepared method goes through Stopper::atEntryOfEndedCode(). No other
  /// thread may be running it.
  virtual void guardEntry(const Executable& code) = 0;
  /// Runs `code` to its end above a boundary frame. What Java code throws is left as the pending exception. A
  /// JavaException passes only if `code` is a binding that has thrown it.
  virtual Slot run(Thread& thread, const Executable& code, std::span<const Slot> arguments) = 0;

 protected:
  ~Executor() = default;
};

}  // namespace classload::vm
