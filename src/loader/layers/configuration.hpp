#pragma once

#include <map>
#include <mutex>

#include "source/module/module_finder.hpp"

namespace classload::vm {

class Configuration;
class Module;

inline constexpr std::string_view kLayerInstantiationException = "java.lang.LayerInstantiationException";

/// A module that resolution has chosen.
struct ResolvedModule {
  enum class Reason : std::uint8_t { Root, Required, Provider, Automatic };

  const ModuleDeclaration& declared() const { return found->declared; }
  const std::string& name() const { return found->declared.name; }
  bool canRead(const ResolvedModule& other) const;

  const FoundModule* found = nullptr;
  const Configuration* home = nullptr;
  Reason reason = Reason::Root;
  /// The module that first brought it in; null for a root.
  const ResolvedModule* requiredBy = nullptr;
  /// Sorted by address. It does not have the module itself.
  std::vector<const ResolvedModule*> reads{};
  /// Set when the module is defined to a loader.
  Module* defined = nullptr;
};

/// What is to be resolved. The modules and the parent must outlive the result.
struct ResolutionRequest {
  /// The modules that can be found, by name. They hide those of the parent.
  std::map<std::string_view, const FoundModule*> observable{};
  std::vector<std::string> roots{};
  const Configuration* parent = nullptr;
  /// Whether the providers of the services that any module uses are resolved too.
  bool bindsServices = true;
  /// The JDK's feature release.
  int release = 0;
  /// Where the observable modules came from, for errors: "the JDK, mods".
  std::string searched{};
};

/// The modules of one layer and who reads whom, by the rules of the package java.lang.module. Any thread may read it.
class Configuration {
 public:
  using Modules = std::map<std::string_view, ResolvedModule>;

  /// Resolves. Throws ModuleError.
  explicit Configuration(const ResolutionRequest& request);
  Configuration(const Configuration&) = delete;
  Configuration& operator=(const Configuration&) = delete;

  /// Null for the boot layer's.
  const Configuration* parent() const { return parent_; }
  Modules& modules() { return modules_; }
  const Modules& modules() const { return modules_; }
  /// Here, or else in the nearest ancestor that has it; or null.
  const ResolvedModule* find(std::string_view name) const;
  /// Those of `candidates` that are not among its modules.
  std::vector<const FoundModule*> leftOut(const std::vector<FoundModule>& candidates) const;

  /// The modules here and in the ancestors that have `package`. A package that the JDK conceals is in none.
  std::vector<const ResolvedModule*> holdersOf(std::string_view package) const;
  /// Those of them in which `reader` sees the package: itself first, and then any that it reads and that export to it.
  std::vector<const ResolvedModule*> suppliersOf(std::string_view package, const ResolvedModule& reader) const;

 private:
  friend class ModuleResolver;
  using Holders = std::multimap<std::string_view, const ResolvedModule*>;

  const Holders& holders() const;

  const Configuration* parent_;
  Modules modules_;
  /// Made on first use, since a program on the class path never needs it.
  mutable Holders holders_;
  mutable std::once_flag holdersIndexed_;
};

/// Throws a ModuleError that tells how `module` came to be resolved.
[[noreturn]] void refuseModule(const ResolvedModule& module, std::string_view javaType, std::string message);

}  // namespace classload::vm
