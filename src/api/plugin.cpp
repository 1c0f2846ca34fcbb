#include <classload/plugin.hpp>

#include "api/access.hpp"
#include "api/runtime_parts.hpp"
#include "model/plugin_state.hpp"

namespace classload {

class Plugin::State {
 public:
  std::shared_ptr<vm::ThreadRegistry> threadRegistry;
  std::shared_ptr<vm::PluginState> plugin;
  std::shared_ptr<ClassLoader> loader;
};

Plugin::Plugin(std::shared_ptr<ClassLoader> loader) : Plugin(std::move(loader), Options{}) {}

Plugin::Plugin(std::shared_ptr<ClassLoader> loader, Options options) {
  if (!loader) throw Error("a Plugin was given a null loader");
  auto plugin = vm::enterWith(*loader, [&](vm::Thread& thread, vm::Loader& root) {
    options.limits = thread.world().get<vm::Threads>().withDefaults(options.limits);
    auto made = std::make_shared<vm::PluginState>(root.id(), root.name(), std::move(options));
    thread.world().get<vm::Loaders>().addPlugin(root, made);
    return made;
  });
  state_ = std::make_shared<State>(State{vm::threadRegistryOf(*loader), std::move(plugin), std::move(loader)});
}

Plugin::Plugin(Plugin&& other) noexcept = default;
Plugin& Plugin::operator=(Plugin&& other) noexcept = default;
Plugin::~Plugin() = default;

std::shared_ptr<ClassLoader> Plugin::loader() const { return state_->loader; }

Usage Plugin::usage() const {
  const vm::PluginState& plugin = *state_->plugin;
  return {.heapBytes = plugin.heapBytes,
          .classBytes = plugin.classBytes,
          .threads = plugin.threads,
          .openFiles = plugin.openFiles,
          .outputBytes = plugin.outputBytes,
          .cpuTime = std::chrono::nanoseconds(plugin.cpuNanoseconds)};
}

void Plugin::cancel() {
  vm::enter(state_->threadRegistry,
            [&](vm::Thread& thread) { thread.world().get<vm::Threads>().cancelCalls(*state_->plugin); });
}

}  // namespace classload
