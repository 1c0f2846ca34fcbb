#pragma once

#include <classload/class_loader.hpp>
#include <classload/class_path.hpp>
#include <classload/module_error.hpp>

namespace classload {

/// A layer of named modules, which Java code sees as a `java.lang.ModuleLayer`. To the host it is a loader that finds
/// the classes, resources and services of all these modules, so it can be a Plugin or the parent of other loaders.
/// The whole layer is unloaded when nothing reaches any part of it. Any thread may call it.
class CLASSLOAD_API ModuleLayer final : public ClassLoader {
 public:
  /// How to make a layer.
  struct Options {
    /// Whether each module gets a loader of its own, as a child of the layer. Only then may two modules have the same
    /// package. By default the layer itself defines all classes.
    bool loaderPerModule = false;
    /// The modules to resolve, with those that they require and the providers of services that are in use. By default,
    /// all on the path.
    std::vector<std::string> roots{};
    /// Modules that come from the layers above even if the path has them, such as the host's API.
    std::vector<std::string> parentModules{};
    /// Further modules that a module reads, as with `--add-reads`: "acme.cart=ALL-UNNAMED".
    std::vector<std::string> addReads{};
    /// Further exports, also from a layer above, as with `--add-exports`: "acme.cart/acme.cart.impl=acme.tests".
    std::vector<std::string> addExports{};
    /// The same for packages to open to reflection, as with `--add-opens`: "java.base/java.lang=acme.cart".
    std::vector<std::string> addOpens{};
  };

  /// A layer with the default options. Throws as the other overload does.
  static std::shared_ptr<ModuleLayer> create(std::string name, const std::shared_ptr<ClassLoader>& parent,
                                             const ClassPath& path);
  /// Reads and resolves the modules on `path`, and runs no Java code. Each location is a modular jar, an exploded
  /// module, a plain jar that becomes an automatic module, or a folder of those.
  ///
  /// The parent layer is the nearest ModuleLayer at or above `parent`, or else the boot layer. A class that is in no
  /// module of the layer, nor exported to one, is asked of `parent`.
  ///
  /// Throws ModuleError if a module is missing or malformed, or the modules do not fit together. Throws Error if
  /// `parent` is null, an option is malformed or names something unknown, or the JDK has no modules.
  static std::shared_ptr<ModuleLayer> create(std::string name, const std::shared_ptr<ClassLoader>& parent,
                                             const ClassPath& path, const Options& options);

  /// The names of its modules, sorted. Never throws.
  const std::vector<std::string>& modules() const noexcept { return modules_; }
  /// The loader of the module of that name in this layer or one above. Throws Error if there is no such module.
  std::shared_ptr<ClassLoader> findLoader(std::string_view module) const;
  /// Its `java.lang.ModuleLayer`, to hand to Java code.
  Object javaLayer() const;
  /// The jar or folder of each of its modules.
  std::vector<std::string> locations() const override { return locations_; }

 private:
  ModuleLayer(std::string name, std::shared_ptr<ClassLoader> parent);

  std::vector<std::string> modules_;
  std::vector<std::string> locations_;
};

}  // namespace classload
