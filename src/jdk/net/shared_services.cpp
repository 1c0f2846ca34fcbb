// The JDK starts some network services at their first use, and keeps them for everyone. They must neither belong to
// the plug-in that came first, nor pass one plug-in's connections to another. The pollers of virtual threads need
// nothing here, as an initializer starts them.

#include "base/errors.hpp"
#include "jdk/io/refusals.hpp"
#include "jdk/net/net_natives.hpp"
#include "model/plugin_state.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kChannelProvider = "sun/nio/ch/LinuxAsynchronousChannelProvider";

Ref defaultChannelGroup(Thread& thread, const NativeCall& call) {
  const ExemptScope forEveryone(thread);
  Ref group = call.runBytecode(thread).as<Ref>();
  Network::of(thread).hasDefaultChannelGroup = true;
  return group;
}

Slot newSystemThread(Thread& thread, const NativeCall& call) {
  if (!isCalledThrough(thread, {{"sun/net/www/http/KeepAliveCache"}})) return call.finishInBytecode(thread);
  const ExemptScope forEveryone(thread);
  return call.finishInBytecode(thread);
}

/// HttpURLConnection keeps idle connections under this key. Reusing one would get round the permission "connect".
void constructKeepAliveKey(Thread& thread, const NativeCall& call, Ref key) {
  call.runBytecode(thread);
  const PluginState* plugin = thread.actingPlugin();
  if (plugin == nullptr) return;
  Network::of(thread).hasKeepAliveKeysOfPlugins = true;
  setField(key, "protocol",
           newString(thread, concat(toUtf8(getField(thread, key, "protocol")), ' ', plugin->loaderId)));
}

/// A shared thread would read the rest of the response, and keep the connection as the Runtime's.
void queueUnreadResponse(Thread& thread, const NativeCall& call, Ref entry) {
  if (thread.actingPlugin() == nullptr) {
    call.finishInBytecode(thread);
  } else {
    callVirtual(thread, getField(thread, entry, "hc"), "closeServer", "()V");
  }
}

void forgetAsynchronousChannelsOf(Thread& thread, const PluginState& plugin) {
  if (!Network::of(thread).hasDefaultChannelGroup) return;
  Ref group = getStatic(thread, initializedBootClass(thread, kChannelProvider), "defaultPort");
  for (const std::int64_t number : OpenFiles::of(thread).descriptorsOf(plugin)) {
    callVirtual(thread, group, "unregister", "(I)V", static_cast<std::int32_t>(number));
  }
}

void forgetIdleConnectionsOf(Thread& thread, const PluginState& plugin) {
  if (!Network::of(thread).hasKeepAliveKeysOfPlugins) return;
  Ref cache = getStatic(thread, initializedBootClass(thread, "sun/net/www/http/HttpClient"), "kac");
  Ref lock = getField(thread, cache, "cacheLock");
  callVirtual(thread, lock, "lock", "()V");
  const ExemptScope untilUnlocked(thread);
  Ref keys = callVirtual<Ref>(thread, cache, "keySet", "()Ljava/util/Set;");
  for (Ref key : callVirtual<Ref>(thread, keys, "toArray", "()[Ljava/lang/Object;")->elements<Ref>()) {
    if (!toUtf8(getField(thread, key, "protocol")).ends_with(concat(' ', plugin.loaderId))) continue;
    callVirtual<Ref>(thread, cache, "remove", "(Ljava/lang/Object;)Ljava/lang/Object;", key);
  }
  callVirtual(thread, lock, "unlock", "()V");
}

}  // namespace

void forgetConnectionsOf(Thread& thread, const PluginState& plugin) {
  forgetAsynchronousChannelsOf(thread, plugin);
  forgetIdleConnectionsOf(thread, plugin);
}

void addSharedServicePatches(NativeTable& natives) {
  natives.add(kChannelProvider, {{"defaultEventPort", patch<defaultChannelGroup>}});
  natives.add("jdk/internal/misc/InnocuousThread", {{"newSystemThread", patch<newSystemThread>}});
  natives.add("sun/net/www/http/KeepAliveKey", {{"<init>", patch<constructKeepAliveKey>}});
  natives.add("sun/net/www/http/KeepAliveStream", {{"queueForCleanup", patch<queueUnreadResponse>}});
}

}  // namespace classload::vm
