#pragma once

#include <classload/errors.hpp>

#include "heap/mutator.hpp"

namespace classload::vm {

/// What linking and initialization need of the interpreter.
///
/// Every Java throwable crosses C++ as a JavaException, of the C++ class nearest to its own. If an object stands behind
/// it, `parts().original` is a global root for that object: drop it (detached()) from an error that is remembered.
class Engine {
 public:
  static constexpr PartId kPart = PartId::Engine;

  /// Starts the class library for this thread, if need be. Call it before taking a class's initialization lock.
  virtual void prepareThread(Mutator& mutator) = 0;
  /// The interned String for a constant in modified UTF-8.
  virtual Ref internedString(Mutator& mutator, std::string_view text) = 0;
  /// Step 9 of JVMS 5.5: runs `<clinit>`, if there is one, and the class library's hooks.
  /// Call it for every class.
  virtual void runInitializer(Mutator& mutator, RuntimeClass& type) = 0;
  /// Whether `type` serves others too than the code that is being stopped, or the plug-in that is running.
  virtual bool isShared(Mutator& mutator, const RuntimeClass& type) = 0;
  /// "a.B.main (B.java:3)" for the innermost Java frame; empty if there is none.
  virtual std::string describeCaller(Mutator& mutator) = 0;
  /// The name of the Java thread.
  virtual std::string threadName(Mutator& mutator) = 0;
  /// Whether `error` is an instance of the bootstrap loader's class with this internal name.
  virtual bool isInstance(Mutator& mutator, const JavaException& error, std::string_view className) = 0;
  /// Copies `error` and its causes without their Java objects, so that the copy keeps no object alive.
  virtual JavaException::Parts detached(Mutator& mutator, const JavaException& error) = 0;

 protected:
  ~Engine() = default;
};

}  // namespace classload::vm
