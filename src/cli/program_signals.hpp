#pragma once

#include <classload/runtime.hpp>

#include <atomic>
#include <csignal>
#include <functional>
#include <vector>

#include "os/system_thread.hpp"

namespace classload::cli {

/// While it lives, signals do what they do under `java`. SIGQUIT prints a thread dump. SIGHUP, SIGINT and SIGTERM run
/// the shutdown hooks and end the process, unless they were ignored when it started. Only one may exist at a time.
class ProgramSignals {
 public:
  /// `beforeExit` runs after the hooks.
  ProgramSignals(const Runtime& runtime, std::function<void()> beforeExit);
  ProgramSignals(const ProgramSignals&) = delete;
  ProgramSignals& operator=(const ProgramSignals&) = delete;
  ~ProgramSignals();

 private:
  void dispatch();
  void printDump() const;
  void shutDown(int signal) const;

  const Runtime& runtime_;
  std::function<void()> beforeExit_;
  std::vector<std::pair<int, struct sigaction>> replaced_;
  std::atomic<bool> isOver_{false};
  os::SystemThread dispatcher_;
  /// A thread of its own, so that a dump can still show a hook that hangs.
  os::SystemThread terminator_;
};

}  // namespace classload::cli
