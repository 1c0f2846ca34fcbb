#pragma once

#include "runtime/thread.hpp"

namespace classload::vm {

/// How many threads are busy with a plug-in.
struct Activity {
  /// The host's calls that are in it.
  std::size_t calls = 0;
  /// Its own threads.
  std::size_t threads = 0;
  /// The other threads that are running its code, such as the common pool's.
  std::size_t tasks = 0;

  bool isOver() const { return calls == 0 && threads == 0 && tasks == 0; }
};

/// Whether `thread` belongs to `plugin`, is in a call to it, or has its code on the stack.
bool isBusyWith(const Thread& thread, const PluginState& plugin);
/// Stops the world to look at every thread but `asker`.
Activity activityOf(Thread& asker, const PluginState& plugin);

}  // namespace classload::vm
