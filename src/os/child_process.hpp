#pragma once

#include <string>
#include <vector>

namespace classload::os {

/// Runs `command` in `folder`, waits for it, and tells whether it succeeded. The first word is the program's path. All
/// that it prints goes to the file `log` in that folder. Throws std::system_error if it cannot be started.
bool runProgram(std::vector<std::string> command, const std::string& folder, const std::string& log);

}  // namespace classload::os
