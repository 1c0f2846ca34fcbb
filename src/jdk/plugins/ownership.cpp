#include "jdk/plugins/ownership.hpp"

#include "jdk/boot/start_up.hpp"
#include "loader/loaders.hpp"
#include "model/plugin_state.hpp"
#include "runtime/fields.hpp"

namespace classload::vm {
namespace {

/// A pool is making a worker on this system thread.
struct Hiring {
  const Thread* thread;
  /// An initializer that begins meanwhile does not work for the pool.
  std::size_t initializers;
  Ownership worker;
};

thread_local const Hiring* hiring = nullptr;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

Ownership ownershipOfRunningCode(const Thread& thread) {
  Ownership ownership{.isShared = thread.worksForEveryone()};
  if (PluginState* plugin = thread.owningPlugin()) ownership.plugin = plugin->weak_from_this();
  return ownership;
}

/// A thread that outlives the plug-in which happened to construct it must hold nothing of that plug-in.
void disinherit(Thread& thread, Ref object, const PluginState* owner) {
  Loader* loader = rootLoaderOf(thread, owner);
  setField(object, "contextClassLoader", loader != nullptr ? Jdk::of(thread).loaderObject(thread, *loader) : nullptr);
  setField<Ref>(object, "inheritableThreadLocals", nullptr);
  constexpr int kFirstWithoutContext = 24;
  if (Jdk::of(thread).version() < kFirstWithoutContext) setField<Ref>(object, "inheritedAccessControlContext", nullptr);
}

void constructThread(Thread& thread, const NativeCall& call, Ref self) {
  call.finishInBytecode(thread);
  if (thread.hasPendingException()) return;
  const bool isWorker =
      hiring != nullptr && hiring->thread == &thread && hiring->initializers == thread.initializers().size();
  Ownership ownership = isWorker ? hiring->worker : ownershipOfRunningCode(thread);
  const std::shared_ptr<PluginState> owner = ownership.plugin.lock();
  if (isWorker || owner || ownership.isShared) StartUp::of(thread).owners.record(self, std::move(ownership));
  const PluginState* acting = thread.actingPlugin();
  if (acting != nullptr && acting != owner.get()) disinherit(thread, self, owner.get());
}

void constructPool(Thread& thread, const NativeCall& call, Ref self) {
  Ownership ownership = ownershipOfRunningCode(thread);
  ownership.pool = self;
  StartUp::of(thread).owners.record(self, std::move(ownership));
  call.finishInBytecode(thread);
}

Slot hire(Thread& thread, const NativeCall& call, Ref pool) {
  const Hiring now{&thread, thread.initializers().size(), StartUp::of(thread).owners.of(pool)};
  const ScopeExit restore([outer = std::exchange(hiring, &now)] { hiring = outer; });
  return call.finishInBytecode(thread);
}

void constructWorker(Thread& thread, const NativeCall& call, Ref /*worker*/, Ref pool) { hire(thread, call, pool); }

}  // namespace

Ownership Owners::of(Ref object) const {
  const std::lock_guard guard(mutex_);
  const auto found = records_.find(object);
  return found != records_.end() ? found->second : Ownership{};
}

void Owners::record(Ref object, Ownership ownership) {
  const std::lock_guard guard(mutex_);
  records_[object] = std::move(ownership);
}

std::vector<Ref> Owners::poolsOf(Mutator& mutator, const PluginState& plugin) const {
  const std::weak_ptr<const PluginState> wanted = plugin.weak_from_this();
  std::vector<Ref> pools;
  const std::lock_guard guard(mutex_);
  for (const auto& [object, ownership] : records_) {
    const bool isOwn = !ownership.plugin.owner_before(wanted) && !wanted.owner_before(ownership.plugin);
    if (isOwn && ownership.pool == object) pools.push_back(mutator.keep(object));
  }
  return pools;
}

void Owners::dropUnreached(const Tracer& tracer) {
  const std::lock_guard guard(mutex_);
  std::erase_if(records_, [&](const auto& record) { return !tracer.isLive(record.first); });
}

Loader* rootLoaderOf(Mutator& mutator, const PluginState* plugin) {
  const Loaders& loaders = mutator.world().get<Loaders>();
  if (plugin == nullptr) return &loaders.system();
  Loader* root = nullptr;
  {
    const LocalScope scope(mutator);  // so that the other loaders are not kept
    for (Loader* loader : loaders.all(mutator)) {
      if (loader->id() == plugin->loaderId) root = loader;
    }
  }
  if (root != nullptr) mutator.keep(root->space());
  return root;
}

void addOwnershipPatches(NativeTable& natives) {
  natives.add(kThread, {{"<init>", patch<constructThread>}});
  natives.add("java/util/concurrent/ThreadPoolExecutor", {{"<init>", patch<constructPool>}});
  natives.add("java/util/concurrent/ThreadPoolExecutor$Worker", {{"<init>", patch<constructWorker>}});
  natives.add("java/util/concurrent/ForkJoinPool", {{"<init>", patch<constructPool>},
                                                    {"createWorker", patch<hire>},
                                                    {"startDelayScheduler", patch<hire>, since(25)}});
}

}  // namespace classload::vm
