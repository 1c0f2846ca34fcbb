#include "runtime/ended_plugins.hpp"

#include "loader/loaders.hpp"
#include "model/plugin_state.hpp"
#include "runtime/executor.hpp"
#include "runtime/threads.hpp"

namespace classload::vm {

void endPluginCode(Thread& thread, PluginState& plugin) {
  World& world = thread.world();
  const LocalScope scope(thread);
  const std::vector<Loader*> loaders = world.get<Loaders>().all(thread);
  world.get<Heap>().stopTheWorld(thread, [&] {
    plugin.phase = PluginPhase::Ended;
    for (Loader* loader : loaders) {
      if (loader->plugin() != &plugin) continue;
      for (const RuntimeClass* type : loader->space().contents().classes) {
        for (const RuntimeMethod& method : type->methods) {
          const Executable* code = knownExecutableOf(method);
          if (code != nullptr && code->body != nullptr) world.get<Executor>().guardEntry(*code);
        }
      }
    }
  });
  world.get<Threads>().wakeAll();
}

}  // namespace classload::vm
