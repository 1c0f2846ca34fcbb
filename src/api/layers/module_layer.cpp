#include <classload/module_layer.hpp>

#include "api/access.hpp"
#include "api/loader_state.hpp"
#include "api/runtime_parts.hpp"
#include "jdk/boot/module_layer.hpp"
#include "loader/dependencies.hpp"
#include "loader/layers/host_layer.hpp"

namespace classload {
namespace {

using vm::HostLayer;
using vm::Loader;
using vm::ResolvedModule;
using vm::Thread;

/// The loader of one module, in a layer that has one for each.
class ModuleLoader final : public ClassLoader {
 public:
  ModuleLoader(const std::shared_ptr<ClassLoader>& layer, const ResolvedModule& module)
      : ClassLoader(vm::concat(layer->name(), ':', module.name()), layer), location_(module.found->location) {}

  std::vector<std::string> locations() const override { return {location_}; }

 private:
  std::string location_;
};

/// Has `loader`, which no other thread knows yet, join the Runtime with `modules` defined to it.
Loader& attachWithModules(Thread& thread, const std::shared_ptr<ClassLoader>& loader, Loader& parent,
                          std::unique_ptr<vm::LoaderDelegate> delegate, const std::vector<ResolvedModule*>& modules) {
  vm::RuntimeParts& parts = vm::RuntimeParts::of(thread);
  auto made = parts.loaders().create(thread, vm::LoaderKind::Host, loader->name(), parent, std::move(delegate));
  for (ResolvedModule* module : modules) vm::defineModule(*made, *module);
  // Other threads can reach the loader as soon as it is enlisted, and wait here until it has joined.
  vm::LoaderState& state = vm::Access::stateOf(*loader);
  const std::lock_guard guard(state.mutex);
  const vm::HostReferences* references = &parts.hostReferences().of(made->space());
  parts.hostReferences().adopt(made->space(), loader);
  try {
    state.loader = &parts.loaders().enlist(thread, std::move(made));
  } catch (...) {
    parts.hostReferences().withdraw(references);
    throw;
  }
  state.parent.reset();
  return *state.loader;
}

/// Gives ALL-UNNAMED to each grant that names no target. ModuleFlags would pass over a slip in such a grant in silence.
std::vector<std::string> withTargets(std::vector<std::string> grants) {
  for (std::string& grant : grants) {
    if (grant.find('=') == std::string::npos) grant += "=ALL-UNNAMED";
  }
  return grants;
}

void defineLayer(Thread& thread, const std::shared_ptr<ClassLoader>& face, Loader& parent,
                 const std::shared_ptr<HostLayer>& layer, const ModuleLayer::Options& options) {
  std::vector<ResolvedModule*> inRoot;
  std::vector<ResolvedModule*> apart;
  for (auto& [name, module] : layer->configuration().modules()) {
    (options.loaderPerModule ? apart : inRoot).push_back(&module);
  }
  Loader& root = attachWithModules(thread, face, parent, makeLayerLoader(layer, nullptr), inRoot);
  for (ResolvedModule* module : apart) {
    const auto own = std::make_shared<ModuleLoader>(face, *module);
    declareDependency(root, attachWithModules(thread, own, root, makeLayerLoader(layer, module), {module}));
  }
  const auto find = [&](std::string_view name) {
    const ResolvedModule* module = layer->configuration().find(name);
    return module != nullptr ? module->defined : nullptr;
  };
  vm::ModuleFlags{options.addReads, withTargets(options.addExports), withTargets(options.addOpens)}.apply(
      find, [](const std::string& problem) { throw Error(problem); });
  layer->complete(root);
}

HostLayer& layerBehind(const Loader& root) {
  HostLayer* layer = vm::layerOf(root);
  if (layer == nullptr) throw Error(vm::concat("the layer \"", root.name(), "\" is not complete"));
  return *layer;
}

}  // namespace

ModuleLayer::ModuleLayer(std::string name, std::shared_ptr<ClassLoader> parent)
    : ClassLoader(std::move(name), std::move(parent)) {}

std::shared_ptr<ModuleLayer> ModuleLayer::create(std::string name, const std::shared_ptr<ClassLoader>& parent,
                                                 const ClassPath& path) {
  return create(std::move(name), parent, path, Options());
}

std::shared_ptr<ModuleLayer> ModuleLayer::create(std::string name, const std::shared_ptr<ClassLoader>& parent,
                                                 const ClassPath& path, const Options& options) {
  std::shared_ptr<ModuleLayer> face(new ModuleLayer(std::move(name), parent));
  // It holds the host's sources, so after a failure it must be destroyed outside the Runtime.
  std::shared_ptr<HostLayer> layer;
  vm::enterWith(*parent, [&](Thread& thread, Loader& above) {
    const HostLayer::Request request{path, options.roots, options.parentModules, !options.loaderPerModule};
    layer = vm::outside(thread, [&] { return std::make_shared<HostLayer>(thread.world(), above, request); });
    for (const auto& [moduleName, module] : layer->configuration().modules()) {
      face->modules_.emplace_back(moduleName);
      face->locations_.push_back(module.found->location);
    }
    defineLayer(thread, face, above, layer, options);
  });
  return face;
}

std::shared_ptr<ClassLoader> ModuleLayer::findLoader(std::string_view module) const {
  return vm::enterWith(*this, [&](Thread& thread, const Loader& root) {
    const ResolvedModule* found = layerBehind(root).configuration().find(module);
    if (found == nullptr)
      throw Error(vm::concat("no module ", module, " is in the layer \"", name(), "\" or above it"));
    return vm::handleOf(thread, found->defined->loader());
  });
}

Object ModuleLayer::javaLayer() const {
  return vm::enterWith(*this, [&](Thread& thread, const Loader& root) {
    thread.prepare();
    return vm::handleOf(thread, vm::objectOfLayer(thread, layerBehind(root)));
  });
}

}  // namespace classload
