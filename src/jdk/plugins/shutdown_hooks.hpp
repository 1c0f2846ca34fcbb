#pragma once

#include <string>
#include <vector>

#include "jdk/plugins/clean_up.hpp"

// Runtime.addShutdownHook. A hook is a Thread, and so belongs to the plug-in for which it was constructed.
namespace classload::vm {

/// Runs the hooks of the plug-in that `cleanUp` acts for, or all hooks if it acts for the Runtime, and waits for them
/// until `deadline`. After that time it only removes them. Returns a sentence for each one that it could not run.
std::vector<std::string> runShutdownHooks(const CleanUp& cleanUp, Deadline deadline);

/// False unless Java code has added a hook or marked a file, either of which loads java.lang.Shutdown.
bool mayHaveShutdownWork(const World& world);

/// For the end of a Runtime that has a JDK: runs all hooks and deletes the files marked with deleteOnExit. It does not
/// enter the Runtime if there are none.
void shutDownJdk(World& world, std::chrono::nanoseconds grace);

}  // namespace classload::vm
