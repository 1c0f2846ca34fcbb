#pragma once

#include <string>
#include <vector>

#include "jdk/plugins/clean_up.hpp"

// The orderly end of the plug-in that a CleanUp acts for. The caller keeps its loader.
namespace classload::vm {

/// Refuses the host's new calls, and waits until the running ones have finished (true) or the deadline passes.
bool awaitCalls(const CleanUp& cleanUp, Deadline deadline);

/// All of Plugin::stop() but the unloading. Returns a sentence for each thing that the plug-in has left behind. For a
/// plug-in that has ended before, it waits again for what still runs, and removes what has been left since.
std::vector<std::string> endPlugin(const CleanUp& cleanUp, const Grace& grace, bool hasJdk);

}  // namespace classload::vm
