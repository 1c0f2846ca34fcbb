#include "api/access.hpp"

#include "api/loader_state.hpp"
#include "api/runtime_parts.hpp"
#include "api/subclass_loader.hpp"
#include "loader/error_facts.hpp"

namespace classload {

std::strong_ordering detail::Handle::compare(const Handle& other) const noexcept {
  // A target's address may be reused after its Runtime is destroyed. The handle keeps its ThreadRegistry alive, so that
  // address tells Runtimes apart.
  const auto identity = [](const Handle& handle) {
    const vm::Anchor* anchor = handle.anchor_.get();
    return std::pair<const void*, const void*>(anchor != nullptr ? anchor->threadRegistry.get() : nullptr,
                                               anchor != nullptr ? handle.target_ : nullptr);
  };
  return identity(*this) <=> identity(other);
}

namespace vm {
namespace {

struct ObjectAnchor : Anchor {
  ObjectAnchor(Mutator& mutator, Ref object)
      : Anchor{RuntimeParts::of(mutator).threadRegistry()},
        root(mutator, object, "an Object handle held by the host") {}

  GlobalRoot root;
};

void requireSameRuntime(const Mutator& mutator, const std::shared_ptr<ThreadRegistry>& threadRegistry,
                        const char* what) {
  if (threadRegistry != RuntimeParts::of(mutator).threadRegistry())
    throw Error(concat(what, " of another Runtime cannot be used in this one"));
}

}  // namespace

void Access::refuseEmptyHandle() { throw Error("the handle is empty: it was never set, or has been moved from"); }

void throwWithHints(Thread& thread, const JavaException& error) {
  const std::string missing = missingClassOf(error);
  // A loader that is still searching, or Java code, may still recover from this miss.
  if (missing.empty() || thread.hasFrames() || LookupCall::lookingFor(thread, missing) != nullptr)
    throwToHost(thread, error);
  try {
    throwToHost(thread, error);
  } catch (const JavaException& described) {
    if (factsOf(described).nearMissesAt) throw;
    raiseWithNearMisses(described,
                        RuntimeParts::of(thread).nearMisses().find(thread, missing, NearMisses::Scope::OpenLocations));
  }
}

Class handleOf(Mutator& mutator, RuntimeClass& type) {
  return Access::makeHandle<Class>(RuntimeParts::of(mutator).hostReferences().of(*type.space).anchorFor(mutator),
                                   &type);
}

std::optional<Class> handleOf(Mutator& mutator, RuntimeClass* type) {
  if (type == nullptr) return std::nullopt;
  return handleOf(mutator, *type);
}

std::vector<Class> handlesOf(Mutator& mutator, std::span<RuntimeClass* const> types) {
  std::vector<Class> handles;
  handles.reserve(types.size());
  for (RuntimeClass* type : types) handles.push_back(handleOf(mutator, *type));
  return handles;
}

Object handleOf(Mutator& mutator, Ref object) {
  return Access::makeHandle<Object>(std::make_shared<ObjectAnchor>(mutator, object), object);
}

std::shared_ptr<ClassLoader> handleOf(Mutator& mutator, Loader& loader) {
  RuntimeParts& parts = RuntimeParts::of(mutator);
  if (auto known = parts.hostReferences().loaderOf(loader.space())) return known;
  auto state = std::make_unique<LoaderState>(parts.threadRegistry(), loader);
  return parts.hostReferences().adopt(loader.space(), Access::makeView(std::move(state), loader.isBootstrap()));
}

RuntimeClass& targetOf(Mutator& mutator, const Class& type) {
  requireSameRuntime(mutator, threadRegistryOf(type), "a Class");
  auto& target = *static_cast<RuntimeClass*>(Access::targetOf(type));
  mutator.keep(*target.space);
  return target;
}

Ref targetOf(Mutator& mutator, const Object& object) {
  requireSameRuntime(mutator, threadRegistryOf(object), "an Object");
  return mutator.keep(static_cast<Ref>(Access::targetOf(object)));
}

Loader& targetOf(Mutator& mutator, const ClassLoader& loader) {
  LoaderState& state = Access::stateOf(loader);
  requireSameRuntime(mutator, state.threadRegistry, "a loader");
  Loader* target = state.loader.load(std::memory_order_acquire);
  if (target == nullptr) target = &attach(mutator, loader);
  mutator.keep(target->space());
  return *target;
}

const std::shared_ptr<ThreadRegistry>& threadRegistryOf(const ClassLoader& loader) {
  return Access::stateOf(loader).threadRegistry;
}

Loader& contextLoaderFor(const Mutator& mutator, Loader& loader) {
  const bool isJdks = loader.isBootstrap() || loader.kind() == LoaderKind::Platform;
  return isJdks ? mutator.world().get<Loaders>().system() : loader;
}

}  // namespace vm
}  // namespace classload
