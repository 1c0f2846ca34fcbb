#pragma once

#include <atomic>
#include <span>

#include "runtime/thread.hpp"

// Field, Method and Constructor do their work through accessor objects. The JDK's own are generated classes or method
// handles, which take tens of milliseconds to start; ours are instances of three small classes with native methods.
namespace classload::vm {

inline constexpr std::string_view kIllegalArgument = "java.lang.IllegalArgumentException";

/// What an accessor object holds.
struct Accessor {
  /// A RuntimeField or a RuntimeMethod.
  void* member;
  /// The member's class, or the subclass that a constructor is to make. It keeps the member alive.
  RuntimeClass* subject;
  /// A field's type as a Class, or the types of the parameters as a Class[].
  Ref types;
  bool isReadOnly = false;

  static Accessor in(Ref object);
};

struct AccessorMethod {
  std::string name;
  std::string descriptor;
  NativeFunction function;
  Shortcut shortcut = nullptr;
};

struct AccessorClass {
  std::string_view name;
  std::string_view superclass;
  std::string_view interface;
  std::vector<AccessorMethod> (*methods)();
};

/// Defines the class, unless `defined` has it already.
Ref newAccessor(Thread& thread, std::atomic<RuntimeClass*>& defined, const AccessorClass& shape,
                const Accessor& contents);

}  // namespace classload::vm
