#include "runtime/called_code.hpp"

#include "model/plugin_state.hpp"
#include "runtime/call_levels.hpp"
#include "runtime/class_library.hpp"

namespace classload::vm {

std::uint64_t partyOf(const Thread& thread) {
  if (const PluginState* plugin = thread.actingPlugin()) return plugin->loaderId;
  return thread.calledLoader == nullptr || thread.calledLoader->isBuiltIn() ? 0 : thread.calledLoader->id();
}

CalledCode::CalledCode(Thread& thread, Loader& loader, Clock::duration cleanUpTime)
    : thread_(thread), context_(thread, loader), outer_(thread.calledLoader), hasLevel_(true) {
  thread.levels().enterCleanUp(loader.plugin(), cleanUpTime);
  thread.calledLoader = &loader;
}

void CalledCode::enterWithCare(Loader& loader) {
  Loader* called = &loader;
  CallLevels& levels = thread_.levels();
  if (Loader* chosen = levels.hasScopes() ? levels.scopeLoader() : nullptr) {
    thread_.hostContextLoader = chosen;
    // A class that the chosen loader shares with others works for it.
    if (loader.plugin() == nullptr && chosen->isAtOrBelow(loader)) called = chosen;
  }
  if (levels.hasScopes() && levels.isStopRequested()) throw LimitExceeded(Limit::Cancelled, "the call was cancelled");
  if (PluginState* plugin = called->plugin()) hasLevel_ = levels.enterPlugin(*plugin);
  thread_.calledLoader = called;

  // An interrupt that one plug-in has left on the host's thread is not meant for the next.
  const std::uint64_t interrupter = thread_.interruptedBy.load(std::memory_order_relaxed);
  if (interrupter != 0 && !thread_.hasFrames() && interrupter != partyOf(thread_)) {
    thread_.interruptedBy = 0;
    thread_.world().get<ClassLibrary>().clearInterrupt(thread_);
  }
}

void CalledCode::leaveLevel() { thread_.levels().leave(); }

}  // namespace classload::vm
