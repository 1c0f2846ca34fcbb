#pragma once

#include <classload/class_loader.hpp>
#include <classload/class_path.hpp>

namespace classload {

/// A loader over a ClassPath, which it searches as `java.net.URLClassLoader` does. Hosts may subclass it.
/// Any thread may call it.
class CLASSLOAD_API UrlClassLoader : public ClassLoader {
 public:
  /// A loader that opens nothing until it is asked for something. The classes and resources of `parentPackages`
  /// ("org.slf4j") and the packages below them are asked of the parent first, whatever `delegation` says.
  /// Throws Error if `parent` is null.
  static std::shared_ptr<UrlClassLoader> create(std::string name, std::shared_ptr<ClassLoader> parent,
                                                const ClassPath& path, Delegation delegation = Delegation::ParentFirst,
                                                const std::vector<std::string>& parentPackages = {});
  /// As create(), for subclasses and `std::make_shared`.
  UrlClassLoader(std::string name, std::shared_ptr<ClassLoader> parent, const ClassPath& path,
                 Delegation delegation = Delegation::ParentFirst, const std::vector<std::string>& parentPackages = {});

  /// The locations as they were given.
  std::vector<std::string> locations() const override;
  /// Lets go of its files and sources now, as unloading would later. Its classes go on working, but it finds no further
  /// class or resource of its own. Never throws.
  void close();

 protected:
  /// Defines the class from the first location that has it.
  std::optional<Class> findClass(std::string_view name) override;
  /// Reads the first location that has it.
  std::optional<Bytes> findResource(std::string_view path) override;
  /// Reads every location that has it.
  std::vector<Bytes> findResources(std::string_view path) override;
  /// What the constructor was told.
  Delegation delegationFor(std::string_view path) const override;

 private:
  std::vector<std::string> locations_;
  Delegation delegation_;
  std::vector<std::string> parentFolders_;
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

 private:
  Delegation delegationFor(std::string_view path) const override;

  std::vector<std::string> folders_;
};

}  // namespace classload
