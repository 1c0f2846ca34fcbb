#pragma once

#include <string>

#include "model/loader.hpp"
#include "runtime/executable.hpp"

namespace classload::vm {

/// The JNI libraries of one Runtime. The component in jni/ implements it. Thread-safe.
class NativeLibraries {
 public:
  /// System.load() for a class of `loader`. The permission has been checked.
  virtual void loadFile(Thread& thread, Loader& loader, const std::string& path) = 0;
  /// The same for System.loadLibrary().
  virtual void loadNamed(Thread& thread, Loader& loader, const std::string& name) = 0;
  /// How a native method of a guest class runs. Its function is looked for when it is called.
  virtual Binding bindingOf(RuntimeMethod& method) = 0;

 protected:
  ~NativeLibraries() = default;
};

}  // namespace classload::vm
