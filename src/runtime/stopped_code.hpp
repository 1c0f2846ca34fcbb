#pragma once

#include "runtime/thread.hpp"

namespace classload::vm {

/// The classes that a stop is aimed at: a plug-in's, or those of a loader and all loaders below it. All other code on
/// the thread's stack is *shared*.
class StoppedCode {
 public:
  explicit StoppedCode(const PluginState& plugin) : plugin_(&plugin) {}
  /// The code that the host has called. On a thread that Java code started, the code that it is running.
  static StoppedCode of(const Thread& thread);

  /// Null outside any plug-in.
  const PluginState* plugin() const { return plugin_; }
  bool contains(const RuntimeClass& type) const;
  bool contains(const Frame& frame) const { return !frame.isBoundary() && contains(*frame.code->method->owner); }
  /// Null if the thread has no frame of it.
  const Frame* outermostFrame(const Thread& thread) const;

 private:
  explicit StoppedCode(const Loader& loader);

  const PluginState* plugin_ = nullptr;
  /// It is only compared, so it need not stay alive.
  const Loader* root_ = nullptr;
};

/// Whether guests wrote the class, or the JDK has made it for one of their lambdas.
bool isGuestClass(const RuntimeClass& type);

}  // namespace classload::vm
