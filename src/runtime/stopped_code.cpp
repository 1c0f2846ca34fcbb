#include "runtime/stopped_code.hpp"

#include "loader/loaders.hpp"
#include "runtime/call_levels.hpp"

namespace classload::vm {

bool isGuestClass(const RuntimeClass& type) {
  const LoaderKind kind = type.loader().kind();
  return !type.isJdkCode || (type.isHidden && kind != LoaderKind::Bootstrap && kind != LoaderKind::Platform);
}

StoppedCode::StoppedCode(const Loader& loader) : plugin_(loader.plugin()), root_(&loader) {}

StoppedCode StoppedCode::of(const Thread& thread) {
  if (thread.calledLoader != nullptr) return StoppedCode(*thread.calledLoader);
  const Loader& system = thread.world().get<Loaders>().system();
  if (thread.role() == Thread::Role::Host) return StoppedCode(system);
  if (const PluginState* owner = thread.owner()) {
    if (const StoppedCode own(*owner); own.outermostFrame(thread) != nullptr) return own;
  }
  // A library that a loader shares with its children runs for the child that has called it.
  const Loader* lowest = nullptr;
  for (const Frame& frame : thread.stack().frames()) {
    if (frame.isBoundary() || !isGuestClass(*frame.code->method->owner)) continue;
    const Loader& loader = frame.code->method->owner->loader();
    if (lowest == nullptr || loader.isAtOrBelow(*lowest)) lowest = &loader;
  }
  if (lowest != nullptr) return StoppedCode(*lowest);
  return thread.owner() != nullptr ? StoppedCode(*thread.owner()) : StoppedCode(system);
}

bool StoppedCode::contains(const RuntimeClass& type) const {
  if (!isGuestClass(type)) return false;
  return plugin_ != nullptr ? type.loader().plugin() == plugin_ : type.loader().isAtOrBelow(*root_);
}

const Frame* StoppedCode::outermostFrame(const Thread& thread) const {
  const Frame* outermost = nullptr;
  for (const Frame& frame : thread.stack().frames()) {
    if (contains(frame)) outermost = &frame;
  }
  return outermost;
}

}  // namespace classload::vm
