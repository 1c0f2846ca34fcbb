#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "base/name_table.hpp"
#include "loader/layers/configuration.hpp"
#include "loader/modules.hpp"
#include "source/jdk/jimage.hpp"

namespace classload::vm {

class Loaders;

/// The boot layer: the modules of the JDK's image and of the module path that `java` would resolve, each in the loader
/// that the JDK assigns it. If no option changes the layer, it reads only the module-infos that a question needs.
/// Thread-safe.
/// JDK 8 and the built-in core have just a java.base, which holds all of their classes and exports them.
class SystemModules {
 public:
  /// `image` is null on JDK 8 and the built-in core.
  SystemModules(Loaders& loaders, std::unique_ptr<Jimage> image);
  ~SystemModules();

  /// Applies the loaders' settings, before anything is asked. Throws ModuleError, and Error for a malformed flag.
  void configure(World& world);
  /// Whether the layer is that of a program on the class path with no options.
  bool isDefault() const { return isDefault_; }
  /// The binary name of the main module's main class, as given or else as declared. May be empty.
  std::string mainClass();

  /// May be null.
  const Jimage* image() const { return image_.get(); }
  Module& javaBase() const { return *javaBase_; }
  /// Null if the boot layer has no such module.
  Module* find(std::string_view name);
  /// The module of the boot layer that has `package`, or null. Always null without an image.
  Module* ownerOf(std::string_view package);
  /// Sorted by name.
  std::vector<Module*> all();
  /// The JDK's modules that have a patch.
  const std::vector<Module*>& patched() const { return patched_; }
  /// The modules on the module path that nothing requires, or that an earlier one of their name hides.
  std::vector<const FoundModule*> unresolved() const;
  /// All of its modules are defined. Call it only if there is an image.
  const Configuration& configuration();

  /// What a module of the image declares. Throws SourceError if the image is damaged.
  const ModuleDeclaration& declarationOf(std::string_view name);
  /// Whether `reader` requires `other`, itself or through "requires transitive".
  bool requiresModule(std::string_view reader, std::string_view other);

 private:
  using Names = std::set<std::string, std::less<>>;

  struct PackageOwner {
    std::string_view name;
    Module* module;
  };

  bool isInBootLayer(std::string_view name);
  bool isDefaultRoot(std::string_view name);
  bool isInImage(std::string_view name) const;
  FoundModule& fromImage(std::string_view name);
  // In layers/boot_layer.cpp.
  void findOwnModules(World& world);
  ResolutionRequest requestForBootLayer();
  void addKeywordRoots(ResolutionRequest& request, const std::vector<std::string>& keywords);
  void defineBootLayer();
  void claimPackages(ResolvedModule& module);
  void warn(const std::string& warning) const;

  void readLoaderMap();
  Loader& loaderFor(std::string_view name);
  bool passesOn(std::string_view module, std::string_view other);

  Loaders& loaders_;
  std::unique_ptr<Jimage> image_;
  std::unique_ptr<Module> javaBase_;
  Arena arena_;
  NameTable<PackageOwner> owners_;

  bool isDefault_ = true;
  std::vector<FoundModule> onModulePath_;
  std::vector<Module*> patched_;

  std::recursive_mutex mutex_;
  /// Those of the image. Null for one outside the boot layer.
  std::map<std::string, std::unique_ptr<Module>, std::less<>> modules_;
  std::map<std::string, FoundModule, std::less<>> inImage_;
  /// Made by configure(), or for the default layer on first need.
  std::optional<Configuration> configuration_;
  Names bootModules_;
  Names platformModules_;
};

}  // namespace classload::vm
