#include "jdk/plugins/plugin_processes.hpp"

#include <algorithm>

#include "jdk/blocking.hpp"

namespace classload::vm {

std::vector<std::string> PluginProcesses::end() {
  std::vector<std::string> sentences;
  cleanUp_.inspect([&](Thread& thread) {
    ChildList children = ChildProcesses::of(thread).ownedBy(cleanUp_.plugin());
    std::erase_if(children, [&](const auto& child) { return std::ranges::find(ended_, child) != ended_.end(); });
    sentences = systemCall(thread, endChildren, children);
    ended_.insert(ended_.end(), children.begin(), children.end());
  });
  return sentences;
}

void PluginProcesses::awaitServingThreads() {
  bool hadRelays = false;
  cleanUp_.inspect([&](Thread& thread) { hadRelays = ChildProcesses::of(thread).forgetRelaysOf(*cleanUp_.plugin()); });
  if (ended_.empty() && !hadRelays) return;
  const auto hasNoReaper = [](const auto& child) { return child->reaperThread < 0; };
  const auto isServing = [&](const Thread& thread) {
    return (hadRelays && thread.role() == Thread::Role::JdkService && thread.owner() == cleanUp_.plugin()) ||
           std::ranges::any_of(ended_, [&](const auto& child) { return child->reaperThread == thread.id(); });
  };
  cleanUp_.await(Clock::now() + std::chrono::seconds(1), [&](Thread& thread) {
    bool isBusy = std::ranges::any_of(ended_, hasNoReaper);
    thread.world().get<Threads>().forEach([&](const Thread& other) { isBusy = isBusy || isServing(other); });
    return !isBusy;
  });
  cleanUp_.inspect([&](Thread& thread) {
    for (const auto& child : ended_) ChildProcesses::of(thread).remove(*child);
  });
  ended_.clear();
}

}  // namespace classload::vm
