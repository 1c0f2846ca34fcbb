#include "jdk/boot/module_layer.hpp"

#include <algorithm>

#include "jdk/boot/boot_natives.hpp"
#include "jdk/boot/module_objects.hpp"
#include "jdk/boot/start_up.hpp"
#include "jdk/java_values.hpp"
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
  return std::ranges::any_of(configuration.modules(),
                             [&](const auto& entry) { return entry.second.declared().providesService(service.name); });
}

bool isProvidedInBootLayer(const Thread& thread, const RuntimeClass& service) {
  SystemModules& modules = thread.world().get<Loaders>().modules();
  return (moduleOf(service).isSystem() || !modules.isDefault()) && hasProvider(modules.configuration(), service);
}

/// What the catalog of `loader` would list, in the same order. Null where only the layer can tell.
Ref providersWithoutLayer(Thread& thread, const RuntimeClass& service, Ref loaderObject) {
  const Loaders& loaders = thread.world().get<Loaders>();
  if (!loaders.modules().isDefault()) return nullptr;
  Ref providers = construct(thread, "java/util/ArrayList", "()V");
  for (const auto& [name, resolved] : loaders.modules().configuration().modules()) {
    Module& module = *resolved.defined;
    for (const ModuleProvides& provides : resolved.declared().provides) {
      if (provides.service != service.name) continue;
      if (Jdk::of(thread).loaderObject(thread, module.loader()) != loaderObject) continue;
      if (module.loader().kind() == LoaderKind::System) return nullptr;
      for (const std::string_view provider : provides.providers) {
        callVirtual<bool>(thread, providers, "add", "(Ljava/lang/Object;)Z",
                          construct(thread, "jdk/internal/module/ServicesCatalog$ServiceProvider", {},
                                    objectOfModule(thread, module), dottedString(thread, provider)));
      }
    }
  }
  return callVirtual<Ref>(thread, providers, "iterator", "()Ljava/util/Iterator;");
}

/// Makes the layer that has a provider for this loader, unless the provider is the JDK's: the boot layer takes as long
/// to build as a small library to start. Until there is a boot layer there is no other, so any other service is in no
/// module at all.
Ref providersInModules(Thread& thread, const NativeCall& call, Ref iterator, Ref loader) {
  const RuntimeClass& service = classOf(getField(thread, getField(thread, iterator, "this$0"), "service"));
  const ClassSpace* space = loader != nullptr ? loader->peer<ClassSpace>() : nullptr;
  HostLayer* layer = space != nullptr ? layerOf(space->loader()) : nullptr;
  if (layer != nullptr && hasProvider(layer->configuration(), service)) objectOfLayer(thread, *layer);
  if (!StartUp::of(thread).moduleLayer.isDone()) {
    if (!isProvidedInBootLayer(thread, service))
      return callStatic<Ref>(thread, "java/util/Collections", "emptyIterator", {});
    if (Ref providers = providersWithoutLayer(thread, service, loader)) return providers;
  }
  return call.finishInBytecode(thread).as<Ref>();
}

/// The JDK asks the module's descriptor, which only the layer has.
bool isInExplicitModule(Thread& thread, const NativeCall& call, Ref /*serviceLoader*/, Ref mirror) {
  const Module& module = moduleOf(classOf(mirror));
  return (module.isNamed() && module.isSystem()) || call.finishInBytecode(thread).as<bool>();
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
  natives.add("java/util/ServiceLoader", {{"inExplicitModule", patch<isInExplicitModule>}});
  addModuleReaderNatives(natives);
}

}  // namespace classload::vm
