#include "os/identity.hpp"

#include <sys/sysinfo.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <array>
#include <csignal>

namespace classload::os {

std::int64_t currentProcessId() { return ::getpid(); }

std::vector<std::pair<std::string, std::string>> environmentVariables() {
  std::vector<std::pair<std::string, std::string>> variables;
  for (char** at = environ; at != nullptr && *at != nullptr; ++at) {
    const std::string_view entry = *at;
    const std::size_t equals = entry.find('=');
    if (equals != std::string_view::npos) variables.emplace_back(entry.substr(0, equals), entry.substr(equals + 1));
  }
  return variables;
}

std::optional<int> signalNamed(std::string_view name) {
  constexpr std::pair<std::string_view, int> kSignals[] = {
      {"ABRT", SIGABRT}, {"ALRM", SIGALRM}, {"CHLD", SIGCHLD}, {"CONT", SIGCONT},  {"HUP", SIGHUP},
      {"INT", SIGINT},   {"KILL", SIGKILL}, {"PIPE", SIGPIPE}, {"QUIT", SIGQUIT},  {"TERM", SIGTERM},
      {"TSTP", SIGTSTP}, {"USR1", SIGUSR1}, {"USR2", SIGUSR2}, {"WINCH", SIGWINCH}};
  for (const auto& [known, number] : kSignals) {
    if (known == name) return number;
  }
  return std::nullopt;
}

SystemName systemName() {
  utsname system{};
  ::uname(&system);
  return {system.sysname, system.release, system.machine};
}

std::optional<std::string> hostName() {
  std::array<char, 256> name{};
  if (::gethostname(name.data(), name.size() - 1) != 0) return std::nullopt;
  return name.data();
}

std::optional<std::uint64_t> freeMachineMemory() {
  struct sysinfo machine {};
  if (::sysinfo(&machine) != 0) return std::nullopt;
  return machine.freeram * machine.mem_unit;
}

}  // namespace classload::os
