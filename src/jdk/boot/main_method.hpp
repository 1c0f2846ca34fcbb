#pragma once

#include <stdexcept>

#include "loader/modules.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

/// The program cannot start. `what()` is the message that `java` prints.
class LaunchFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct MainMethod {
  RuntimeClass* type;
  RuntimeMethod* method;
  /// Null unless `method` is an instance method.
  RuntimeMethod* constructor;
};

/// Loads and links the main class, and finds its method by the rules of the JDK in use. Throws LaunchFailure.
MainMethod findMainMethod(Thread& thread, Loader& loader, std::string_view className);
/// The same for a class of a module of the boot layer. An empty `className` is an error of the module's.
MainMethod findMainMethod(Thread& thread, const Module& module, std::string_view className);

}  // namespace classload::vm
