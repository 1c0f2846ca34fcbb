#pragma once

#include <span>

#include "base/function_ref.hpp"
#include "classfile/descriptor.hpp"
#include "runtime/executable.hpp"

// All that the runtime knows of a running method. Stack traces, the collector and unwinding work through this, so they
// do not depend on how the method is executed.
namespace classload::vm {

struct Frame {
  const Executable* code;
  /// Where the method is, in terms that only its MethodBody knows. It is up to date whenever the runtime has control.
  void* position;
  /// The locals, then the operands. A callee's locals start at its arguments among the caller's operands.
  Slot* slots;

  /// Whether C++ called into Java here. Such a frame has no method, and an exception unwinds no further.
  bool isBoundary() const { return code->method == nullptr; }
};

/// Visits the places of the references among `slots` arguments. The other places are left out because one of them, the
/// second half of a long or a double, is never written and may hold an old reference.
inline void forEachReferenceArgument(std::string_view descriptor, std::size_t slots,
                                     FunctionRef<void(std::size_t)> visit) {
  std::size_t place = slots - parameterSlots(descriptor);
  if (place != 0) visit(0);  // the receiver
  for (const std::string_view type : parameterTypes(descriptor)) {
    if (isReference(type[0])) visit(place);
    place += slotsOf(type[0]);
  }
}

/// A method's bytecode, in the form that an Executor runs. It lives in the arena of the method's class.
class MethodBody {
 public:
  /// The method's exception table (JVMS 4.7.3).
  std::span<const ExceptionHandler> handlers;

  virtual std::uint16_t bytecodeOffsetOf(const Frame& frame) const = 0;
  /// Visits the slots that may be read again, so that a variable that is done with pins nothing, as on HotSpot. Some
  /// hold numbers. `isCalling` says that the frame has handed its arguments to a callee. The world is stopped.
  virtual void forEachLiveSlot(const Frame& frame, bool isCalling, FunctionRef<void(Slot)> visit) = 0;
  /// Has `frame` go on in `handlers[index]`, which has caught `throwable`.
  virtual void enterHandler(Thread& thread, Frame& frame, std::size_t index, Ref throwable) const = 0;
  /// An exception is ending `frame`.
  virtual void abandon(Thread& thread, const Frame& frame) const = 0;

 protected:
  ~MethodBody() = default;
};

}  // namespace classload::vm
