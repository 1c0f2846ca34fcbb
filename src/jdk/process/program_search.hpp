#pragma once

#include "os/spawn.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

/// Starts the program that `request.file` names, if the running code may. A name with no slash is looked for on the
/// PATH, as execvp() does. Throws IOException.
os::Process startPermittedProgram(Thread& thread, os::SpawnRequest request);

/// Throws the IOException that the JDK in use has for a program that cannot be started.
[[noreturn]] void throwLaunchFailure(const Thread& thread, os::Result failure);

}  // namespace classload::vm
