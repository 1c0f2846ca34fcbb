#pragma once

#include <classload/plugin.hpp>

#include <chrono>
#include <memory>

namespace classload::vm {

/// The host's `out`, `err` and `onUncaught` of one Plugin. They are destroyed when the plug-in stops, and not when it
/// is unloaded: a handle that one of them has captured would otherwise keep it loaded.
class PluginCallbacks {
 public:
  /// Takes the functions out of `options`, and leaves ones that forward to them.
  explicit PluginCallbacks(Plugin::Options& options);

  /// No call begins from now on. Waits until the last one has returned and the functions are destroyed, or for `most`.
  void disconnect(std::chrono::nanoseconds most);

 private:
  struct Functions;

  std::shared_ptr<Functions> functions_;
};

}  // namespace classload::vm
