#include <classload/plugin_slot.hpp>

namespace classload {

PluginSlot::PluginSlot(std::string className, Factory factory)
    : className_(std::move(className)), factory_(std::move(factory)) {}

std::weak_ptr<ClassLoader> PluginSlot::reload(const std::shared_ptr<ClassLoader>& loader) {
  if (!loader) throw Error("the slot for " + className_ + " was given a null loader");
  const Class type = loader->loadClass(className_);
  type.link();
  std::optional<Object> instance = factory_ ? factory_(type) : type.newInstance();
  type.initialize();
  std::weak_ptr<ClassLoader> definer = instance->getClass().loader();

  const std::lock_guard guard(mutex_);
  current_.swap(instance);
  loader_.swap(definer);
  return definer;
}

Object PluginSlot::current() const {
  const std::lock_guard guard(mutex_);
  if (!current_) throw Error("the slot for " + className_ + " is empty: no reload() has succeeded yet");
  return *current_;
}

}  // namespace classload
