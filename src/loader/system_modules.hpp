#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "base/name_table.hpp"
#include "classfile/module_info.hpp"
#include "loader/modules.hpp"
#include "source/jdk/jimage.hpp"

namespace classload::vm {

class Loaders;

/// A module-info, with the tables that access checks consult decoded.
struct ModuleDeclaration {
  explicit ModuleDeclaration(Bytes bytes)
      : info(std::move(bytes)), requirements(info.requiredModules()), exports(info.exports()), opens(info.opens()) {}

  ModuleInfo info;
  std::vector<ModuleRequires> requirements;
  std::vector<ModuleExports> exports;
  std::vector<ModuleExports> opens;
};

/// The boot layer: the modules of the JDK's image that `java` resolves for a program on the class path, each in the
/// loader that the JDK assigns it. It reads only the module-infos that a question needs. Thread-safe.
/// JDK 8 and the built-in core have just a java.base, which holds all of their classes and exports them.
class SystemModules {
 public:
  /// `image` is null on JDK 8 and the built-in core.
  SystemModules(Loaders& loaders, std::unique_ptr<Jimage> image);
  ~SystemModules();

  /// May be null.
  const Jimage* image() const { return image_.get(); }
  Module& javaBase() const { return *javaBase_; }
  /// Null if the boot layer has no such module.
  Module* find(std::string_view name);
  /// The module of the boot layer that has `package`, or null. Always null without an image.
  Module* ownerOf(std::string_view package);
  /// Sorted by name.
  std::vector<Module*> all();

  /// What a module of the image declares. Throws SourceError if the image is damaged.
  const ModuleDeclaration& declarationOf(std::string_view name);
  /// Whether `reader` requires `other`, itself or through "requires transitive".
  bool requiresModule(std::string_view reader, std::string_view other);

  /// Applies --add-modules, before anything is asked. Throws Error for a module that the image lacks.
  void addRoots(std::string_view list);
  /// Applies --add-exports or --add-opens. As for `java`, a flag that names an unknown module or package has no
  /// effect. Throws Error if it is malformed.
  void applyFlag(std::string_view value, bool opens);

 private:
  using Names = std::set<std::string, std::less<>>;

  struct PackageOwner {
    std::string_view name;
    Module* module;
  };

  bool isInBootLayer(std::string_view name);
  bool isRoot(std::string_view name);
  bool isInImage(std::string_view name) const;
  void resolveBootLayer();
  void readLoaderMap();
  Loader& loaderFor(std::string_view name);
  bool passesOn(std::string_view module, std::string_view other);

  Loaders& loaders_;
  std::unique_ptr<Jimage> image_;
  std::unique_ptr<Module> javaBase_;
  Arena arena_;
  NameTable<PackageOwner> owners_;

  std::recursive_mutex mutex_;
  /// Null for a module outside the boot layer.
  std::map<std::string, std::unique_ptr<Module>, std::less<>> modules_;
  std::map<std::string, ModuleDeclaration, std::less<>> declarations_;
  Names addedRoots_;
  Names resolved_;
  Names bootModules_;
  Names platformModules_;
};

}  // namespace classload::vm
