#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// What this process and its machine say about themselves.
namespace classload::os {

std::int64_t currentProcessId();
/// The environment, as names and values.
std::vector<std::pair<std::string, std::string>> environmentVariables();
/// For a name such as "TERM". Only the signals that programs commonly handle are known.
std::optional<int> signalNamed(std::string_view name);

struct SystemName {
  std::string kernel;
  std::string release;
  std::string processor;
};

SystemName systemName();
std::optional<std::string> hostName();
/// The machine's unused memory, whatever limits this process.
std::optional<std::uint64_t> freeMachineMemory();

}  // namespace classload::os
