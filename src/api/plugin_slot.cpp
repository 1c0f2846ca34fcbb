#include <classload/plugin_slot.hpp>

#include "api/access.hpp"

namespace classload {

/// A version that came as a Plugin. The Objects that current() gives out share it, so the last of them ends it.
struct PluginSlot::Version {
  explicit Version(Plugin given) : plugin(std::move(given)) {}
  Version(const Version&) = delete;
  Version& operator=(const Version&) = delete;
  ~Version() { plugin.retire(std::exchange(instance, std::nullopt)); }

  Plugin plugin;
  std::optional<Object> instance{};
};

PluginSlot::PluginSlot(std::string className, Factory factory)
    : className_(std::move(className)), factory_(std::move(factory)) {}

Object PluginSlot::create(ClassLoader& loader) const {
  const Class type = loader.loadClass(className_);
  type.link();
  Object instance = factory_ ? factory_(type) : type.newInstance();
  type.initialize();
  return instance;
}

std::weak_ptr<ClassLoader> PluginSlot::swapIn(Object instance) {
  std::weak_ptr<ClassLoader> definer = instance.getClass().loader();
  std::optional<Object> other = std::move(instance);  // the old version ends after the lock is released
  const std::lock_guard guard(mutex_);
  current_.swap(other);
  loader_.swap(definer);
  return definer;
}

std::weak_ptr<ClassLoader> PluginSlot::reload(const std::shared_ptr<ClassLoader>& loader) {
  if (!loader) throw Error("the slot for " + className_ + " was given a null loader");
  return swapIn(create(*loader));
}

std::weak_ptr<ClassLoader> PluginSlot::reload(Plugin plugin) {
  const auto version = std::make_shared<Version>(std::move(plugin));
  const Object& instance = version->instance.emplace(create(*version->plugin.loader()));
  const std::shared_ptr<const vm::Anchor> anchor(version, &vm::Access::anchorOf(instance));
  return swapIn(vm::Access::makeHandle<Object>(anchor, vm::Access::targetOf(instance)));
}

Object PluginSlot::current() const {
  const std::lock_guard guard(mutex_);
  if (!current_) throw Error("the slot for " + className_ + " is empty: no reload() has succeeded yet");
  return *current_;
}

}  // namespace classload
