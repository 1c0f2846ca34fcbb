#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "os/descriptor.hpp"
#include "os/result.hpp"

// Other processes: signalling and reaping them, and what /proc says of them.
namespace classload::os {

struct ProcessStatus {
  std::int64_t id = 0;
  std::int64_t parent = 0;
  /// Since 1970. Together with the id, it tells a process from any later one.
  std::chrono::milliseconds startTime{};
  std::chrono::nanoseconds cpuTime{};
};

/// Nullopt if there is no such process.
std::optional<ProcessStatus> statusOfProcess(std::int64_t id);
std::vector<ProcessStatus> listProcesses();

/// What the system does not tell is empty.
struct ProcessCommand {
  std::string executable{};
  std::vector<std::string> arguments{};
  std::optional<std::uint32_t> user{};
};

ProcessCommand commandOfProcess(std::int64_t id);

enum class Termination : std::uint8_t {
  Ask,    // SIGTERM
  Force,  // SIGKILL
};

/// A pidfd. Unlike an id, it never comes to stand for another process.
class Process {
 public:
  Process() = default;
  Process(std::int64_t id, Descriptor pidfd) : id_(id), pidfd_(std::move(pidfd)) {}
  /// Nullopt if that process has gone.
  static std::optional<Process> open(const ProcessStatus& status);

  std::int64_t id() const { return id_; }
  /// It becomes readable when the process ends.
  int descriptor() const { return pidfd_.get(); }
  bool hasEnded() const;

  /// Whether the signal was sent.
  bool terminate(Termination how) const;
  /// Waits for a child's end, and gives its status as a shell does: 128 + n after signal n. Nullopt if someone else has
  /// reaped it, and the kernel has not kept the status, as it does from Linux 6.15 on.
  std::optional<int> reap() const;

 private:
  std::int64_t id_ = 0;
  Descriptor pidfd_;
};

}  // namespace classload::os
