#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "loader/loader_delegate.hpp"
#include "model/package.hpp"

// Run-time packages and modules (JVMS 5.3.6). Package names are internal: "java/lang". Everything here is thread-safe,
// lives as long as its loader, runs no Java code and never reaches a safepoint.
namespace classload::vm {

class Module;
struct ModuleDeclaration;
struct ModuleExports;
struct ResolvedModule;
class SearchPath;
class SystemModules;

inline Module& moduleOf(const Package& package) { return *package.module.get<Module>(); }

/// Whom a module reads, or exports or opens a package to.
class Audience {
 public:
  Audience(const Module& module) : module_(&module) {}  // NOLINT(google-explicit-constructor)
  static Audience everyone() { return {nullptr, true}; }
  static Audience allUnnamed() { return {nullptr, false}; }

 private:
  friend class Module;
  Audience(const Module* module, bool everyone) : module_(module), everyone_(everyone) {}

  const Module* module_;
  bool everyone_ = false;
};

class Module {
 public:
  /// `system` is null unless the module is the JDK's.
  Module(Loader& loader, std::string name, bool isOpen, SystemModules* system);
  ~Module();

  /// In UTF-8; empty for an unnamed module.
  const std::string& name() const { return name_; }
  bool isNamed() const { return !name_.empty(); }
  /// Whether it is one of the JDK's.
  bool isSystem() const { return system_ != nullptr; }
  /// Whether it is the JDK's or from the module path.
  bool isInBootLayer() const;
  Loader& loader() const { return loader_; }

  bool canRead(const Module& other) const;
  /// `package` must be one of its own. An open package is exported too.
  bool exports(std::string_view package, Audience to) const;
  bool opens(std::string_view package, Audience to) const;
  /// Whether it has a package of this name; an unnamed module has those that no named module of its loader has.
  bool contains(std::string_view package) const;

  /// None of these keeps the other module alive.
  void addReads(Audience other);
  void addExports(std::string_view package, Audience to);
  void addOpens(std::string_view package, Audience to);

  /// Null for an unnamed module, for one that Java code has defined, and where the JDK has no image.
  const ModuleDeclaration* declaration() const;
  /// Its place in its layer. Null where declaration() is, and for the JDK's modules if no option changes the boot
  /// layer.
  const ResolvedModule* resolved() const { return resolved_; }
  /// Its patches and then its jar or folder, which are to be searched in a SafeRegion. Null if it has neither.
  const SearchPath* contents() const;
  /// Ties the two together. Call it before other threads can use this module.
  void resolveAs(ResolvedModule& resolved);

  /// The origin that all classes of a system module share: "jrt:/java.sql".
  const ClassOrigin& origin() const { return *origin_; }

  /// Its java.lang.Module, or null if none has been made.
  Ref object() const { return object_.load(std::memory_order_acquire); }
  /// Keeps `candidate` for as long as the loader lives, unless another thread was first. Returns the one that counts.
  /// The object's peer is the caller's to set.
  Ref adoptObject(Ref candidate);

 private:
  enum class Right : std::uint8_t { Reads, Exports, Opens };
  /// The right, the granting module, the audience and the package.
  using Grant = std::tuple<Right, std::uint64_t, std::uint64_t, std::string>;

  void grant(Right right, std::string_view package, Audience to);
  bool wasGranted(Right right, std::string_view package, Audience to) const;
  bool shares(Right right, std::string_view package, Audience to) const;
  bool isTargetOf(const std::vector<ModuleExports>& table, std::string_view package, const Module* to) const;
  const Module& keeperOf(Audience to) const;
  static std::uint64_t idOf(Audience audience);

  Loader& loader_;
  std::string name_;
  bool isOpen_;
  SystemModules* system_;
  std::uint64_t id_;
  const ResolvedModule* resolved_ = nullptr;
  const ClassOrigin* origin_ = nullptr;
  std::atomic<Ref> object_{nullptr};

  mutable std::mutex mutex_;
  mutable std::set<Grant> grants_;
};

Module& unnamedModuleOf(const Loader& loader);

/// The module that a new package of `loader` will belong to.
Module& moduleForNewPackage(const Loader& loader, std::string_view package);
/// The run-time package of this name in `loader`, made if need be.
Package& packageIn(Loader& loader, std::string_view name);
/// The package if `loader` has defined a class in it, else null.
Package* findDefinedPackage(const Loader& loader, std::string_view name);
std::vector<Package*> definedPackagesOf(const Loader& loader);

/// A module of a layer that Java code makes, or a proxy's. Throws IllegalStateException if `loader` has a module of
/// this name or one of the packages already, and IllegalArgumentException for "java/..." outside the JDK's loaders.
Module& defineModule(Loader& loader, std::string name, bool isOpen, const std::vector<std::string>& packages);

/// A module of the module path or of a host's layer. Throws ModuleError where the other overload throws.
Module& defineModule(Loader& loader, ResolvedModule& resolved);

/// The modules of `loader` that have contents().
std::vector<Module*> namedModulesOf(const Loader& loader);
/// The module of `loader` that has this name and a declaration(), or null.
Module* findDeclaredModule(const Loader& loader, std::string_view name);

/// An array class is in the module of its elements, and a primitive type in java.base.
inline Module& moduleOf(const RuntimeClass& type) { return moduleOf(*type.package); }

}  // namespace classload::vm
