#include "model/loader.hpp"

#include "model/object.hpp"

namespace classload::vm {

Loader::Loader(std::uint64_t id, LoaderKind kind, std::string name, Loader* parent)
    : id_(id), kind_(kind), name_(std::move(name)), parent_(parent), space_(*this, isBuiltIn()) {
  if (parent != nullptr) space_.dependOn(parent->space());
}

void Loader::joinPlugin(std::shared_ptr<PluginState> plugin) {
  plugin_.store(plugins_.emplace_back(std::move(plugin)).get(), std::memory_order_release);
}

bool Loader::isAtOrBelow(const Loader& other) const {
  const Loader* loader = this;
  while (loader != nullptr && loader != &other) loader = loader->parent_;
  return loader != nullptr;
}

Ref Loader::adoptObject(Ref candidate) {
  const std::lock_guard guard(objectMutex_);
  if (Ref adopted = object()) return adopted;
  candidate->setPeer(&space_);
  object_.store(space_.retain(candidate), std::memory_order_release);
  return candidate;
}

}  // namespace classload::vm
