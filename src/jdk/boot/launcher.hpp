#pragma once

#include <string>
#include <vector>

#include "runtime/thread.hpp"

namespace classload::vm {

class Module;

struct Program {
  /// As the user wrote it, in UTF-8: "a.b.Main" or "a/b/Main".
  std::string mainClass{};
  std::vector<std::string> arguments{};
  /// The module of the boot layer that must have the class, as with `java -m`; else null.
  const Module* module = nullptr;
};

/// Does what the `java` launcher does: finds the main method through `loader`, runs it, hands what it throws to the
/// uncaught exception handler, waits for the threads that are not daemons, and runs the shutdown hooks. System.exit and
/// Runtime.halt work from any thread, and cancel the others. The launcher's own messages go to JdkSettings::err.
///
/// Returns the exit status. Call it once for a Runtime whose library is a Jdk, inside a HostCall. It throws Error on a
/// JDK that cannot be run, and what limits and host code throw.
int runProgram(Thread& thread, Loader& loader, const Program& program);

/// The state of a runProgram() call.
struct ProgramRun;
/// The main class and its arguments, as sun.java.command has them.
std::string commandLineOf(const ProgramRun& run);
/// Whether a program has ended through System.exit or Runtime.halt. No hook runs after that.
bool hasProgramHalted(const Thread& thread);
/// Shutdown.halt0: ends the program, if there is one, and throws ExitRequested.
[[noreturn]] void haltProgram(Thread& thread, int status);

}  // namespace classload::vm
