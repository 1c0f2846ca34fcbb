#pragma once

#include <classload/class_loader.hpp>
#include <classload/class_path.hpp>

namespace classload {

/// A loader over a ClassPath, which it searches as `java.net.URLClassLoader` does. Hosts may subclass it.
/// Any thread may call it.
class CLASSLOAD_API UrlClassLoader : public ClassLoader {
 public:
  /// Rules for a container, such as a servlet container. Prefer them to a subclass: Java code can stream the resources
  /// of a UrlClassLoader, but those of a subclass are read whole, because findResource() returns their content.
  struct Options {
    /// Chooses the order for the resource or class file ("a/b/C.class") at `path`. If empty, the order is ParentFirst.
    /// It may run on several threads at once, and may use other loaders.
    std::function<Delegation(std::string_view path)> delegationFor{};
    /// Asks the JDK for each class before anyone else, so that no class of the JDK can be replaced.
    bool jdkClassesFirst = false;
    /// Folders whose jars the real container searches in no fixed order, each ending in '/'. The diagnostics warn if
    /// two jars of such a folder hold different copies of a class.
    std::vector<std::string> unorderedFolders{};
  };

  /// A loader that opens nothing until it is asked for something. The classes and resources of `parentPackages`
  /// ("org.slf4j") and the packages below them are asked of the parent first, whatever `delegation` says.
  /// Throws Error if `parent` is null.
  static std::shared_ptr<UrlClassLoader> create(std::string name, std::shared_ptr<ClassLoader> parent,
                                                const ClassPath& path, Delegation delegation = Delegation::ParentFirst,
                                                const std::vector<std::string>& parentPackages = {});
  /// As create(), for subclasses and `std::make_shared`.
  UrlClassLoader(std::string name, std::shared_ptr<ClassLoader> parent, const ClassPath& path,
                 Delegation delegation = Delegation::ParentFirst, const std::vector<std::string>& parentPackages = {});
  /// A loader with a container's rules, for subclasses and `std::make_shared`. Throws Error if `parent` is null.
  UrlClassLoader(std::string name, std::shared_ptr<ClassLoader> parent, const ClassPath& path, Options options);

  /// The locations as they were given.
  std::vector<std::string> locations() const override;
  /// Closes its files and releases its sources now, without waiting for unloading. Loaded classes keep working, but the
  /// loader finds no more classes or resources of its own. Never throws.
  void close();

 protected:
  /// Defines the class from the first location that has it.
  std::optional<Class> findClass(std::string_view name) override;
  /// Reads the first location that has it.
  std::optional<Bytes> findResource(std::string_view path) override;
  /// Reads every location that has it.
  std::vector<Bytes> findResources(std::string_view path) override;
  /// The order that was given to the constructor.
  Delegation delegationFor(std::string_view path) const override;

 private:
  std::vector<std::string> locations_;
};

/// Shows its children the JDK and chosen packages of its parent, and nothing else. It defines no class itself.
/// Any thread may call it.
class CLASSLOAD_API FilterClassLoader final : public ClassLoader {
 public:
  /// A filter that lets through the classes and resources of `packages` ("acme.api") and the packages below them.
  /// Throws Error if `parent` is null.
  static std::shared_ptr<FilterClassLoader> create(std::string name, std::shared_ptr<ClassLoader> parent,
                                                   const std::vector<std::string>& packages);
  /// As create(), for `std::make_shared`.
  FilterClassLoader(std::string name, std::shared_ptr<ClassLoader> parent, const std::vector<std::string>& packages);
};

}  // namespace classload
