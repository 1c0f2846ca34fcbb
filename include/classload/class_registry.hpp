#pragma once

#include <classload/class_loader.hpp>

namespace classload {

namespace vm {
class ThreadRegistry;
}

/// Every class of a Runtime, by its name and its defining loader. Array classes and hidden classes are not listed.
/// It loads nothing, and keeps nothing alive. Any thread may call it. It throws RuntimeClosed after the Runtime has
/// gone, and Error for a loader or a class of another Runtime.
class CLASSLOAD_API ClassRegistry {
 public:
  /// Another view of the same Runtime, which may outlive it. A move is a copy.
  ClassRegistry(const ClassRegistry& other) = default;
  /// The same, as an assignment.
  ClassRegistry& operator=(const ClassRegistry& other) = default;

  /// The class of that binary name that `definingLoader` has defined.
  std::optional<Class> find(std::string_view name, const ClassLoader& definingLoader) const;
  /// The classes of that binary name, whichever loaders defined them.
  std::vector<Class> findAll(std::string_view name) const;
  /// The classes that `loader` has defined, the oldest first.
  std::vector<Class> classesOf(const ClassLoader& loader) const;
  /// The loaders that are recorded as initiating `type` (JVMS 5.3), its defining loader among them.
  std::vector<std::shared_ptr<ClassLoader>> initiatingLoaders(const Class& type) const;
  /// All loaders that have been used and are not unloaded, the oldest first.
  std::vector<std::shared_ptr<ClassLoader>> loaders() const;
  /// The number of classes, the JDK's too.
  std::size_t size() const;

 private:
  friend class Runtime;
  explicit ClassRegistry(std::shared_ptr<vm::ThreadRegistry> gate) : threadRegistry_(std::move(gate)) {}

  std::shared_ptr<vm::ThreadRegistry> threadRegistry_;
};

}  // namespace classload
