#pragma once

#include "support/command.hpp"
#include "support/paths.hpp"
#include "support/small_world.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {

/// A folder with the class Probe, which answers one question for each of its arguments.
struct ProbeFolder : TempFolder {
  ProbeFolder();

  /// Runs a line of bash here, in which $CL is the command.
  CommandResult shell(const std::string& line) const {
    return runCommand({{"bash", "-c", line},
                       path(),
                       {"CLASSPATH", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "CL=" + commandPath()}});
  }
};

}  // namespace classload::test
