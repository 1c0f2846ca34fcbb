// The loaders of a host's layer. They delegate by package, as those of ModuleLayer.defineModulesWithOneLoader do.

#include "base/text.hpp"
#include "loader/layers/host_layer.hpp"
#include "loader/layers/module_files.hpp"

namespace classload::vm {
namespace {

class LayerLoader final : public DelegatingLoader {
 public:
  LayerLoader(std::shared_ptr<HostLayer> layer, const ResolvedModule* only) : layer_(std::move(layer)), only_(only) {}

  HostLayer& layer() const { return *layer_; }

  Route routeForClass(Mutator& /*mutator*/, Loader& self, std::string_view name) const override {
    if (const Module* module = moduleWith(packageOf(name))) return {&module->loader()};
    // The loader itself comes last only to have its say in the error.
    return {parentOfLayer(self), &self};
  }

  std::string describeMiss(Mutator& mutator, std::string_view name) override {
    if (const Module* module = moduleWith(packageOf(name))) return describeMissInModule(mutator, *module);
    for (const ResolvedModule* holder : layer_->configuration().holdersOf(packageOf(name))) {
      if (only_ == nullptr || holder->home != only_->home) continue;
      return concat("its package is in the module ", holder->name(), ", which ",
                    only_->canRead(*holder) ? concat("does not export it to ", only_->name())
                                            : concat(only_->name(), " does not read"));
    }
    return "no module of its layer has the package";
  }

 private:
  Route routeForResource(Mutator& /*mutator*/, Loader& self, std::string_view /*path*/) const override {
    return {&self, parentOfLayer(self)};
  }

  RuntimeClass* searchOwnClass(Mutator& mutator, Loader& self, std::string_view name, SearchTrail& /*trail*/) override {
    const Module* module = moduleWith(packageOf(name));
    return module != nullptr && &module->loader() == &self ? defineFromModule(mutator, *module, name) : nullptr;
  }

  std::vector<FoundResource> searchOwnResources(Mutator& mutator, Loader& /*self*/, std::string_view path,
                                                bool firstOnly) override {
    if (!layer_->isComplete()) return {};
    const std::string package = packageOfResource(path);
    std::vector<Module*> modules;
    std::vector<Module*> owners;
    for (const auto& [name, module] : layer_->configuration().modules()) {
      if (!standsFor(module)) continue;
      (module.declared().packages.contains(package) ? owners : modules).push_back(module.defined);
    }
    if (!owners.empty()) {
      modules = std::move(owners);
      std::erase_if(modules, [&](const Module* owner) { return isHiddenResource(*owner, path); });
    }
    std::vector<FoundResource> found = findInModules(mutator, modules, path);
    if (firstOnly && found.size() > 1) found.resize(1);
    return found;
  }

  bool standsFor(const ResolvedModule& module) const {
    return only_ != nullptr ? &module == only_ : module.home == &layer_->configuration();
  }

  /// A module's loader passes over the root, which would show it the modules that it does not read.
  Loader* parentOfLayer(const Loader& self) const { return only_ != nullptr ? self.parent()->parent() : self.parent(); }

  /// The module that has the package, of those that this loader stands for or else of those that export it to one of
  /// them. Null if there is none.
  const Module* moduleWith(std::string_view package) const {
    if (!layer_->isComplete()) return nullptr;
    const std::vector<const ResolvedModule*> holders = layer_->configuration().holdersOf(package);
    const ResolvedModule* own = nullptr;
    for (const ResolvedModule* holder : holders) {
      if (standsFor(*holder) && (own == nullptr || holder->declared().exportsTo(package, {}))) own = holder;
    }
    if (own != nullptr) return own->defined;
    for (const ResolvedModule* holder : holders) {
      if (isExportedHere(*holder, package)) return holder->defined;
    }
    return nullptr;
  }

  bool isExportedHere(const ResolvedModule& holder, std::string_view package) const {
    const auto isExportedTo = [&](const ResolvedModule& reader) {
      return reader.defined->canRead(*holder.defined) && holder.defined->exports(package, *reader.defined);
    };
    if (only_ != nullptr) return isExportedTo(*only_);
    return std::ranges::any_of(layer_->configuration().modules(),
                               [&](const auto& it) { return isExportedTo(it.second); });
  }

  std::shared_ptr<HostLayer> layer_;
  const ResolvedModule* only_;
};

}  // namespace

std::unique_ptr<LoaderDelegate> makeLayerLoader(std::shared_ptr<HostLayer> layer, const ResolvedModule* only) {
  return std::make_unique<LayerLoader>(std::move(layer), only);
}

HostLayer* layerOf(const Loader& loader) {
  const auto* delegate = dynamic_cast<const LayerLoader*>(&delegateOf(loader));
  return delegate != nullptr && delegate->layer().isComplete() ? &delegate->layer() : nullptr;
}

}  // namespace classload::vm
