#pragma once

#include <classload/loaders.hpp>

namespace classload {

/// A loader that shares classes and resources with others by package, as an OSGi bundle does. Bundles may import from
/// each other in any graph, cycles too. A bundle keeps those that it imports from. Any thread may call it.
///
/// A package is named in full ("acme.api"), and does not include the packages below it. An imported package comes only
/// from its exporter, and an exported one only from the bundle itself. Any other is private: the bundle searches its
/// own class path, and then asks its parent. Classes of `java.*` always come from the JDK.
class CLASSLOAD_API BundleClassLoader final : public UrlClassLoader {
 public:
  /// A bundle over `path`, from which others may import the packages `exports`. It opens nothing until it is asked for
  /// something. Throws Error if `parent` is null, or a package's name is malformed or in `java.*`.
  static std::shared_ptr<BundleClassLoader> create(std::string name, std::shared_ptr<ClassLoader> parent,
                                                   const ClassPath& path, const std::vector<std::string>& exports = {});
  /// As create(), for `std::make_shared`.
  BundleClassLoader(std::string name, std::shared_ptr<ClassLoader> parent, const ClassPath& path,
                    const std::vector<std::string>& exports = {});

  /// Takes `packages` from `exporter` from now on. That is another bundle, or any other loader, which then counts as
  /// exporting every package. Call it before this bundle's classes use those packages.
  ///
  /// Throws Error, and imports nothing, if `exporter` does not export one of them, if this bundle has one of them from
  /// another exporter or has defined classes in it, or if asking `exporter` would lead back to this bundle. Also throws
  /// as dependOn() does.
  void importFrom(const std::shared_ptr<ClassLoader>& exporter, const std::vector<std::string>& packages);
};

}  // namespace classload
