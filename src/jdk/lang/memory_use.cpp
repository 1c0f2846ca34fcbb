// What java.lang.Runtime tells of memory, and does about it.

#include <algorithm>

#include "jdk/boot/properties.hpp"
#include "jdk/boot/start_up.hpp"
#include "jdk/lang/lang_natives.hpp"
#include "loader/loaders.hpp"
#include "model/plugin_state.hpp"

namespace classload::vm {
namespace {

/// The plug-in that asks, if it has a limit that is below the Runtime's.
const PluginState* pluginWithHeapLimit(Thread& thread) {
  const PluginState* plugin = thread.owningPlugin();
  const std::size_t limit = plugin != nullptr ? plugin->options.limits.heapBytes : 0;
  return limit != 0 && limit < thread.world().get<Heap>().limitBytes() ? plugin : nullptr;
}

std::int64_t maxMemory(Thread& thread) {
  const PluginState* plugin = pluginWithHeapLimit(thread);
  return plugin != nullptr ? static_cast<std::int64_t>(plugin->options.limits.heapBytes) : heapLimit(thread);
}

std::int64_t freeMemory(Thread& thread) {
  const PluginState* plugin = pluginWithHeapLimit(thread);
  const std::size_t used =
      plugin != nullptr ? plugin->heapBytes + plugin->heap.allocated : thread.world().get<Heap>().usedBytes();
  return std::max<std::int64_t>(0, maxMemory(thread) - static_cast<std::int64_t>(used));
}

void collectOnRequest(Thread& thread) {
  if (!Jdk::of(thread).settings().flags.allowsExplicitGc) return;
  thread.world().get<Loaders>().collect(thread, SoftReferences::Keep);
  StartUp::of(thread).references.awaitIdle(thread);
}

void runFinalization(Thread& thread) { StartUp::of(thread).finalizers.await(thread, std::chrono::minutes(1)); }

}  // namespace

void addMemoryUseNatives(NativeTable& natives) {
  natives.add("java/lang/Runtime", {{"maxMemory", native<maxMemory>},
                                    {"totalMemory", native<maxMemory>},
                                    {"freeMemory", native<freeMemory>},
                                    {"gc", native<collectOnRequest>},
                                    {"runFinalization", patch<runFinalization>}});
}

}  // namespace classload::vm
