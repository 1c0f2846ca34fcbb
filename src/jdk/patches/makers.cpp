// Some objects of the JDK's own classes stay registered for good and keep a file open. Nothing in them says which
// plug-in they serve, so that is recorded when they are made.

#include "jdk/patches/patches.hpp"
#include "loader/loaders.hpp"
#include "model/plugin_state.hpp"

namespace classload::vm {
namespace {

void recordMaker(Thread& thread, PluginState* plugin, Ref object) {
  if (plugin == nullptr) return;
  const auto hash = static_cast<std::uint32_t>(thread.identityHash(object));
  const std::lock_guard guard(plugin->jdkObjectsMutex);
  plugin->jdkObjects[object] = hash;
}

/// Only a `new` in the plug-in's own code counts. The LogManager makes everyone's handlers in its first user's call.
Slot constructLogHandler(Thread& thread, const NativeCall& call, Ref handler) {
  if (thread.world().get<Loaders>().hasPlugins()) {
    PluginState* maker = nullptr;
    thread.walkFrames([&](const FrameInfo& frame) {
      maker = frame.method->owner->loader().plugin();
      return frame.method->isConstructor() && handler->type().isSubclassOf(*frame.method->owner);
    });
    recordMaker(thread, maker, handler);
  }
  return call.finishInBytecode(thread);
}

Slot constructArchive(Thread& thread, const NativeCall& call, Ref archive) {
  recordMaker(thread, thread.owningPlugin(), archive);
  return call.finishInBytecode(thread);
}

}  // namespace

void addMakerPatches(NativeTable& natives) {
  natives.add("java/util/logging/Handler", {{"<init>", patch<constructLogHandler>}});
  natives.add("sun/net/www/protocol/jar/URLJarFile", {{"<init>", patch<constructArchive>}});
  natives.add("jdk/nio/zipfs/ZipFileSystem", {{"<init>", patch<constructArchive>}});
}

}  // namespace classload::vm
