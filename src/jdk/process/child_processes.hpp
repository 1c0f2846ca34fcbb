#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "os/process.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

class OutputRelay;

/// A process that Java code has started. Thread-safe once it is in the table.
struct ChildProcess {
  /// Reaps it at the first call; it must have ended. The status is -1 if the host has taken it away.
  int exitStatus();

  os::Process process{};
  /// As the code has named it.
  std::string program{};
  /// idOf() its plug-in.
  std::uint64_t owner = 0;
  /// The pidfd's share of the limit on open files.
  std::shared_ptr<const void> ticket{};
  std::vector<std::shared_ptr<OutputRelay>> relays{};
  /// The id of the JDK's thread that waits for its end; -1 until that has begun to wait.
  std::atomic<std::int64_t> reaperThread{-1};

 private:
  std::once_flag reaped_;
  int exitStatus_ = -1;
};

using ChildList = std::vector<std::shared_ptr<ChildProcess>>;

/// The children of one Runtime whose end Java code has not yet been told of. Thread-safe.
class ChildProcesses {
 public:
  ChildProcesses() = default;
  ChildProcesses(const ChildProcesses&) = delete;
  ChildProcesses& operator=(const ChildProcesses&) = delete;
  /// Ends those that are left.
  ~ChildProcesses();

  static ChildProcesses& of(const Thread& thread);

  void add(const std::shared_ptr<ChildProcess>& child);
  void remove(const ChildProcess& child);
  /// Null if there is none with that id.
  std::shared_ptr<ChildProcess> find(std::int64_t id) const;
  /// Those of one plug-in, or all if it is null.
  ChildList ownedBy(const PluginState* plugin) const;

  /// An OutputRelay may outlive its child, so the end of the plug-in has to look for its thread.
  void noteRelayFor(const PluginState& plugin);
  /// Whether the plug-in has had any.
  bool forgetRelaysOf(const PluginState& plugin);

 private:
  mutable std::mutex mutex_;
  std::map<std::int64_t, std::shared_ptr<ChildProcess>> children_;
  std::set<std::uint64_t> pluginsWithRelays_;
};

/// The processes among `all` that are below one of `roots`, parents first.
std::vector<os::ProcessStatus> descendantsOf(std::vector<std::int64_t> roots, std::span<const os::ProcessStatus> all);

/// Ends and reaps `children`, and ends their descendants: by SIGTERM, and after a moment by SIGKILL. It blocks. Returns
/// a sentence for each child that was still running.
std::vector<std::string> endChildren(const ChildList& children);

}  // namespace classload::vm
