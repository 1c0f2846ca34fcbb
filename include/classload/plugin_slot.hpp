#pragma once

#include <classload/class_loader.hpp>
#include <classload/plugin.hpp>

#include <functional>
#include <mutex>

namespace classload {

/// Holds the current version of a plug-in, and swaps in another without losing a call. Any thread may use it.
class CLASSLOAD_API PluginSlot {
 public:
  /// Creates the plug-in from its class, which is loaded and linked. A factory may also bind natives and test the
  /// plug-in.
  using Factory = std::function<Object(const Class& type)>;

  /// An empty slot for instances of `className`. `factory` creates them; without one, the no-argument constructor does.
  explicit PluginSlot(std::string className, Factory factory = {});

  /// Loads, links and initializes the class through `loader`, creates an instance, and then swaps it in. The old
  /// version serves calls until the swap, and running calls finish on it. If a step throws, the old version stays and
  /// the exception reaches the caller. Throws Error if `loader` is null.
  ///
  /// Returns the loader that defined the old version, if there was one. The pointer expires when that loader is
  /// unloaded.
  std::weak_ptr<ClassLoader> reload(const std::shared_ptr<ClassLoader>& loader);
  /// The same through the loader of `plugin`, which the slot takes over. If a step throws, `plugin` is stopped.
  ///
  /// This version ends when the slot has replaced it or has been destroyed, and every Object that current() gave for it
  /// is gone. The thread that lets go last then calls `close()` if the instance is AutoCloseable, and stops the
  /// plug-in. An exception from `close()` goes to the plug-in's `onUncaught`.
  std::weak_ptr<ClassLoader> reload(Plugin plugin);

  /// The current instance, which keeps its version alive. Throws Error if the slot is empty.
  Object current() const;
  /// Object::call() on the current instance.
  template <class Result = void, class... Arguments>
  Result call(std::string_view method, const Arguments&... arguments) const {
    return current().call<Result>(method, arguments...);
  }

 private:
  struct Version;

  Object create(ClassLoader& loader) const;
  std::weak_ptr<ClassLoader> swapIn(Object instance);

  std::string className_;
  Factory factory_;
  mutable std::mutex mutex_;
  std::optional<Object> current_;
  std::weak_ptr<ClassLoader> loader_;
};

}  // namespace classload
