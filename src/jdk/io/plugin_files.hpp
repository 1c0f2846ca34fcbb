#pragma once

#include <string>
#include <vector>

#include "model/plugin_state.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

/// Works out which files and hosts a new plug-in may use, before the working folder or a link can change.
void grantFilesTo(Thread& thread, Loader& root);

/// Closes all that an ended plug-in has open, and drops its standard streams. Returns a sentence for each file that it
/// had left open. Calling it again does no harm.
std::vector<std::string> closeFilesOf(Thread& thread, PluginState& plugin);

}  // namespace classload::vm
