#pragma once

#include <classload/runtime.hpp>

namespace classload::vm {

bool isWrittenInJava(const ClassLoader& loader);

/// Calls the `loadClass` method of a loader written in Java, as Java code does. A request from the host or from the
/// linker would hide faults: the Runtime remembers its answer, and locks a loader that is not parallel capable.
/// Each function throws an Error that says what the loader did wrong.
class JavaCaller {
 public:
  JavaCaller(Runtime& runtime, const std::shared_ptr<ClassLoader>& loader);

  /// Any thread may call it.
  Class load(const std::string& name) const;
  void expectMiss(const std::string& name) const;
  /// Holds one thread in the middle of defining the class, while a second asks for it. The loader must be unused.
  void loadDuringDefinition(const std::string& name) const;

 private:
  std::optional<Class> callLoadClass(const std::string& name) const;

  Runtime& runtime_;
  Object loader_;
};

}  // namespace classload::vm
