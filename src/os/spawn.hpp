#pragma once

#include <array>
#include <string>
#include <vector>

#include "os/process.hpp"

namespace classload::os {

struct SpawnRequest {
  /// The file to execute. No search is made for it.
  std::string file{};
  /// The first is the name by which the program knows itself.
  std::vector<std::string> arguments{};
  /// Each as "NAME=value".
  std::vector<std::string> environment{};
  /// Its working folder; empty for ours.
  std::string folder{};
  /// The descriptors that become its standard input, output and error.
  std::array<int, 3> streams{};
};

/// Starts a program that has no other descriptors, no blocked signal and no ignored one. It fails as execve() does.
/// The caller has to reap the child.
Answer<Process> spawn(const SpawnRequest& request);

/// Sets whether reads and writes wait, for all descriptors of that open file.
Result setWaits(int descriptor, bool waits);

}  // namespace classload::os
