#include "jdk/plugins/marked_files.hpp"

#include "jdk/boot/start_up.hpp"
#include "jdk/plugins/clean_up.hpp"
#include "loader/loaders.hpp"
#include "model/plugin_state.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/monitors.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kDeleteOnExitHook = "java/io/DeleteOnExitHook";
/// A hook may have used up the grace period.
constexpr std::chrono::seconds kLeastTimeToDelete{1};

void markFile(Thread& thread, const NativeCall& call, Ref path) {
  const PluginState* plugin = thread.owningPlugin();
  if (plugin == nullptr) return static_cast<void>(call.finishInBytecode(thread));
  Ref paths = StartUp::of(thread).markedFiles.findOrMake(thread, *plugin);
  if (paths == nullptr) return;
  const MonitorGuard lock(thread, paths);
  callVirtual(thread, paths, "add", "(Ljava/lang/Object;)Z", path);
}

/// Empties the set `paths`, which `lock` guards. The latest file goes first, so that a folder is empty by its turn.
void deleteFiles(Thread& thread, Ref paths, Ref lock) {
  Ref taken = nullptr;
  {
    const MonitorGuard guard(thread, lock);
    taken = callVirtual<Ref>(thread, paths, "toArray", "()[Ljava/lang/Object;");
    callVirtual(thread, paths, "clear", "()V");
  }
  for (std::size_t index = taken->length(); index-- > 0;) {
    const LocalScope scope(thread);
    try {
      Ref file = construct(thread, "java/io/File", "(Ljava/lang/String;)V", taken->element<Ref>(index));
      callVirtual(thread, file, "delete", "()Z");
    } catch (const JavaException&) {  // NOLINT(bugprone-empty-catch): a file that may not be deleted stays
    }
  }
}

void deleteOwnFiles(const CleanUp& cleanUp, RuntimeClass& hook, Deadline deadline) {
  cleanUp.attempt(std::max(deadline, Clock::now() + kLeastTimeToDelete), [&](Thread& thread) {
    if (cleanUp.plugin() == nullptr) {
      if (Ref paths = getStatic(thread, hook, "files")) deleteFiles(thread, paths, mirrorOf(thread, hook));
    } else if (Ref paths = StartUp::of(thread).markedFiles.find(thread, *cleanUp.plugin())) {
      deleteFiles(thread, paths, paths);
    }
  });
}

}  // namespace

Ref MarkedFiles::find(Mutator& mutator, const PluginState& plugin) const {
  const std::lock_guard guard(mutex_);
  const auto found = sets_.find(plugin.loaderId);
  return found != sets_.end() ? mutator.keep(found->second) : nullptr;
}

Ref MarkedFiles::findOrMake(Thread& thread, const PluginState& plugin) {
  if (Ref known = find(thread, plugin)) return known;
  Loader* root = rootLoaderOf(thread, &plugin);
  if (root == nullptr) return nullptr;
  Ref made = root->space().retain(construct(thread, "java/util/LinkedHashSet", "()V"));
  const std::lock_guard guard(mutex_);
  return sets_.try_emplace(plugin.loaderId, made).first->second;
}

void MarkedFiles::dropUnreached(const Tracer& tracer) {
  const std::lock_guard guard(mutex_);
  std::erase_if(sets_, [&](const auto& entry) { return !tracer.isLive(entry.second); });
}

void deleteMarkedFiles(const CleanUp& cleanUp, Deadline deadline) {
  RuntimeClass* hook = nullptr;
  std::vector<std::shared_ptr<PluginState>> plugins;
  cleanUp.inspect([&](Thread& thread) {
    const Loaders& loaders = thread.world().get<Loaders>();
    if (!hasProgramHalted(thread)) hook = loaders.bootstrap().findLoaded(kDeleteOnExitHook);
    if (cleanUp.plugin() != nullptr) return;
    for (const Loader* loader : loaders.all(thread)) {
      PluginState* plugin = loader->plugin();
      if (plugin != nullptr && plugin->loaderId == loader->id()) plugins.push_back(plugin->shared_from_this());
    }
  });
  if (hook == nullptr || !hook->isInitialized()) return;
  for (const std::shared_ptr<PluginState>& plugin : plugins)
    deleteOwnFiles(cleanUp.actingFor(plugin.get()), *hook, deadline);
  deleteOwnFiles(cleanUp, *hook, deadline);
}

void addMarkedFilePatches(NativeTable& natives) { natives.add(kDeleteOnExitHook, {{"add", patch<markFile>}}); }

}  // namespace classload::vm
