#pragma once

#include <string>
#include <vector>

namespace classload::test {

struct Command {
  /// The program, looked up on PATH, and its arguments. No shell reads them.
  std::vector<std::string> arguments;
  /// The working directory; the test's own if empty.
  std::string folder{};
  /// Changes to the environment: "NAME=value" sets a variable, and "NAME" alone removes it.
  std::vector<std::string> environment{};
  std::string input{};
};

struct CommandResult {
  /// As a shell reports it: 128 + n after signal n, and 124 for a program that was stopped because it hung.
  int status;
  std::string out;
  std::string err;
};

/// Runs a program to its end.
CommandResult runCommand(const Command& command);

}  // namespace classload::test
