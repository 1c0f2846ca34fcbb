#include "jdk/boot/module_layer.hpp"

#include <algorithm>

#include "jdk/boot/boot_natives.hpp"
#include "jdk/boot/start_up.hpp"
#include "jdk/layers/layer_objects.hpp"
#include "jdk/layers/module_reference.hpp"
#include "loader/layers/host_layer.hpp"
#include "loader/loaders.hpp"
#include "loader/system_modules.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/mirrors.hpp"

// This stands in for ModuleBootstrap.boot(), which would make new Module objects, repeat what the graph in C++ knows,
// and obey jdk.module.* properties that a guest may have set by now.
namespace classload::vm {
namespace {

/// jlink has usually resolved the default modules already, and left the result as code.
Ref bootConfiguration(Thread& thread) {
  constexpr std::string_view kFinders = "jdk/internal/module/SystemModuleFinders";
  SystemModules& modules = thread.world().get<Loaders>().modules();
  Ref linked = modules.isDefault() ? callStatic<Ref>(thread, kFinders, "systemModules", {}, nullptr) : nullptr;
  if (linked == nullptr) return newConfiguration(thread, modules.configuration(), {});
  return construct(thread, "java/lang/module/Configuration", "(Ljava/lang/module/ModuleFinder;Ljava/util/Map;)V",
                   callStatic<Ref>(thread, kFinders, "of", {}, linked),
                   callVirtual<Ref>(thread, linked, "moduleReads", {}));
}

/// The system loader's modules are found through the layer instead.
void registerServices(Thread& thread, const Module& module) {
  if (module.declaration()->provides.empty() || module.loader().kind() == LoaderKind::System) return;
  const LocalScope scope(thread);
  Ref loader = module.loader().isBootstrap()
                   ? callStatic<Ref>(thread, "jdk/internal/loader/ClassLoaders", "bootLoader", {})
                   : module.loader().object();
  Ref catalog = callStatic<Ref>(thread, "jdk/internal/module/ServicesCatalog", "getServicesCatalog", {}, loader);
  callVirtual(thread, catalog, "register", {}, module.object());
}

void buildBootLayer(Thread& thread) {
  const Loaders& loaders = thread.world().get<Loaders>();
  Ref layer = newLayer(thread, bootConfiguration(thread), loaders.modules().configuration(),
                       callStatic<Ref>(thread, "java/lang/ModuleLayer", "empty", {}));
  for (const Module* module : loaders.modules().all()) {
    if (module->object() != nullptr) registerServices(thread, *module);
  }
  callVirtual(thread, layer, "bindToLoader", {}, Jdk::of(thread).loaderObject(thread, loaders.system()));
  setStatic(initializedBootClass(thread, "java/lang/System"), "bootLayer", layer);
}

/// What HostLayer::javaSide points at.
struct HostLayerObject {
  Once building;
  Ref layer = nullptr;
};

// The layer is bound to its root loader alone. That is the parent of each module's loader, so ServiceLoader finds each
// provider once through any of them.
Ref buildHostLayer(Thread& thread, HostLayer& layer) {
  std::vector<Ref> ancestors;
  for (HostLayer* above = layer.parent(); above != nullptr; above = above->parent()) {
    thread.recurse([&] { ancestors.push_back(objectOfLayer(thread, *above)); });
  }
  ancestors.push_back(getStatic(thread, initializedBootClass(thread, "java/lang/System"), "bootLayer"));
  Ref configuration = newConfiguration(thread, layer.configuration(), ancestors);
  Ref made = newLayer(thread, configuration, layer.configuration(), ancestors.front());
  callVirtual(thread, made, "bindToLoader", {}, Jdk::of(thread).loaderObject(thread, layer.root()));
  return layer.root().space().retain(made);
}

bool hasProvider(const Configuration& configuration, const RuntimeClass& service) {
  return std::ranges::any_of(configuration.modules(), [&](const auto& entry) {
    return entry.second.declared().providesService(service.name.text());
  });
}

bool isProvidedInBootLayer(const Thread& thread, const RuntimeClass& service) {
  SystemModules& modules = thread.world().get<Loaders>().modules();
  return (moduleOf(service).isSystem() || !modules.isDefault()) && hasProvider(modules.configuration(), service);
}

/// Makes the layer that has a provider for this loader. Until there is a boot layer there is no other, so any other
/// service is in no module at all.
Ref providersInModules(Thread& thread, const NativeCall& call, Ref iterator, Ref loader) {
  const RuntimeClass& service = classOf(getField(thread, getField(thread, iterator, "this$0"), "service"));
  const ClassSpace* space = loader != nullptr ? loader->peer<ClassSpace>() : nullptr;
  HostLayer* layer = space != nullptr ? layerOf(space->loader()) : nullptr;
  if (layer != nullptr && hasProvider(layer->configuration(), service)) objectOfLayer(thread, *layer);
  if (StartUp::of(thread).moduleLayer.isDone() || isProvidedInBootLayer(thread, service)) {
    return call.finishInBytecode(thread).as<Ref>();
  }
  return callStatic<Ref>(thread, "java/util/Collections", "emptyIterator", {});
}

}  // namespace

bool startModuleLayer(Thread& thread) {
  return StartUp::of(thread).moduleLayer.run(thread, [&] { buildBootLayer(thread); });
}

Ref objectOfLayer(Thread& thread, HostLayer& layer) {
  startModuleLayer(thread);
  auto& side = layer.javaSide.getOrMake<HostLayerObject>(
      [&]() -> HostLayerObject& { return layer.root().space().arena().make<HostLayerObject>(); });
  side.building.run(thread, [&] { side.layer = buildHostLayer(thread, layer); });
  return side.layer;
}

void startLayerOf(Thread& thread, const Module& module) {
  if (module.isInBootLayer()) {
    startModuleLayer(thread);
  } else {
    objectOfLayer(thread, *layerOf(module.loader()));
  }
}

void addModuleLayerNatives(NativeTable& natives) {
  natives.add("java/util/ServiceLoader$ModuleServicesLookupIterator", {{"iteratorFor", patch<providersInModules>}});
  addModuleReaderNatives(natives);
}

}  // namespace classload::vm
