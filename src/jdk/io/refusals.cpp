#include "jdk/io/refusals.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "jdk/jdk.hpp"
#include "model/plugin_state.hpp"

namespace classload::vm {
namespace {

void publishRefusal(Thread& thread, const std::string& detail, const std::string& location) {
  if (!thread.world().events.active()) return;
  // The hidden class of a method reference says less than its caller. The host itself may have called the JDK.
  const RuntimeClass* asker = nullptr;
  thread.walkFrames([&](const FrameInfo& frame) {
    const RuntimeClass* type = frame.method->owner;
    if (asker == nullptr || asker->isJdkCode || !type->isJdkCode) asker = type;
    return asker->isJdkCode || asker->isHidden;
  });
  Event event{.kind = EventKind::Refused, .location = location, .detail = detail};
  if (asker != nullptr) {
    event.className = asker->binaryName();
    event.loaderName = asker->loader().name();
    event.loaderId = asker->loader().id();
  }
  thread.publish(event);
}

}  // namespace

const Permissions& permissionsOf(const Thread& thread) {
  const PluginState* plugin = thread.actingPlugin();
  return plugin != nullptr ? plugin->options.permissions : Jdk::of(thread).settings().permissions;
}

std::uint64_t idOf(const PluginState* plugin) { return plugin != nullptr ? plugin->loaderId : 0; }

const RuntimeClass* askingClass(const Thread& thread) {
  const RuntimeClass* asker = nullptr;
  thread.walkFrames([&](const FrameInfo& frame) {
    if (!frame.method->owner->isJdkCode) asker = frame.method->owner;
    return asker == nullptr;
  });
  return asker;
}

bool isCalledThrough(const Thread& thread, std::initializer_list<JdkCaller> callers) {
  bool isFound = false;
  thread.walkFrames([&](const FrameInfo& frame) {
    const RuntimeMethod& method = *frame.method;
    if (!method.owner->isJdkCode) return false;
    isFound = std::ranges::any_of(callers, [&](const JdkCaller& caller) {
      return method.owner->name.starts_with(caller.owner) && (caller.method.empty() || method.name() == caller.method);
    });
    return !isFound;
  });
  return isFound;
}

void refuse(Thread& thread, const std::string& detail, const std::string& location) {
  publishRefusal(thread, detail, location);
  throwJava("java.lang.SecurityException", detail);
}

void refuseSilently(Thread& thread, const std::string& detail, const std::string& location) {
  if (!thread.isExemptFromLimits()) publishRefusal(thread, detail, location);
}

}  // namespace classload::vm
