#include "loader/built_in_loader.hpp"

#include "classfile/modified_utf8.hpp"
#include "loader/layers/module_files.hpp"
#include "loader/loaders.hpp"
#include "loader/loading_lock.hpp"
#include "loader/path_loading.hpp"
#include "loader/system_modules.hpp"

namespace classload::vm {
namespace {

/// For a class whose package no module of the boot layer has. Empty if there is no module path.
std::string describeMissOnModulePath(Loaders& loaders, std::string_view name) {
  SystemModules& modules = loaders.modules();
  for (const FoundModule* module : modules.unresolved()) {
    if (!module->declared.packages.contains(packageOf(name))) continue;
    const bool isHidden = modules.find(module->declared.name) != nullptr;
    return concat("its package is in the module ", module->declared.name, " (", module->location, "), which ",
                  isHidden ? "an earlier one of that name hides" : "nothing requires: name it in --add-modules");
  }
  const ClassPath& modulePath = loaders.settings().modules.modulePath;
  return modulePath.empty() ? "" : concat("no module of the module path ", modulePath.text(), " has the package");
}

}  // namespace

void BuiltInLoader::attach(World& world, Loader& self, const ClassPath& path) {
  self_ = &self;
  path_ = std::make_unique<SearchPath>(path, searchOptionsFor(world, self));
  for (const Location& location : path.locations()) pathTexts_.push_back(location.text());
  hasPath_ = !path.empty();
}

void BuiltInLoader::append(const Location& location) {
  const std::lock_guard guard(pathTextsMutex_);
  path_->append(location);
  if (std::ranges::find(pathTexts_, location.text()) == pathTexts_.end()) pathTexts_.push_back(location.text());
  hasPath_.store(true, std::memory_order_release);
}

const SearchPath* BuiltInLoader::classLibraryPath() const {
  return self_->isBootstrap() ? loaders_.classLibraryPath() : nullptr;
}

std::vector<std::string> BuiltInLoader::locations() const {
  const LoaderSettings& settings = loaders_.settings();
  std::vector<std::string> all;
  if (classLibraryPath() != nullptr) {
    all = settings.jdk ? settings.jdk->bootJars : std::vector{settings.core->location()};
  } else if (loaders_.modules().image() != nullptr && self_->kind() != LoaderKind::System) {
    all = {settings.jdk->image};
  }
  const std::lock_guard guard(pathTextsMutex_);
  all.insert(all.end(), pathTexts_.begin(), pathTexts_.end());
  return all;
}

// A host's loader asks the platform loader when it wants the JDK alone, so it gets no module of the module path.
RuntimeClass* BuiltInLoader::loadForChild(Mutator& mutator, Loader& self, std::string_view name, SearchTrail& trail) {
  if (self.kind() == LoaderKind::Platform && !loaders_.modules().isDefault()) {
    const Module* module = loaders_.modules().ownerOf(packageOf(name));
    if (module != nullptr && !module->isSystem()) return nullptr;
  }
  return load(mutator, self, name, trail);
}

Route BuiltInLoader::routeForClass(Mutator& mutator, Loader& self, std::string_view name) const {
  const Module* module = self.isBootstrap() ? nullptr : loaders_.modules().ownerOf(packageOf(name));
  if (module == nullptr) return routeOf(mutator, self, Delegation::ParentFirst);
  // The platform loader sees the modules of the system loader too.
  return {module->loader().kind() >= self.kind() ? &module->loader() : self.parent()};
}

Route BuiltInLoader::routeForResource(Mutator& mutator, Loader& self, std::string_view /*path*/) const {
  return routeOf(mutator, self, Delegation::ParentFirst);
}

RuntimeClass* BuiltInLoader::searchOwnClass(Mutator& mutator, Loader& /*self*/, std::string_view name,
                                            SearchTrail& /*trail*/) {
  const Module* module = loaders_.modules().ownerOf(packageOf(name));
  const bool isOwnModule = module != nullptr && &module->loader() == self_;
  if (!isOwnModule && !hasPath() && classLibraryPath() == nullptr) return nullptr;

  // An agent's transformer may wait for a thread that needs this class, and HotSpot would have loaded it long before.
  // So threads do not wait for each other's JDK classes then: each makes its own, and the first to finish wins.
  std::optional<LoadingLock> lock;
  if (!isOwnModule || !module->isSystem() || loaders_.transformers().empty()) lock.emplace(mutator, *self_, name);
  if (RuntimeClass* known = self_->findLoaded(name)) return known;
  return isOwnModule ? defineFromModule(mutator, *module, name) : findOnPaths(mutator, name);
}

RuntimeClass* BuiltInLoader::findOnPaths(Mutator& mutator, std::string_view name) const {
  if (const SearchPath* library = classLibraryPath()) {
    if (RuntimeClass* found = defineFromClassLibrary(mutator, *self_, *library, name)) return found;
  }
  return hasPath() ? defineFromPath(mutator, *self_, *path_, name) : nullptr;
}

std::vector<FoundResource> BuiltInLoader::findModuleResources(Mutator& mutator, std::string_view path) const {
  SystemModules& modules = loaders_.modules();
  const Jimage* image = modules.image();
  if (image == nullptr) return {};
  std::vector<Module*> searched;
  if (Module* owner = modules.ownerOf(packageOfResource(path))) {
    if (&owner->loader() == self_ && !isHiddenResource(*owner, path)) searched.push_back(owner);
  } else {
    searched = namedModulesOf(*self_);
    for (const std::string_view name : image->modules()) {
      Module* module = image->contains(name, path) ? findDeclaredModule(*self_, name) : nullptr;
      if (module != nullptr && module->contents() == nullptr) searched.push_back(module);
    }
  }
  return findInModules(mutator, searched, path);
}

std::vector<FoundResource> BuiltInLoader::searchOwnResources(Mutator& mutator, Loader& /*self*/, std::string_view path,
                                                             bool firstOnly) {
  std::vector<FoundResource> found = findModuleResources(mutator, path);
  const auto wantsMore = [&] { return !firstOnly || found.empty(); };
  const auto append = [&](const std::vector<FoundResource>& more) {
    found.insert(found.end(), more.begin(), more.end());
  };

  if (wantsMore() && classLibraryPath() != nullptr) {
    append(findResourcesOnPath(mutator, *classLibraryPath(), path, firstOnly));
  }
  if (wantsMore() && hasPath()) append(findResourcesOnPath(mutator, *path_, path, firstOnly));
  if (!wantsMore()) found.resize(1);
  return found;
}

std::string BuiltInLoader::describeMissInClassLibrary(Mutator& mutator, std::string_view name) const {
  const LoaderSettings& settings = loaders_.settings();
  if (const Jimage* image = loaders_.modules().image()) {
    const std::string_view unresolved = image->moduleOf(packageOf(name));
    if (unresolved.empty() || loaders_.modules().find(unresolved) != nullptr) return "not in the JDK image";
    return concat("its package is in the module ", unresolved, ", which ",
                  loaders_.modules().isDefault() ? "the JDK does not resolve by default" : "is not resolved");
  }
  if (classLibraryPath() == nullptr) return {};
  if (settings.jdk) return describeMissOnPath(mutator, *classLibraryPath());
  return "not in the built-in core" + (settings.coreReason.empty() ? "" : concat(" (", settings.coreReason, ')'));
}

std::string BuiltInLoader::describeMiss(Mutator& mutator, std::string_view name) {
  const Module* module = loaders_.modules().ownerOf(packageOf(name));
  if (module != nullptr && &module->loader() == self_) return describeMissInModule(mutator, *module);
  const std::string inLibrary = self_->kind() == LoaderKind::System ? describeMissOnModulePath(loaders_, name)
                                                                    : describeMissInClassLibrary(mutator, name);
  if (inLibrary.empty()) return describeMissOnPath(mutator, *path_);
  return hasPath() ? concat(inLibrary, ", ", describeMissOnPath(mutator, *path_)) : inLibrary;
}

}  // namespace classload::vm
