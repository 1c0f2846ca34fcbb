#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "model/loader.hpp"
#include "model/plugin_state.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

/// Removes what the JDK holds of a plug-in that has ended, and returns a sentence for each thing. `root` is its topmost
/// loader, which the caller keeps. Call it inside a call from the host, on a Runtime that has a JDK. The plug-in's own
/// clean-up code gets a short time, and what that throws is ignored.
std::vector<std::string> removeLeftovers(Thread& thread, Loader& root, PluginState& plugin);

/// removeLeftovers() keeps every loader while it works, so it must not overlap the collection that is to unload another
/// plug-in. Any number of threads may be in the same phase, and those of the other one wait, for a few seconds at most.
/// Use it on a Runtime that has a JDK.
class StopPhase {
 public:
  enum Kind : std::int8_t { Removing = 1, Unloading = -1 };

  StopPhase(Thread& thread, Kind kind);
  StopPhase(const StopPhase&) = delete;
  StopPhase& operator=(const StopPhase&) = delete;
  ~StopPhase();

 private:
  Thread& thread_;
  std::atomic<int>& balance_;
  /// What it has added to the balance.
  int share_ = 0;
};

}  // namespace classload::vm
