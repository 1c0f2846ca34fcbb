#pragma once

#include <span>

#include "model/runtime_class.hpp"

namespace classload::vm {

class MethodBody;
class Thread;
struct Executable;

/// A method in C++. `arguments` are laid out as Java's locals are, the receiver first. It runs in a frame and a
/// LocalScope of its own. To throw in Java, it leaves a pending exception and returns, or throws a JavaException.
/// Any other C++ exception stops the Java code that has called it; see stopper.hpp.
using NativeFunction = Slot (*)(Thread& thread, const Executable& self, Slot* arguments);

/// A method that stands for another, as MethodHandle.invokeBasic and linkTo* do. It has no frame: the method that it
/// returns runs on the same arguments, and ignores any beyond its own. It may throw, and initialize classes.
/// If it returns its own method, that method's bytecode runs, on arguments that it may have changed.
using Forwarder = RuntimeMethod& (*)(Thread& thread, const Executable& self, Slot* arguments);

/// The common case of a hot method, tried first. It has no frame, so it must not throw, collect, wait or call Java.
/// It either sets `result` last of all, or changes nothing and returns false, and then the method itself runs.
/// `data` is its binding's.
using Shortcut = bool (*)(Thread& thread, const Slot* arguments, Slot& result, const void* data);

/// What a Forwarder would do, for a compiler that knows some arguments.
struct Forwarding {
  /// Null if that is not known. A static method's class is initialized. For any other method, the receiver has still to
  /// be checked against its class.
  RuntimeMethod* method = nullptr;
  /// Whether the receiver's class selects the method that runs.
  bool isVirtual = false;
};
/// `first` and `last` are the first and the last argument where those are constants, and otherwise null. It must not
/// throw, allocate or wait. The method may have to be kept from being unloaded.
using Predictor = Forwarding (*)(const Executable& self, Ref first, Ref last);

/// A host's function of numbers, which an Executor may call instead of a static method's NativeFunction. It needs a
/// frame and a SafeRegion, but no LocalScope.
struct HostFunction {
  std::uint64_t (*run)(void* function, const std::uint64_t* arguments) = nullptr;
  void* function = nullptr;
};

/// An implementation in place of a method's bytecode, or of a native method. At most one of the first two is set.
struct Binding {
  NativeFunction function = nullptr;
  Forwarder forwarder = nullptr;
  /// For the function's own use. It must live as long as the method: make it in the owner's arena.
  const void* data = nullptr;
  Shortcut shortcut = nullptr;
  const HostFunction* host = nullptr;
  Predictor predictor = nullptr;
};

/// How a method runs: as bytecode that an Executor has prepared, or through a binding.
struct Executable {
  /// The position at which a new frame starts; null for a binding, and after Executor::guardEntry().
  mutable std::atomic<void*> entry{nullptr};
  /// The locals and the operand stack.
  std::uint32_t frameSlots = 0;
  RuntimeMethod* method = nullptr;
  Binding binding{};
  /// Null for a binding.
  MethodBody* body = nullptr;
  /// Of a binding: the method's own bytecode, once that has been asked for.
  mutable std::atomic<const Executable*> bytecode{nullptr};
  /// Where compiled code calls it. Only a compiler sets it.
  mutable std::atomic<const void*> machineCode{nullptr};
};

/// From now on, `method` runs through `binding`.
void bindMethod(RuntimeMethod& method, const Binding& binding);

/// Null before the first call of `method`, unless it has been bound.
inline const Executable* knownExecutableOf(const RuntimeMethod& method) { return method.executable.get<Executable>(); }
const Executable& makeExecutable(Thread& thread, RuntimeMethod& method);
/// How `method` runs; worked out at its first call.
inline const Executable& executableOf(Thread& thread, RuntimeMethod& method) {
  const Executable* known = knownExecutableOf(method);
  return known != nullptr ? *known : makeExecutable(thread, method);
}
/// Its own bytecode, whatever it is bound to.
const Executable& bytecodeOf(Thread& thread, RuntimeMethod& method);

/// Calls the binding of `code` on `arguments`, which lie above the innermost frame. Returns bytecode that is to run
/// on them instead, or null if the call is over. Then it has set `result`, or else left a pending exception.
const Executable* callBinding(Thread& thread, const Executable& code, Slot* arguments, Slot& result);

}  // namespace classload::vm
