// Whose code is it? The members of Thread that answer that.

#include "loader/loaders.hpp"
#include "runtime/call_levels.hpp"
#include "runtime/stopped_code.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

PluginState* Thread::actingPlugin() const {
  if (!world().get<Loaders>().hasPlugins()) return nullptr;
  for (const Frame& frame : stack_.frames()) {
    if (frame.isBoundary()) continue;
    if (PluginState* plugin = frame.code->method->owner->loader().plugin()) return plugin;
  }
  return levels_->plugin();
}

PluginState* Thread::owningPlugin() const {
  return world().get<Loaders>().hasPlugins() && !worksForEveryone() ? actingPlugin() : nullptr;
}

bool Thread::worksForEveryone() const {
  if (isExemptFromLimits()) return true;
  if (initializers_.empty()) return false;
  const RuntimeClass& initialized = *initializers_.back().type;
  if (initialized.loader().plugin() != nullptr) return false;
  for (const Frame& frame : stack_.frames()) {
    if (&frame == initializers_.back().caller) break;
    if (!frame.isBoundary() && frame.code->method->owner->loader().plugin() != nullptr) return false;
  }
  return actingPlugin() != nullptr || !StoppedCode::of(*this).contains(initialized);
}

bool Thread::hasGuestFrames() const {
  const std::span<const Frame> frames = stack_.frames();
  return std::any_of(frames.begin(), frames.end(), [](const Frame& frame) {
    return !frame.isBoundary() && isGuestClass(*frame.code->method->owner);
  });
}

}  // namespace classload::vm
