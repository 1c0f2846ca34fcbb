#include "jdk/layers/layer_objects.hpp"

#include "jdk/boot/module_objects.hpp"
#include "jdk/java_values.hpp"
#include "jdk/layers/module_reference.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kConfiguration = "java/lang/module/Configuration";

/// The ResolvedModule of that name in a Configuration itself, or null.
Ref memberOf(Thread& thread, Ref configuration, std::string_view name) {
  return callVirtual<Ref>(thread, getField(thread, configuration, "nameToModule"), "get", {},
                          internedString(thread, name));
}

Ref newImageFinder(Thread& thread) {
  constexpr std::string_view kFinders = "jdk/internal/module/SystemModuleFinders";
  Ref linked = callStatic<Ref>(thread, kFinders, "allSystemModules", {});
  return linked != nullptr ? callStatic<Ref>(thread, kFinders, "of", {}, linked)
                           : callStatic<Ref>(thread, kFinders, "ofSystem", {});
}

using MemberObjects = std::map<const ResolvedModule*, Ref>;

void addInherited(Thread& thread, const Configuration& resolved, std::span<const Ref> ancestors,
                  MemberObjects& members) {
  const Configuration* above = resolved.parent();
  for (Ref layer : ancestors) {
    Ref configuration = getField(thread, layer, "cf");
    for (const auto& [name, module] : above->modules()) members[&module] = memberOf(thread, configuration, name);
    above = above->parent();
  }
}

Ref newGraph(Thread& thread, const Configuration& resolved, const MemberObjects& members) {
  Ref graph = construct(thread, "java/util/HashMap", "()V");
  for (const auto& [name, module] : resolved.modules()) {
    const LocalScope scope(thread);
    std::vector<Ref> reads;
    for (const ResolvedModule* read : module.reads) {
      if (Ref member = members.at(read)) reads.push_back(member);
    }
    callVirtual<Ref>(thread, graph, "put", {}, members.at(&module), newSetOf(thread, reads));
  }
  return graph;
}

}  // namespace

Ref newListOf(Thread& thread, std::span<const Ref> objects) {
  return callStatic<Ref>(thread, "java/util/List", "of", "([Ljava/lang/Object;)Ljava/util/List;",
                         newArrayOf(thread, "java/lang/Object", objects));
}

Ref newSetOf(Thread& thread, std::span<const Ref> objects) {
  return callStatic<Ref>(thread, "java/util/Set", "of", "([Ljava/lang/Object;)Ljava/util/Set;",
                         newArrayOf(thread, "java/lang/Object", objects));
}

Ref newConfiguration(Thread& thread, const Configuration& resolved, std::span<const Ref> ancestors) {
  Ref configuration = construct(thread, kConfiguration, "()V");
  Ref parent = getField(
      thread, ancestors.empty() ? callStatic<Ref>(thread, "java/lang/ModuleLayer", "empty", {}) : ancestors[0], "cf");
  Ref imageFinder = ancestors.empty() ? newImageFinder(thread) : nullptr;
  Ref byName = construct(thread, "java/util/HashMap", "()V");
  MemberObjects members;
  std::vector<Ref> own;
  for (const auto& [name, module] : resolved.modules()) {
    Ref member = construct(thread, "java/lang/module/ResolvedModule", {}, configuration,
                           referenceOf(thread, module, imageFinder));
    callVirtual<Ref>(thread, byName, "put", {}, internedString(thread, name), member);
    own.push_back(members[&module] = member);
  }
  addInherited(thread, resolved, ancestors, members);
  setField(configuration, "parents", newListOf(thread, {&parent, 1}));
  setField(configuration, "nameToModule", byName);
  setField(configuration, "modules", newSetOf(thread, own));
  setField(configuration, "graph", newGraph(thread, resolved, members));
  return configuration;
}

Ref newLayer(Thread& thread, Ref configuration, const Configuration& resolved, Ref parentLayer) {
  Ref layer = thread.newObject(initializedBootClass(thread, "java/lang/ModuleLayer"));
  Ref byName = construct(thread, "java/util/HashMap", "()V");
  setField(layer, "cf", configuration);
  setField(layer, "parents", newListOf(thread, {&parentLayer, 1}));
  setField(layer, "nameToModule", byName);
  for (const auto& [name, module] : resolved.modules()) {
    const LocalScope scope(thread);
    Ref member = memberOf(thread, configuration, name);
    if (member == nullptr) continue;
    Ref shell = objectOfModule(thread, *module.defined);
    Ref reference = callVirtual<Ref>(thread, member, "reference", {});
    setField(shell, "descriptor", callVirtual<Ref>(thread, reference, "descriptor", {}));
    setField(shell, "layer", layer);
    callVirtual<Ref>(thread, byName, "put", {}, internedString(thread, name), shell);
  }
  return layer;
}

}  // namespace classload::vm
