#include "jdk/plugins/activity.hpp"

#include <algorithm>

#include "heap/heap.hpp"
#include "model/loader.hpp"
#include "model/plugin_state.hpp"
#include "runtime/call_levels.hpp"
#include "runtime/threads.hpp"

namespace classload::vm {

bool isBusyWith(const Thread& thread, const PluginState& plugin) {
  return thread.levels().involves(plugin) || std::ranges::any_of(thread.stack().frames(), [&](const Frame& frame) {
           return !frame.isBoundary() && frame.code->method->owner->loader().plugin() == &plugin;
         });
}

Activity activityOf(Thread& asker, const PluginState& plugin) {
  const auto isCounted = [&](const Thread& each) {
    return each.owner() == &plugin && each.role() == Thread::Role::Guest;
  };
  Activity activity;
  asker.world().get<Heap>().stopTheWorld(asker, [&] {
    // This count also has the threads that have left the list, and are still roots.
    activity.threads = plugin.threads - (isCounted(asker) ? 1 : 0);
    asker.world().get<Threads>().forEach([&](const Thread& other) {
      if (&other == &asker || isCounted(other) || !isBusyWith(other, plugin)) return;
      const bool isCall =
          other.role() == Thread::Role::Host || (other.owner() != &plugin && other.levels().involves(plugin));
      ++(isCall ? activity.calls : activity.tasks);
    });
  });
  return activity;
}

}  // namespace classload::vm
