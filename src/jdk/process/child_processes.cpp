#include "jdk/process/child_processes.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "jdk/io/open_files.hpp"
#include "model/plugin_state.hpp"

namespace classload::vm {
namespace {

constexpr std::chrono::milliseconds kTimeToTerminate{200};
/// Only a process that is stuck in the kernel, or that we may not signal, takes this long.
constexpr std::chrono::seconds kTimeToDie{1};

/// Some children and all that they have started.
class ProcessTrees {
 public:
  explicit ProcessTrees(const ChildList& children) {
    for (const auto& child : children) members_.push_back(&child->process);
  }

  void terminate(os::Termination how, Clock::duration patience) {
    std::erase_if(members_, [](const os::Process* each) { return each->hasEnded(); });
    if (members_.empty()) return;
    addDescendants();
    for (const os::Process* each : members_) each->terminate(how);
    const Deadline deadline = Clock::now() + patience;
    const os::WakeUp waiter;
    for (const os::Process* each : members_) {
      while (Clock::now() < deadline && !waiter.await({each->descriptor(), true}, deadline - Clock::now())) {
      }
    }
  }

 private:
  /// This has to come before the signal, as an orphan no longer tells who has started it.
  void addDescendants() {
    std::vector<std::int64_t> roots(members_.size());
    std::ranges::transform(members_, roots.begin(), &os::Process::id);
    for (const os::ProcessStatus& status : descendantsOf(std::move(roots), os::listProcesses())) {
      if (std::optional<os::Process> found = os::Process::open(status)) {
        members_.push_back(descendants_.emplace_back(std::make_unique<os::Process>(std::move(*found))).get());
      }
    }
  }

  std::vector<const os::Process*> members_;
  std::vector<std::unique_ptr<os::Process>> descendants_;
};

}  // namespace

int ChildProcess::exitStatus() {
  std::call_once(reaped_, [this] { exitStatus_ = process.reap().value_or(-1); });
  return exitStatus_;
}

std::shared_ptr<ChildProcesses> makeChildProcesses() { return std::make_shared<ChildProcesses>(); }

ChildProcesses::~ChildProcesses() {
  try {
    endChildren(ownedBy(nullptr));
  } catch (const std::bad_alloc&) {
    for (const auto& [id, child] : children_) {
      if (child->process.terminate(os::Termination::Force)) child->process.reap();
    }
  }
}

ChildProcesses& ChildProcesses::of(const Thread& thread) { return *OpenFiles::of(thread).children; }

void ChildProcesses::add(const std::shared_ptr<ChildProcess>& child) {
  const std::lock_guard lock(mutex_);
  children_[child->process.id()] = child;
}

void ChildProcesses::remove(const ChildProcess& child) {
  const std::lock_guard lock(mutex_);
  const auto found = children_.find(child.process.id());
  if (found != children_.end() && found->second.get() == &child) children_.erase(found);
}

std::shared_ptr<ChildProcess> ChildProcesses::find(std::int64_t id) const {
  const std::lock_guard lock(mutex_);
  const auto found = children_.find(id);
  return found != children_.end() ? found->second : nullptr;
}

ChildList ChildProcesses::ownedBy(const PluginState* plugin) const {
  ChildList owned;
  const std::lock_guard lock(mutex_);
  for (const auto& [id, child] : children_) {
    if (plugin == nullptr || child->owner == plugin->loaderId) owned.push_back(child);
  }
  return owned;
}

void ChildProcesses::noteRelayFor(const PluginState& plugin) {
  const std::lock_guard lock(mutex_);
  pluginsWithRelays_.insert(plugin.loaderId);
}

bool ChildProcesses::forgetRelaysOf(const PluginState& plugin) {
  const std::lock_guard lock(mutex_);
  return pluginsWithRelays_.erase(plugin.loaderId) != 0;
}

std::vector<os::ProcessStatus> descendantsOf(std::vector<std::int64_t> roots, std::span<const os::ProcessStatus> all) {
  std::vector<os::ProcessStatus> found;
  for (std::size_t next = 0; next < roots.size(); ++next) {
    for (const os::ProcessStatus& each : all) {
      if (each.parent != roots[next] || std::ranges::find(roots, each.id) != roots.end()) continue;
      found.push_back(each);
      roots.push_back(each.id);
    }
  }
  return found;
}

std::vector<std::string> endChildren(const ChildList& children) {
  ChildList running = children;
  std::erase_if(running, [](const auto& child) { return child->process.hasEnded(); });
  ProcessTrees trees(running);
  trees.terminate(os::Termination::Ask, kTimeToTerminate);
  trees.terminate(os::Termination::Force, kTimeToDie);
  for (const auto& child : children) {
    if (child->process.hasEnded()) child->exitStatus();
  }
  std::vector<std::string> sentences;
  for (const auto& child : running) {
    sentences.push_back(concat(child->process.hasEnded() ? "ended" : "could not end", " the process ",
                               child->process.id(), " (", child->program, "), which was left running"));
  }
  return sentences;
}

}  // namespace classload::vm
