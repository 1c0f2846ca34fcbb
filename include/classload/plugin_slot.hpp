#pragma once

#include <classload/class_loader.hpp>

#include <functional>
#include <mutex>

namespace classload {

/// Holds the current version of a plug-in, and swaps in another without losing a call. Any thread may use it.
class CLASSLOAD_API PluginSlot {
 public:
  /// Makes the plug-in from its class, which is loaded and linked. It may bind natives first, and try the plug-in out.
  using Factory = std::function<Object(const Class& type)>;

  /// An empty slot for instances of `className`, which `factory` makes, or else the constructor with no parameters.
  explicit PluginSlot(std::string className, Factory factory = {});

  /// Loads, links and initializes the class through `loader` and makes an instance, while the old version goes on
  /// serving; then swaps. Calls under way finish on the old version. If a step throws, the old version stays and
  /// the exception passes. Throws Error if `loader` is null.
  /// Returns the loader that defined the old version, if there was one: it expires when that has been unloaded.
  std::weak_ptr<ClassLoader> reload(const std::shared_ptr<ClassLoader>& loader);

  /// The current instance, which keeps its version alive. Throws Error if the slot is empty.
  Object current() const;
  /// Object::call() on the current instance.
  template <class Result = void, class... Arguments>
  Result call(std::string_view method, const Arguments&... arguments) const {
    return current().call<Result>(method, arguments...);
  }

 private:
  std::string className_;
  Factory factory_;
  mutable std::mutex mutex_;
  std::optional<Object> current_;
  std::weak_ptr<ClassLoader> loader_;
};

}  // namespace classload
