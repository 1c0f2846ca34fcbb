#include "api/loader_state.hpp"

#include <classload/loaders.hpp>

#include <typeinfo>

#include "api/access.hpp"
#include "api/runtime_parts.hpp"
#include "api/subclass_loader.hpp"
#include "loader/dependencies.hpp"
#include "loader/path_loading.hpp"

namespace classload::vm {
namespace {

std::shared_ptr<ThreadRegistry> registryOfParent(const std::string& name, const std::shared_ptr<ClassLoader>& parent) {
  if (!parent) throw Error(concat("loader \"", name, "\" has a null parent; the root is Runtime::bootstrapLoader()"));
  return threadRegistryOf(*parent);
}

/// Null once `loader` has joined its Runtime.
std::shared_ptr<ClassLoader> pendingParentOf(const ClassLoader& loader) {
  LoaderState& state = Access::stateOf(loader);
  const std::lock_guard guard(state.mutex);
  return state.parent;
}

std::shared_ptr<ClassLoader> shareOf(const ClassLoader& loader) {
  const auto share = loader.weak_from_this().lock();
  if (!share) {
    throw Error(concat("loader \"", loader.name(),
                       "\" is not held by a std::shared_ptr: make it with std::make_shared, ",
                       "and do not use it in its constructor"));
  }
  return std::const_pointer_cast<ClassLoader>(share);
}

Loader& attachedOf(const ClassLoader& loader) {
  Loader* attached = Access::stateOf(loader).loader.load(std::memory_order_acquire);
  if (attached == nullptr) throw Error(concat("loader \"", loader.name(), "\" has been unloaded"));
  return *attached;
}

std::unique_ptr<StockLoader> makeDelegate(ClassLoader& loader, const DelegationRules& rules) {
  if (const auto& make = Access::stateOf(loader).makeDelegate) return make(rules);
  const bool isStock = typeid(loader) == typeid(UrlClassLoader) || typeid(loader) == typeid(FilterClassLoader);
  return isStock ? std::make_unique<StockLoader>(rules) : makeSubclassLoader(loader, rules);
}

// The Loader is enlisted last. A thread that saw it earlier would make a view of it, in place of the host's own object.
void attachBelow(Mutator& mutator, const std::shared_ptr<ClassLoader>& loader, Loader& parent) {
  RuntimeParts& parts = RuntimeParts::of(mutator);
  LoaderState& state = Access::stateOf(*loader);
  auto made = parts.loaders().create(mutator, LoaderKind::Host, state.name, parent, makeDelegate(*loader, state.rules));

  const std::lock_guard guard(state.mutex);
  if (!state.parent) return;
  std::unique_ptr<SearchPath> path;
  if (state.classPath) {
    path = std::make_unique<SearchPath>(*state.classPath, searchOptionsFor(parts.world(), *made));
    static_cast<StockLoader&>(delegateOf(*made)).setPath(*path);
  }
  for (const auto& dependency : state.earlyDependencies) declareDependency(*made, attachedOf(*dependency));
  // If memory runs out, `state` stays as it was, and the next use of the loader tries again.
  const HostReferences* references = &parts.hostReferences().of(made->space());
  parts.hostReferences().adopt(made->space(), loader);
  Loader* enlisted = nullptr;
  try {
    enlisted = &parts.loaders().enlist(mutator, std::move(made));
  } catch (...) {
    parts.hostReferences().withdraw(references);
    throw;
  }
  state.searchPath = std::move(path);
  state.classPath.reset();
  state.parent.reset();
  state.earlyDependencies.clear();
  state.loader.store(enlisted, std::memory_order_release);
}

}  // namespace

LoaderState::LoaderState(std::string loaderName, std::shared_ptr<ClassLoader> parentLoader)
    : name(std::move(loaderName)),
      threadRegistry(registryOfParent(name, parentLoader)),
      parent(std::move(parentLoader)) {}

LoaderState::LoaderState(std::shared_ptr<ThreadRegistry> runtimeThreads, Loader& viewed)
    : name(viewed.name()), threadRegistry(std::move(runtimeThreads)), loader(&viewed) {}

LoaderState::~LoaderState() = default;

Loader& attach(Mutator& mutator, const ClassLoader& loader) {
  if (Access::stateOf(loader).isUnloaded) return attachedOf(loader);
  std::vector<std::shared_ptr<ClassLoader>> lineage{shareOf(loader)};
  while (auto parent = pendingParentOf(*lineage.back())) lineage.push_back(std::move(parent));
  for (std::size_t index = lineage.size() - 1; index > 0; --index) {
    attachBelow(mutator, shareOf(*lineage[index - 1]), attachedOf(*lineage[index]));
  }
  return attachedOf(loader);
}

std::string describeHeldLoader(const ClassLoader& loader) {
  return concat("the host's std::shared_ptr to loader \"", loader.name(), '"');
}

}  // namespace classload::vm
