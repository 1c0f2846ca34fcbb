#pragma once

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

}  // namespace classload::vm
