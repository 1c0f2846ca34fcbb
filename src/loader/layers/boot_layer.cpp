// How the module flags shape the boot layer (JEP 261). The rest of SystemModules is in loader/system_modules.cpp.

#include <algorithm>

#include "classfile/modified_utf8.hpp"
#include "loader/loaders.hpp"
#include "loader/path_loading.hpp"
#include "loader/system_modules.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kAllDefault = "ALL-DEFAULT";
constexpr std::string_view kAllSystem = "ALL-SYSTEM";
constexpr std::string_view kAllModulePath = "ALL-MODULE-PATH";

/// Leaves observable only `limits`, what they require, and the roots.
void limitObservable(ResolutionRequest& request, const std::vector<std::string>& limits) {
  ResolutionRequest ofLimits = request;
  ofLimits.roots = limits;
  ofLimits.bindsServices = false;
  const Configuration kept(ofLimits);
  std::erase_if(request.observable, [&](const auto& entry) {
    return kept.find(entry.first) == nullptr && std::ranges::count(request.roots, entry.first) == 0;
  });
  request.searched += ", as far as --limit-modules leaves them";
}

}  // namespace

void SystemModules::configure(World& world) {
  const BootLayerSettings& settings = loaders_.settings().modules;
  const bool needsModules = !settings.modulePath.empty() || !settings.mainModule.empty() || !settings.patches.empty() ||
                            !settings.limitModules.empty();
  if (needsModules && !image_) throw Error("the module path and its options need JDK 9 or later");
  const auto addsNothing = [&](const std::string& name) { return isInImage(name) && isDefaultRoot(name); };
  if (needsModules || (image_ && !std::ranges::all_of(settings.addModules, addsNothing))) {
    isDefault_ = false;
    findOwnModules(world);
    configuration_.emplace(requestForBootLayer());
    defineBootLayer();
  }
  settings.flags.apply([&](std::string_view name) { return find(name); }, [&](const std::string& text) { warn(text); });
}

void SystemModules::findOwnModules(World& world) {
  const BootLayerSettings& settings = loaders_.settings().modules;
  const SearchPath::Options options = searchOptionsFor(world, loaders_.system());
  onModulePath_ = findModules(settings.modulePath, options, MissingLocations::Skipped);
  for (const auto& [name, patches] : settings.patches) {
    const auto onPath = std::ranges::find(onModulePath_, name, [](const auto& it) { return it.declared.name; });
    if (isInImage(name)) {
      patchModule(fromImage(name), patches, options);
    } else if (onPath != onModulePath_.end()) {
      patchModule(*onPath, patches, options);
    }
  }
}

ResolutionRequest SystemModules::requestForBootLayer() {
  const BootLayerSettings& settings = loaders_.settings().modules;
  ResolutionRequest request{.release = loaders_.settings().jdk->feature, .searched = "the JDK"};
  for (const std::string_view name : image_->modules()) request.observable.emplace(name, &fromImage(name));
  for (const FoundModule& module : onModulePath_) request.observable.emplace(module.declared.name, &module);
  if (!settings.modulePath.empty()) request.searched += " or the module path " + settings.modulePath.text();

  std::vector<std::string> keywords;
  if (settings.mainModule.empty()) {
    keywords.emplace_back(kAllDefault);
  } else {
    request.roots.push_back(settings.mainModule);
  }
  for (const std::string& name : settings.addModules) {
    (name == kAllDefault || name == kAllSystem || name == kAllModulePath ? keywords : request.roots).push_back(name);
  }
  if (!settings.limitModules.empty()) limitObservable(request, settings.limitModules);
  addKeywordRoots(request, keywords);
  return request;
}

void SystemModules::addKeywordRoots(ResolutionRequest& request, const std::vector<std::string>& keywords) {
  const auto has = [&](std::string_view keyword) { return std::ranges::count(keywords, keyword) != 0; };
  for (const auto& [name, module] : request.observable) {
    const bool isRoot =
        module->isInImage() ? has(kAllSystem) || (has(kAllDefault) && isDefaultRoot(name)) : has(kAllModulePath);
    if (isRoot) request.roots.emplace_back(name);
  }
}

void SystemModules::defineBootLayer() {
  std::string incubating;
  for (auto& [name, module] : configuration_->modules()) {
    if (module.declared().isIncubating) incubating += concat(incubating.empty() ? "" : ", ", name);
    if (!module.found->isInImage()) continue;
    find(name)->resolveAs(module);
    if (module.found->contents) patched_.push_back(module.defined);
  }
  for (auto& [name, module] : configuration_->modules()) claimPackages(module);
  for (const auto& [name, patches] : loaders_.settings().modules.patches) {
    if (find(name) == nullptr) warn(concat("Unknown module: ", name, " specified to --patch-module"));
  }
  if (!incubating.empty()) warn("Using incubator modules: " + incubating);
}

/// The three built-in loaders share one table of packages, so even a package that is not exported can be in just one.
void SystemModules::claimPackages(ResolvedModule& module) {
  for (const std::string& package : module.declared().packages) {
    const PackageOwner* known = owners_.find(package);
    const Module* owner = known != nullptr ? known->module : find(image_->moduleOf(package));
    if (owner == nullptr || owner == module.defined) continue;
    refuseModule(
        module, kLayerInstantiationException,
        concat("Package ", binaryName(package), " in both module ", owner->name(), " and module ", module.name()));
  }
  if (module.defined == nullptr) defineModule(loaders_.system(), module);
  for (const std::string& package : module.declared().packages) {
    owners_.insert(arena_.make<PackageOwner>(PackageOwner{package, module.defined}));
  }
}

std::vector<const FoundModule*> SystemModules::unresolved() const {
  return isDefault_ ? std::vector<const FoundModule*>() : configuration_->leftOut(onModulePath_);
}

std::string SystemModules::mainClass() {
  const BootLayerSettings& settings = loaders_.settings().modules;
  return settings.mainClass.empty() ? binaryName(find(settings.mainModule)->declaration()->mainClass)
                                    : settings.mainClass;
}

void SystemModules::warn(const std::string& warning) const {
  if (const auto& onWarning = loaders_.settings().modules.onWarning) onWarning(warning);
}

}  // namespace classload::vm
