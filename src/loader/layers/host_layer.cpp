#include "loader/layers/host_layer.hpp"

#include "classfile/modified_utf8.hpp"
#include "loader/loaders.hpp"
#include "loader/path_loading.hpp"
#include "loader/system_modules.hpp"

namespace classload::vm {

HostLayer::HostLayer(World& world, const Loader& parentLoader, const Request& request) {
  const Loaders& loaders = world.get<Loaders>();
  if (loaders.modules().image() == nullptr) throw Error("a layer of modules needs JDK 9 or later");
  for (const Loader* above = &parentLoader; above != nullptr && parent_ == nullptr; above = above->parent()) {
    parent_ = layerOf(*above);
  }
  SearchPath::Options options = searchOptionsFor(world, loaders.system());
  options.onSkipped = nullptr;
  found_ = findModules(request.path, options, MissingLocations::Refused);

  ResolutionRequest resolution{
      .roots = request.roots,
      .parent = parent_ != nullptr ? &parent_->configuration() : &loaders.modules().configuration(),
      .release = options.release,
      .searched = concat(request.path.text(), " or the layers above")};
  for (const std::string& name : request.parentModules) {
    if (resolution.parent->find(name) != nullptr) continue;
    throw ModuleError({.javaType = std::string(kFindException),
                       .message = concat("Module ", name, " not found"),
                       .chain = {name},
                       .account = concat("  ", name, " is one of the parentModules, but is in no layer above")});
  }
  for (const FoundModule& module : found_) {
    const std::string& name = module.declared.name;
    if (std::ranges::count(request.parentModules, name) != 0) continue;
    resolution.observable.emplace(name, &module);
    if (request.roots.empty()) resolution.roots.push_back(name);
  }
  if (resolution.roots.empty()) {
    throw ModuleError({.javaType = std::string(kFindException),
                       .message = "No module in " + (request.path.empty() ? "an empty path" : request.path.text()),
                       .account = found_.empty() ? "  a module is a jar, or a folder with a module-info.class"
                                                 : "  all that it has are parentModules"});
  }
  configuration_.emplace(resolution);
  if (request.hasOneLoader) refuseSharedPackages();
}

void HostLayer::refuseSharedPackages() const {
  std::map<std::string_view, std::string_view> owners;
  for (const auto& [name, module] : configuration_->modules()) {
    for (const std::string& package : module.declared().packages) {
      const std::string_view owner = owners.emplace(package, name).first->second;
      if (owner == name) continue;
      refuseModule(module, kLayerInstantiationException,
                   concat("Package ", binaryName(package), " in both module ", owner, " and module ", name,
                          ", which takes a loader for each module"));
    }
  }
}

}  // namespace classload::vm
