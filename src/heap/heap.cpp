#include "heap/heap.hpp"

#include "base/errors.hpp"
#include "base/scope_exit.hpp"
#include "heap/allocation_samples.hpp"
#include "heap/attribution.hpp"
#include "heap/object_memory.hpp"
#include "heap/plugin_heaps.hpp"
#include "heap/root_list.hpp"
#include "heap/safepoints.hpp"
#include "heap/waiting_room.hpp"

namespace classload::vm {
namespace {

constexpr std::size_t kRunBytes = 8192;
/// For a thread that has used up a run of that size class since the last collection.
constexpr std::size_t kFurtherRunBytes = 32768;
/// So much pressure from loaders makes the next collection one that unloads them, and so much brings one on by itself.
constexpr std::size_t kLoaderPressureToUnload = std::size_t{4} << 20;
constexpr std::size_t kLoaderPressureToCollect = std::size_t{32} << 20;
/// How far the heap may exceed its limit while the JDK starts up or an OutOfMemoryError is being created.
constexpr std::size_t kReserveBytes = std::size_t{64} << 20;
/// The first plug-in to use locales or time zones fills the JDK's caches for all. So much is not held against it.
constexpr std::size_t kSharedBytesForFree = std::size_t{16} << 20;

}  // namespace

Heap::Heap(const HeapSettings& settings)
    : settings_(settings),
      memory_(std::make_unique<ObjectMemory>(GrowthPolicy(settings.limitBytes != 0 ? settings.limitBytes : SIZE_MAX))),
      safepoints_(std::make_unique<Safepoints>()),
      waitingRoom_(std::make_unique<WaitingRoom>()),
      globalRoots_(std::make_shared<RootList>()),
      plugins_(std::make_shared<PluginHeaps>(*this)),
      mostLoaderPressure_(kLoaderPressureToCollect),
      nextCollectionAt_(memory_->plannedGrowth()) {
  if (settings_.limitBytes == 0 || settings_.limitBytes > SIZE_MAX / 4) settings_.limitBytes = SIZE_MAX / 4;
}

Heap::~Heap() = default;

std::size_t Heap::usedBytes() const { return memory_->usedBytes(); }

void Heap::addPlugin(const std::shared_ptr<PluginState>& plugin) {
  plugins_->add(plugin);
  hasPlugins_ = true;
}

std::byte* Heap::allocate(Mutator& mutator, std::size_t bytes) {
  mutator.countWork(bytes / 64);
  mutator.safepoint();
  if (isCollectionDue(bytes)) {
    memory_->noteFilled();
    collectAsDue(mutator);
  }
  PluginState* plugin = hasPlugins_.load(std::memory_order_relaxed) ? mutator.owningPlugin() : nullptr;
  if (plugin != nullptr) plugins_->requireRoom(mutator, *plugin, bytes);

  std::size_t limit = settings_.limitBytes;
  if (usedBytes() + bytes > limit && mutator.isExemptFromLimits()) limit += kReserveBytes;
  std::byte* memory = tryAllocate(mutator, bytes, limit);
  if (memory == nullptr) {
    collect(mutator);
    memory = tryAllocate(mutator, bytes, limit);
  }
  if (memory == nullptr) {
    awaitCleanUp(mutator);
    collect(mutator, SoftReferences::Clear);
    // A heap that is nearly full would be collected again after every few objects.
    memory = tryAllocate(mutator, bytes, limit - limit / 64);
  }
  if (memory == nullptr) throwOutOfMemory();
  if (plugin != nullptr) {
    const std::size_t taken = bytes + (bytes <= kLargestCell ? mutator.runs_[sizeClassOf(bytes)].bytesLeft : 0);
    plugin->heap.allocated += taken;
    sampleAllocation(plugin->heap, memory, taken);
  }
  return memory;
}

void Heap::requireRoomOutside(Mutator& mutator, PluginState& plugin, std::size_t bytes) {
  if (plugin.options.limits.heapBytes == 0) return;
  plugins_->requireRoom(mutator, plugin, bytes);
  plugin.heap.allowance -= static_cast<std::int64_t>(bytes);
}

void Heap::throwOutOfMemory(std::string_view message) const {
  if (settings_.onExhausted) settings_.onExhausted(message);
  throwJava("java.lang.OutOfMemoryError", std::string(message));
}

std::byte* Heap::tryAllocate(Mutator& mutator, std::size_t bytes, std::size_t limit) {
  if (usedBytes() + bytes > limit) return nullptr;
  if (bytes > kLargestCell) return memory_->takeLarge(bytes);
  FreeRun& run = mutator.runs_[sizeClassOf(bytes)];
  std::size_t length = run.cellSize != 0 ? kFurtherRunBytes : kRunBytes;
  if (hasPlugins_.load(std::memory_order_relaxed)) length = variedRunLength(kRunBytes);
  run = memory_->takeRun(sizeClassOf(bytes), settings_.stressInterval != 0 ? 0 : length);
  return run.take();
}

bool Heap::isCollectionDue(std::size_t moreBytes) {
  if (settings_.stressInterval != 0 && ++slowAllocations_ % settings_.stressInterval == 0) return true;
  const std::size_t ofLoaders = loaderPressure_;
  if (ofLoaders > mostLoaderPressure_) return true;
  const std::size_t outside = pressure_ + ofLoaders - earlierLoaderPressure_;
  return usedBytes() + outside + std::min(moreBytes, GrowthPolicy::kLeastGrowth / 2) > nextCollectionAt_;
}

void Heap::collectAsDue(Mutator& mutator) {
  // A program may hold a new class only softly until it first uses it, as Clojure does. HotSpot never clears a
  // reference that young.
  const bool wantsToUnload = loaderPressure_ >= kLoaderPressureToUnload;
  collect(mutator, wantsToUnload ? SoftReferences::ClearIdleToUnload : SoftReferences::Keep);
}

void Heap::addPressure(Mutator& mutator, std::size_t bytes) {
  pressure_ += bytes;
  if (isCollectionDue(0)) collectAsDue(mutator);
}

void Heap::stopTheWorld(Mutator& mutator, FunctionRef<void()> action) { safepoints_->stop(mutator, action); }

void Heap::collect(Mutator& mutator, SoftReferences soft, const PluginState* shortOfMemory) {
  std::vector<std::shared_ptr<PluginState>> plugins;
  const ScopeExit release([&] {
    if (plugins.empty()) return;
    const SafeRegion safe(mutator);  // the last owner of a plug-in's state destroys the host's functions
    plugins.clear();
  });
  stopTheWorld(mutator, [&] {
    plugins = plugins_->all();
    std::optional<Attribution> attribution;
    if (!plugins.empty()) attribution.emplace(*memory_, plugins);
    Tracer tracer(*memory_, ++traces_, nullptr, attribution ? &*attribution : nullptr);
    trace(tracer);
    // Not for what shared soft references hold, which gives way to anyone.
    if (attribution) attribution->chargeMakers(std::min(settings_.limitBytes / 16, kSharedBytesForFree));
    tracer.followSoftReferences(soft, shortOfMemory);
    globalRoots_->forEachUnreachedLoose(tracer, [&](Ref object) {
      // The suspects of other probes include bystanders, such as a cause that needs no loader.
      std::unordered_set<Ref> suspects = std::exchange(tracer.suspects_, {});
      const bool keepsLoader = tracer.wouldKeepLoader(object, false);
      tracer.suspects_ = std::move(suspects);
      if (keepsLoader) return;
      tracer.mark(object);
      tracer.drain();
    });
    tracer.followSoftReferences(soft, shortOfMemory);
    clearReferences(tracer, false);
    traceWaiting(tracer);
    tracer.followSoftReferences(soft, shortOfMemory);
    clearReferences(tracer, true);
    for (const std::shared_ptr<PluginState>& plugin : plugins) dropDeadSamples(plugin->heap);
    globalRoots_->dropUnreached(tracer);
    for (CollectionParticipant* participant : participants_) participant->dropUnreached(tracer);
    for (Mutator* each : safepoints_->mutators()) each->runs_ = {};
    memory_->sweep(settings_.stressInterval != 0);
    for (const std::shared_ptr<PluginState>& plugin : plugins) plugins_->settle(*plugin, attribution->bytesOf(*plugin));
    planNextCollection(soft);
  });
  mutator.checkLimitsSoon();
  for (CollectionParticipant* participant : participants_) participant->afterCollection(mutator);
}

void Heap::planNextCollection(SoftReferences soft) {
  const std::size_t used = usedBytes();
  pressure_ = 0;
  if (soft != SoftReferences::Keep) loaderPressure_ = 0;
  earlierLoaderPressure_ = loaderPressure_.load();
  mostLoaderPressure_ = std::max(kLoaderPressureToCollect, used / 8);
  std::size_t growth = memory_->plannedGrowth();
  if (hasPlugins_) {
    // Several plug-ins may each be within their allowance, and yet fill the heap together.
    const std::size_t unused = settings_.limitBytes - std::min(used, settings_.limitBytes);
    growth = std::min(growth, std::max(unused / 4 * 3, settings_.limitBytes / 64));
  }
  nextCollectionAt_ = used + growth;
}

void Heap::awaitCleanUp(Mutator& mutator) {
  for (CollectionParticipant* participant : participants_) participant->awaitCleanUp(mutator);
}

void Heap::trace(Tracer& tracer) {
  memory_->clearMarks();
  globalRoots_->trace(tracer);
  for (Mutator* each : safepoints_->mutators()) each->traceRoots(tracer);
  for (CollectionParticipant* participant : participants_) participant->traceRoots(tracer);
  tracer.drain();
}

void Heap::traceWaiting(Tracer& tracer) {
  for (CollectionParticipant* participant : participants_) participant->traceWaiting(tracer);
  const std::lock_guard guard(pendingMutex_);
  tracer.nameRoots("a reference that waits to be enqueued");
  std::erase_if(pendingReferences_, [&](Ref reference) { return tracer.wouldKeepEndedPlugin(reference); });
  for (Ref reference : pendingReferences_) tracer.mark(reference);
  tracer.drain();
}

void Heap::clearReferences(Tracer& tracer, bool phantomsToo) {
  const std::lock_guard guard(pendingMutex_);
  pendingReferences_.reserve(pendingReferences_.size() + tracer.references_.size());  // so that none is lost
  std::erase_if(tracer.references_, [&](Ref reference) {
    Ref referent = reference->peer<HeapObject>();
    if (referent == nullptr || tracer.isLive(referent)) return true;  // it may be listed twice
    if (!phantomsToo && reference->type().kind == ObjectKind::PhantomReference) return false;
    reference->setPeer(nullptr);
    pendingReferences_.push_back(reference);
    return true;
  });
}

std::vector<std::string> Heap::pathTo(Mutator& mutator, const ClassSpace& space) {
  std::vector<std::string> steps;
  stopTheWorld(mutator, [&] {
    Tracer tracer(*memory_, ++traces_, &mutator, nullptr);
    trace(tracer);
    traceWaiting(tracer);
    tracer.followSoftReferences(SoftReferences::Keep, nullptr);
    steps = tracer.pathTo(space);
  });
  return steps;
}

void Heap::forEachObject(FunctionRef<void(Ref)> visit) const { memory_->forEachObject(false, visit); }

void Heap::forEachObject(Mutator& mutator, FunctionRef<void(Ref)> visit) {
  stopTheWorld(mutator, [&] {
    Tracer tracer(*memory_, ++traces_, nullptr, nullptr);
    trace(tracer);
    tracer.followSoftReferences(SoftReferences::Keep, nullptr);
    memory_->forEachObject(true, visit);
  });
}

Ref Heap::takePendingReference(Mutator& mutator) {
  const std::lock_guard guard(pendingMutex_);
  if (pendingReferences_.empty()) return nullptr;
  Ref reference = pendingReferences_.back();
  pendingReferences_.pop_back();
  return mutator.keep(reference);
}

}  // namespace classload::vm
