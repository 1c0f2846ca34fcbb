#pragma once

#include <exception>
#include <memory>

#include "runtime/threads.hpp"

namespace classload::vm {

/// A grace period that begins when it is made, and that several steps share.
class Grace {
 public:
  /// A negative length counts as none.
  explicit Grace(std::chrono::nanoseconds length);

  /// When so many tenths of it have passed.
  Deadline afterTenths(int tenths) const { return start_ + length_ / 10 * tenths; }
  Deadline end() const { return start_ + length_; }

 private:
  Clock::time_point start_ = Clock::now();
  Clock::duration length_;
};

/// Runs the steps that end a plug-in or a Runtime. Each step is a call from the host of its own, so that a limit on
/// calls, a cancellation or a failure costs one step at most. All members throw RuntimeClosed.
class CleanUp {
 public:
  /// The steps act for `plugin`, or for the Runtime if that is null.
  CleanUp(std::shared_ptr<ThreadRegistry> threadRegistry, PluginState* plugin)
      : threadRegistry_(std::move(threadRegistry)), plugin_(plugin) {}

  PluginState* plugin() const { return plugin_; }
  CleanUp actingFor(PluginState* plugin) const { return {threadRegistry_, plugin}; }

  /// Runs a step that runs no Java code.
  void inspect(FunctionRef<void(Thread&)> step) const;
  /// Runs a step that runs Java code, even that of a plug-in which has ended. It is stopped at `deadline`, or after a
  /// moment if that has passed. Returns what it has thrown, or null.
  std::exception_ptr attempt(Deadline deadline, FunctionRef<void(Thread&)> step) const;
  /// Waits until `isDone` holds (true) or the deadline passes (false).
  bool await(Deadline deadline, FunctionRef<bool(Thread&)> isDone) const;

 private:
  std::shared_ptr<ThreadRegistry> threadRegistry_;
  PluginState* plugin_;
};

}  // namespace classload::vm
