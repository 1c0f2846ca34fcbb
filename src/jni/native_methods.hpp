#pragma once

#include <mutex>
#include <vector>

#include "heap/tracer.hpp"
#include "model/loader.hpp"
#include "runtime/executable.hpp"

namespace classload::vm {

class JniRuntime;

/// Binds native methods to the functions of libraries (JVMS 5.6), and calls those. Thread-safe.
class NativeMethods {
 public:
  explicit NativeMethods(JniRuntime& runtime) : runtime_(runtime) {}

  Binding bindingOf(RuntimeMethod& method);
  /// RegisterNatives. With a null `function`, the next call looks for one by name again. `registrar` is the loader of
  /// the library that asks, or null. A method that the host has bound stays as it is.
  void setFunction(Thread& thread, RuntimeMethod& method, void* function, Loader* registrar);

  /// Takes back what the libraries of dead loaders have registered for the classes of others.
  void dropUnreached(const Tracer& tracer);

 private:
  class Stub;
  struct ForeignRegistration {
    Stub* stub;
    ClassSpace* spaceOfMethod;
    Loader* registrar;
  };

  JniRuntime& runtime_;
  std::mutex mutex_;
  std::vector<ForeignRegistration> foreign_;
};

}  // namespace classload::vm
