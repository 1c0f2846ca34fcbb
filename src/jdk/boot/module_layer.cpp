#include "jdk/boot/module_layer.hpp"

#include <algorithm>

#include "jdk/boot/boot_natives.hpp"
#include "jdk/boot/module_objects.hpp"
#include "jdk/boot/start_up.hpp"
#include "jdk/java_values.hpp"
#include "loader/loaders.hpp"
#include "loader/system_modules.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/strings.hpp"

// This stands in for ModuleBootstrap.boot(), which would make new Module objects, repeat what the graph in C++ knows,
// and obey jdk.module.* properties that a guest may have set by now.
namespace classload::vm {
namespace {

constexpr std::string_view kFinders = "jdk/internal/module/SystemModuleFinders";
constexpr std::string_view kLayer = "java/lang/ModuleLayer";

Ref callGetter(Thread& thread, Ref object, std::string_view name) { return callVirtual<Ref>(thread, object, name, {}); }

Ref resolveFromImage(Thread& thread) {
  std::vector<std::string> names;
  for (const Module* module : thread.world().get<Loaders>().modules().all()) names.push_back(module->name());
  Ref roots = callStatic<Ref>(thread, "java/util/Arrays", "asList", {}, newStringArray(thread, names));
  return callStatic<Ref>(thread, "jdk/internal/module/Modules", "newBootLayerConfiguration", {},
                         callStatic<Ref>(thread, kFinders, "ofSystem", {}), roots, nullptr);
}

/// jlink has usually resolved the default modules already, and left the result as code.
Ref bootConfiguration(Thread& thread) {
  if (!thread.world().get<Loaders>().settings().addModules.empty()) return resolveFromImage(thread);
  Ref linked = callStatic<Ref>(thread, kFinders, "systemModules", {}, nullptr);
  if (linked == nullptr) return resolveFromImage(thread);
  return construct(thread, "java/lang/module/Configuration", "(Ljava/lang/module/ModuleFinder;Ljava/util/Map;)V",
                   callStatic<Ref>(thread, kFinders, "of", {}, linked), callGetter(thread, linked, "moduleReads"));
}

/// The system loader's modules are found through the layer instead.
void registerServices(Thread& thread, const Module& module) {
  if (module.declaration()->info.provides().empty() || module.loader().kind() == LoaderKind::System) return;
  Ref loader = module.loader().isBootstrap()
                   ? callStatic<Ref>(thread, "jdk/internal/loader/ClassLoaders", "bootLoader", {})
                   : module.loader().object();
  Ref catalog = callStatic<Ref>(thread, "jdk/internal/module/ServicesCatalog", "getServicesCatalog", {}, loader);
  callVirtual(thread, catalog, "register", {}, module.object());
}

void addToLayer(Thread& thread, Ref layer, Ref resolvedModule) {
  const LocalScope scope(thread);
  Ref descriptor = callGetter(thread, callGetter(thread, resolvedModule, "reference"), "descriptor");
  Ref name = callGetter(thread, descriptor, "name");
  Module* module = thread.world().get<Loaders>().modules().find(toUtf8(name));
  if (module == nullptr) return;
  Ref shell = objectOfModule(thread, *module);
  setField(shell, "descriptor", descriptor);
  setField(shell, "layer", layer);
  callVirtual<Ref>(thread, getField(thread, layer, "nameToModule"), "put", {}, name, shell);
  registerServices(thread, *module);
}

void buildLayer(Thread& thread) {
  Ref configuration = bootConfiguration(thread);
  Ref parents = callStatic<Ref>(thread, "java/util/List", "of", "(Ljava/lang/Object;)Ljava/util/List;",
                                callStatic<Ref>(thread, kLayer, "empty", {}));
  Ref layer = thread.newObject(initializedBootClass(thread, kLayer));
  setField(layer, "cf", configuration);
  setField(layer, "parents", parents);
  setField(layer, "nameToModule", construct(thread, "java/util/HashMap", "()V"));

  Ref modules = callGetter(thread, configuration, "modules");
  for (Ref each : callVirtual<Ref>(thread, modules, "toArray", "()[Ljava/lang/Object;")->elements<Ref>()) {
    addToLayer(thread, layer, each);
  }
  callVirtual(thread, layer, "bindToLoader", {},
              Jdk::of(thread).loaderObject(thread, thread.world().get<Loaders>().system()));
  setStatic(initializedBootClass(thread, "java/lang/System"), "bootLayer", layer);
}

bool isProvidedByJdk(const Thread& thread, const RuntimeClass& service) {
  if (!moduleOf(service).isSystem()) return false;
  const std::vector<Module*> modules = thread.world().get<Loaders>().modules().all();
  return std::any_of(modules.begin(), modules.end(), [&](const Module* module) {
    const std::vector<ModuleProvides> provided = module->declaration()->info.provides();
    return std::any_of(provided.begin(), provided.end(), [&](const auto& it) { return service.name == it.service; });
  });
}

/// Until there is a boot layer there is no other, so a service that the JDK does not provide is in no module at all.
Ref providersInModules(Thread& thread, const NativeCall& call, Ref iterator) {
  Ref service = getField(thread, getField(thread, iterator, "this$0"), "service");
  if (StartUp::of(thread).moduleLayer.isDone() || isProvidedByJdk(thread, classOf(service))) {
    return call.finishInBytecode(thread).as<Ref>();
  }
  return callStatic<Ref>(thread, "java/util/Collections", "emptyIterator", {});
}

}  // namespace

bool startModuleLayer(Thread& thread) {
  return StartUp::of(thread).moduleLayer.run(thread, [&] { buildLayer(thread); });
}

void addModuleLayerNatives(NativeTable& natives) {
  natives.add("java/util/ServiceLoader$ModuleServicesLookupIterator", {{"iteratorFor", patch<providersInModules>}});
}

}  // namespace classload::vm
