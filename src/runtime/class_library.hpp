#pragma once

#include <classload/errors.hpp>

#include <optional>
#include <vector>

#include "model/loader.hpp"
#include "model/world.hpp"
#include "runtime/executable.hpp"

namespace classload::vm {

/// What a linked call site calls: a static method that takes the site's arguments (with the receiver, if it has one)
/// and then the appendix, if that is not null. The interpreter initializes its class, and keeps both alive.
struct CallTarget {
  RuntimeMethod* method = nullptr;
  Ref appendix = nullptr;
};

/// All that the runtime needs to know of the class library it runs on: a JDK's, or the built-in core.
class ClassLibrary {
 public:
  static constexpr PartId kPart = PartId::Library;

  virtual ~ClassLibrary() = default;

  /// Before the first Java code or class initialization of each thread; it may run both itself. If it throws (on a
  /// JDK that cannot be run, say), it is called again the next time.
  virtual void prepareThread(Thread& thread) = 0;
  /// A host's thread that was prepared is ending while the Runtime lives on.
  virtual void releaseThread(Thread& thread) = 0;
  virtual std::string threadName(Thread& thread) = 0;
  /// Clears the thread's interrupt status. Runs no Java code.
  virtual void clearInterrupt(Thread& /*thread*/) {}
  /// Has finalize() called on `object` once it is unreachable.
  virtual void registerFinalizer(Thread& /*thread*/, Ref /*object*/) {}

  /// Asked at the first call of each native method, and of each method of a JDK class.
  virtual std::optional<Binding> findBinding(Thread& thread, RuntimeMethod& method) = 0;
  /// Asked when an instruction that uses a field of a JDK class is linked, after its class was initialized: the
  /// place to run a stage of start-up. False means "ask again at each execution".
  virtual bool beforeFieldAccess(Thread& thread, RuntimeField& field, bool isWrite) = 0;
  /// Asked after beforeFieldAccess() has said no to a read. Each plug-in has its own value of some static fields, such
  /// as System.out. Gives that value, or nullopt if the field itself is to be read.
  virtual std::optional<Ref> valueForPlugin(Thread& /*thread*/, const RuntimeField& /*field*/) { return std::nullopt; }
  /// A JDK class's `<clinit>`, if it has one, has returned, and no other thread can use the class yet.
  virtual void afterInitializer(Thread& thread, RuntimeClass& type) = 0;

  /// Fills the fields of a new java.lang.Class. Its peer is set, and no other thread sees it yet.
  virtual void fillMirror(Thread& thread, RuntimeClass& type, Ref mirror) = 0;
  /// The java.lang.ClassLoader of `loader`, made if need be; null for the bootstrap loader.
  virtual Ref loaderObject(Thread& thread, Loader& loader) = 0;
  /// The reverse. A loader written in Java gets its Loader at the first call.
  virtual Loader& loaderOf(Thread& thread, Ref object) = 0;

  /// A throwable of the initialized class `type`, with the current stack trace. `message` and `cause` may be null.
  virtual Ref newThrowable(Thread& thread, RuntimeClass& type, Ref message, Ref cause) = 0;
  /// Runs no Java code.
  virtual std::vector<StackFrame> stackTraceOf(Thread& thread, Ref throwable) = 0;

  /// Runs the bootstrap method of the InvokeDynamic at `index` in the pool of `caller` (JVMS 5.4.3.6).
  /// The interpreter remembers the first result for each instruction, a LinkageError too.
  virtual CallTarget linkCallSite(Thread& thread, RuntimeClass& caller, std::uint16_t index) = 0;
  /// Links a call of the signature-polymorphic `method` with the descriptor that the call site gives.
  virtual CallTarget linkPolymorphicCall(Thread& thread, RuntimeClass& caller, RuntimeMethod& method,
                                         std::string_view descriptor) = 0;
  /// Makes the MethodType, MethodHandle or Dynamic constant at `index`; a primitive one comes unboxed.
  /// loadConstant() remembers the first result.
  virtual Slot makeConstant(Thread& thread, RuntimeClass& user, std::uint16_t index) = 0;
};

}  // namespace classload::vm
