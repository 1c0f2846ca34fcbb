#include "loader/built_in_loader.hpp"

#include "classfile/modified_utf8.hpp"
#include "loader/definition.hpp"
#include "loader/loaders.hpp"
#include "loader/loading.hpp"
#include "loader/loading_lock.hpp"
#include "loader/path_loading.hpp"
#include "loader/system_modules.hpp"

namespace classload::vm {

void BuiltInLoader::attach(World& world, Loader& self, const ClassPath& path) {
  self_ = &self;
  path_ = std::make_unique<SearchPath>(path, searchOptionsFor(world, self));
  for (const Location& location : path.locations()) pathTexts_.push_back(location.text());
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
  all.insert(all.end(), pathTexts_.begin(), pathTexts_.end());
  return all;
}

RuntimeClass* BuiltInLoader::load(Mutator& mutator, Loader& self, std::string_view name, SearchTrail& trail) {
  const Module* module = self.isBootstrap() ? nullptr : loaders_.modules().ownerOf(packageOf(name));
  if (module != nullptr && &module->loader() != &self) {
    // The platform loader sees the modules of the system loader too.
    Loader& next = module->loader().kind() > self.kind() ? module->loader() : *self.parent();
    return askLoader(mutator, &self, next, name, trail);
  }
  if (module == nullptr && self.parent() != nullptr) {
    if (RuntimeClass* inherited = askLoader(mutator, &self, *self.parent(), name, trail)) return inherited;
  }
  RuntimeClass* found = findOwnClass(mutator, name);
  if (found == nullptr) trail.searched.push_back(&self);
  return found;
}

RuntimeClass* BuiltInLoader::findOwnClass(Mutator& mutator, std::string_view name) const {
  const Module* module = loaders_.modules().ownerOf(packageOf(name));
  const bool isOwnModule = module != nullptr && &module->loader() == self_;
  if (!isOwnModule && !hasPath() && classLibraryPath() == nullptr) return nullptr;

  const LoadingLock lock(mutator, *self_, name);
  if (RuntimeClass* known = self_->findLoaded(name)) return known;
  return isOwnModule ? findInModule(mutator, *module, name) : findOnPaths(mutator, name);
}

RuntimeClass* BuiltInLoader::findInModule(Mutator& mutator, const Module& module, std::string_view name) const {
  std::optional<Bytes> bytes = loaders_.modules().image()->read(module.name(), concat(name, ".class"));
  return bytes ? &defineFoundClass(mutator, *self_, name, {std::move(*bytes)}, module.origin()) : nullptr;
}

RuntimeClass* BuiltInLoader::findOnPaths(Mutator& mutator, std::string_view name) const {
  if (const SearchPath* library = classLibraryPath()) {
    if (RuntimeClass* found = defineFromClassLibrary(mutator, *self_, *library, name)) return found;
  }
  return hasPath() ? defineFromPath(mutator, *self_, *path_, name) : nullptr;
}

/// A module hides the files in its packages, but for class files, unless it opens the package to all.
std::vector<FoundResource> BuiltInLoader::findModuleResources(std::string_view path) const {
  SystemModules& modules = loaders_.modules();
  const Jimage* image = modules.image();
  if (image == nullptr) return {};
  const Module* owner = modules.ownerOf(packageOf(path));
  if (owner != nullptr && !path.ends_with(".class") && !owner->opens(packageOf(path), Audience::everyone())) return {};

  std::vector<FoundResource> found;
  for (const std::string_view name :
       owner != nullptr ? std::vector<std::string_view>{owner->name()} : image->modules()) {
    const Module* module = image->contains(name, path) ? modules.find(name) : nullptr;
    if (module == nullptr || &module->loader() != self_) continue;
    const ClassOrigin& origin = module->origin();
    found.push_back({image->read(name, path).value_or(Bytes()), origin.location, concat(origin.url, '/', path)});
  }
  return found;
}

std::vector<FoundResource> BuiltInLoader::findResources(Mutator& mutator, Loader& self, std::string_view path,
                                                        bool firstOnly, bool ownOnly) {
  std::vector<FoundResource> found;
  const auto wantsMore = [&] { return !firstOnly || found.empty(); };
  const auto append = [&](const std::vector<FoundResource>& more) {
    found.insert(found.end(), more.begin(), more.end());
  };

  if (Loader* parent = self.parent(); parent != nullptr && !ownOnly) {
    found = delegateOf(*parent).findResources(mutator, *parent, path, firstOnly, false);
  }
  if (wantsMore()) append(findModuleResources(path));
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
    return concat("its package is in the module ", unresolved, ", which the JDK does not resolve by default");
  }
  if (classLibraryPath() == nullptr) return {};
  if (settings.jdk) return describeMissOnPath(mutator, *classLibraryPath());
  return "not in the built-in core" + (settings.coreReason.empty() ? "" : concat(" (", settings.coreReason, ')'));
}

std::string BuiltInLoader::describeMiss(Mutator& mutator, std::string_view name) {
  const Module* module = loaders_.modules().ownerOf(packageOf(name));
  if (module != nullptr && &module->loader() == self_) {
    return concat("not in the JDK image, whose module ", module->name(), " owns the package");
  }
  const std::string inLibrary = self_->kind() == LoaderKind::System ? "" : describeMissInClassLibrary(mutator, name);
  if (inLibrary.empty()) return describeMissOnPath(mutator, *path_);
  return hasPath() ? concat(inLibrary, ", ", describeMissOnPath(mutator, *path_)) : inLibrary;
}

}  // namespace classload::vm
