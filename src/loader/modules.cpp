#include "loader/modules.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "classfile/modified_utf8.hpp"
#include "loader/class_access.hpp"
#include "loader/definition.hpp"
#include "loader/loaders.hpp"
#include "loader/system_modules.hpp"
#include "loader/tables.hpp"

namespace classload::vm {
namespace {

constexpr std::uint64_t kEveryone = UINT64_MAX;
constexpr std::uint64_t kAllUnnamed = UINT64_MAX - 1;
constexpr unsigned kBitsPerLoader = 24;

Package& addPackage(Loader& loader, std::string_view name, Module& module) {
  Arena& arena = loader.space().arena();
  Package& package = arena.make<Package>();
  package.name = arena.copyText(name);
  package.module.set(&module);
  return tablesOf(loader).packages.insert(package);
}

void checkPackageIsFree(const Loader& loader, std::string_view package, std::string_view module) {
  if ((package == "java" || package.starts_with("java/")) && loader.kind() > LoaderKind::Platform) {
    throwJava("java.lang.IllegalArgumentException",
              concat("Class loader ", describeLoader(loader),
                     " tried to define prohibited package name: ", binaryName(package)));
  }
  if (const Package* taken = tablesOf(loader).packages.find(package)) {
    const Module& owner = moduleOf(*taken);
    throwJava("java.lang.IllegalStateException",
              concat("Package ", binaryName(package), " for module ", module, " is already in ",
                     owner.isNamed() ? concat("another module, ", owner.name(), ',') : "the unnamed module",
                     " defined to the class loader"));
  }
}

}  // namespace

Module::Module(Loader& loader, std::string name, bool isOpen, SystemModules* system)
    : loader_(loader),
      name_(std::move(name)),
      isOpen_(isOpen),
      system_(system),
      id_(loader.id() << kBitsPerLoader | (isNamed() ? ++tablesOf(loader).modulesMade : 0)) {
  if (system == nullptr) return;
  const std::string url = "jrt:/" + name_;
  origin_ = &loader.space().arena().make<ClassOrigin>(ClassOrigin{.location = url, .url = url, .isClassLibrary = true});
}

Module::~Module() = default;

const ModuleDeclaration* Module::declaration() const {
  if (resolved_ != nullptr) return &resolved_->declared();
  return isSystem() && system_->image() != nullptr ? &system_->declarationOf(name_) : nullptr;
}

const SearchPath* Module::contents() const { return resolved_ != nullptr ? resolved_->found->contents.get() : nullptr; }

bool Module::isInBootLayer() const {
  return isSystem() || (resolved_ != nullptr && resolved_->home->parent() == nullptr);
}

void Module::resolveAs(ResolvedModule& resolved) {
  resolved_ = &resolved;
  resolved.defined = this;
}

bool Module::canRead(const Module& other) const {
  if (!isNamed() || &other == this || (other.isSystem() && &other == &other.system_->javaBase())) return true;
  if (wasGranted(Right::Reads, {}, other)) return true;
  if (isSystem()) {
    return system_->image() == nullptr || (other.isSystem() && system_->requiresModule(name_, other.name_));
  }
  if (resolved_ == nullptr) return false;
  if (!other.isNamed()) return resolved_->declared().isAutomatic;
  return std::ranges::find(resolved_->reads, &other, &ResolvedModule::defined) != resolved_->reads.end();
}

bool Module::exports(std::string_view package, Audience to) const {
  return shares(Right::Exports, package, to) || shares(Right::Opens, package, to);
}

bool Module::opens(std::string_view package, Audience to) const { return shares(Right::Opens, package, to); }

bool Module::shares(Right right, std::string_view package, Audience to) const {
  if (!isNamed() || isOpen_ || to.module_ == this || wasGranted(right, package, to)) return true;
  const ModuleDeclaration* declared = declaration();
  if (declared == nullptr) return isSystem();
  return declared->isOpen || declared->isAutomatic ||
         isTargetOf(right == Right::Opens ? declared->opens : declared->exports, package, to.module_);
}

/// A qualified export names a module of this layer or of one above, and never a namesake in a later layer.
bool Module::isTargetOf(const std::vector<ModuleExports>& table, std::string_view package, const Module* to) const {
  const auto entry = std::ranges::find(table, package, &ModuleExports::package);
  if (entry == table.end()) return false;
  if (entry->targets.empty()) return true;
  if (to == nullptr || std::ranges::count(entry->targets, to->name_) == 0) return false;
  if (isInBootLayer()) return to->isInBootLayer();
  const ResolvedModule* named = resolved_->home->find(to->name_);
  return named != nullptr && named->defined == to;
}

bool Module::contains(std::string_view package) const {
  const Package* known = tablesOf(loader_).packages.find(package);
  return (known != nullptr ? &moduleOf(*known) : &moduleForNewPackage(loader_, package)) == this;
}

void Module::addReads(Audience other) { grant(Right::Reads, {}, other); }
void Module::addExports(std::string_view package, Audience to) { grant(Right::Exports, package, to); }
void Module::addOpens(std::string_view package, Audience to) { grant(Right::Opens, package, to); }

std::uint64_t Module::idOf(Audience audience) {
  if (audience.module_ != nullptr) return audience.module_->id_;
  return audience.everyone_ ? kEveryone : kAllUnnamed;
}

// A grant from a JDK module to a plug-in's module is stored in the plug-in's, so that it is freed with the plug-in.
const Module& Module::keeperOf(Audience to) const {
  return to.module_ != nullptr && loader_.isBuiltIn() ? *to.module_ : *this;
}

void Module::grant(Right right, std::string_view package, Audience to) {
  const Module& keeper = keeperOf(to);
  const std::lock_guard guard(keeper.mutex_);
  keeper.grants_.emplace(right, id_, idOf(to), package);
}

bool Module::wasGranted(Right right, std::string_view package, Audience to) const {
  const auto wasGrantedTo = [&](Audience audience) {
    const Module& keeper = keeperOf(audience);
    const std::lock_guard guard(keeper.mutex_);
    return !keeper.grants_.empty() && keeper.grants_.contains({right, id_, idOf(audience), std::string(package)});
  };
  if (wasGrantedTo(to) || wasGrantedTo(Audience::everyone())) return true;
  return to.module_ != nullptr && !to.module_->isNamed() && wasGrantedTo(Audience::allUnnamed());
}

Ref Module::adoptObject(Ref candidate) {
  return publishOnce(object_, [&] { return loader_.space().retain(candidate); });
}

Module& unnamedModuleOf(const Loader& loader) { return tablesOf(loader).unnamedModule; }

Module& moduleForNewPackage(const Loader& loader, std::string_view package) {
  if (!loader.isBuiltIn()) return unnamedModuleOf(loader);
  SystemModules& system = tablesOf(loader).world.get<Loaders>().modules();
  Module* owner = system.image() != nullptr ? system.ownerOf(package) : &system.javaBase();
  return owner != nullptr && &owner->loader() == &loader ? *owner : unnamedModuleOf(loader);
}

Package& packageIn(Loader& loader, std::string_view name) {
  if (Package* known = tablesOf(loader).packages.find(name)) return *known;
  Module& module = moduleForNewPackage(loader, name);
  const std::lock_guard guard(tablesOf(loader).mutex);
  return addPackage(loader, name, module);
}

Package* findDefinedPackage(const Loader& loader, std::string_view name) {
  Package* package = tablesOf(loader).packages.find(name);
  return package != nullptr && package->firstOrigin.load() != nullptr ? package : nullptr;
}

std::vector<Package*> definedPackagesOf(const Loader& loader) {
  std::vector<Package*> packages = tablesOf(loader).packages.all();
  std::erase_if(packages, [](const Package* package) { return package->firstOrigin.load() == nullptr; });
  return packages;
}

Module& defineModule(Loader& loader, std::string name, bool isOpen, const std::vector<std::string>& packages) {
  LoaderTables& tables = tablesOf(loader);
  const std::lock_guard guard(tables.mutex);
  for (const std::unique_ptr<Module>& other : tables.namedModules) {
    if (other->name() == name)
      throwJava("java.lang.IllegalStateException", concat("Module ", name, " is already defined"));
  }
  for (const std::string& package : packages) checkPackageIsFree(loader, package, name);
  Module& module =
      *tables.namedModules.emplace_back(std::make_unique<Module>(loader, std::move(name), isOpen, nullptr));
  for (const std::string& package : packages) addPackage(loader, package, module);
  return module;
}

Module& defineModule(Loader& loader, ResolvedModule& resolved) try {
  const auto& packages = resolved.declared().packages;
  Module& module = defineModule(loader, resolved.name(), false, {packages.begin(), packages.end()});
  module.resolveAs(resolved);
  return module;
} catch (const JavaException& error) {
  refuseModule(resolved, kLayerInstantiationException, error.message());
}

std::vector<Module*> namedModulesOf(const Loader& loader) {
  LoaderTables& tables = tablesOf(loader);
  std::vector<Module*> modules;
  if (loader.isBuiltIn()) modules = tables.world.get<Loaders>().modules().patched();
  std::erase_if(modules, [&](const Module* module) { return &module->loader() != &loader; });
  const std::lock_guard guard(tables.mutex);
  for (const std::unique_ptr<Module>& module : tables.namedModules) {
    if (module->contents() != nullptr) modules.push_back(module.get());
  }
  return modules;
}

Module* findDeclaredModule(const Loader& loader, std::string_view name) {
  if (loader.isBuiltIn()) {
    Module* module = tablesOf(loader).world.get<Loaders>().modules().find(name);
    return module != nullptr && &module->loader() == &loader ? module : nullptr;
  }
  const std::vector<Module*> modules = namedModulesOf(loader);
  const auto found = std::ranges::find(modules, name, &Module::name);
  return found != modules.end() ? *found : nullptr;
}

}  // namespace classload::vm
