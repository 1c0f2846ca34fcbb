#include "heap/heap.hpp"

#include "base/errors.hpp"
#include "heap/object_memory.hpp"
#include "heap/root_list.hpp"
#include "heap/safepoints.hpp"
#include "heap/waiting_room.hpp"

namespace classload::vm {
namespace {

constexpr std::size_t kRunBytes = 8192;
/// The next collection runs once as many bytes have been allocated as survived the last one, but at least this many.
constexpr std::size_t kLeastGrowth = std::size_t{8} << 20;
/// How far the heap may exceed its limit while the JDK starts up or an OutOfMemoryError is being created.
constexpr std::size_t kReserveBytes = std::size_t{64} << 20;

}  // namespace

Heap::Heap(const HeapSettings& settings)
    : settings_(settings),
      memory_(std::make_unique<ObjectMemory>()),
      safepoints_(std::make_unique<Safepoints>()),
      waitingRoom_(std::make_unique<WaitingRoom>()),
      globalRoots_(std::make_shared<RootList>()),
      nextCollectionAt_(kLeastGrowth) {
  if (settings_.limitBytes == 0 || settings_.limitBytes > SIZE_MAX / 4) settings_.limitBytes = SIZE_MAX / 4;
}

Heap::~Heap() = default;

std::size_t Heap::usedBytes() const { return memory_->usedBytes(); }

std::byte* Heap::allocate(Mutator& mutator, std::size_t bytes) {
  mutator.countWork(bytes / 64);
  mutator.safepoint();
  if (isCollectionDue(bytes)) collect(mutator);
  std::size_t limit = settings_.limitBytes;
  if (usedBytes() + bytes > limit && mutator.isExemptFromLimits()) limit += kReserveBytes;
  for (const SoftReferences soft : {SoftReferences::Keep, SoftReferences::Clear}) {
    if (std::byte* memory = tryAllocate(mutator, bytes, limit)) return memory;
    collect(mutator, soft);
  }
  // A heap that is nearly full would be collected again after every few objects.
  if (std::byte* memory = tryAllocate(mutator, bytes, limit - limit / 64)) return memory;
  throwOutOfMemory();
}

void Heap::throwOutOfMemory(std::string_view message) const {
  if (settings_.onExhausted) settings_.onExhausted(message);
  throwJava("java.lang.OutOfMemoryError", std::string(message));
}

std::byte* Heap::tryAllocate(Mutator& mutator, std::size_t bytes, std::size_t limit) {
  if (usedBytes() + bytes > limit) return nullptr;
  if (bytes > kLargestCell) return memory_->takeLarge(bytes);
  FreeRun& run = mutator.runs_[sizeClassOf(bytes)];
  run = memory_->takeRun(sizeClassOf(bytes), settings_.stressInterval != 0 ? 0 : kRunBytes);
  return run.take();
}

bool Heap::isCollectionDue(std::size_t moreBytes) {
  if (settings_.stressInterval != 0 && ++slowAllocations_ % settings_.stressInterval == 0) return true;
  return usedBytes() + pressure_ + std::min(moreBytes, kLeastGrowth / 2) > nextCollectionAt_;
}

void Heap::addPressure(Mutator& mutator, std::size_t bytes) {
  pressure_ += bytes;
  if (isCollectionDue(0)) collect(mutator);
}

void Heap::stopTheWorld(Mutator& mutator, FunctionRef<void()> action) { safepoints_->stop(mutator, action); }

void Heap::collect(Mutator& mutator, SoftReferences soft, const PluginState* shortOfMemory) {
  stopTheWorld(mutator, [&] {
    Tracer tracer(*memory_, ++traces_, nullptr, nullptr);
    trace(tracer);
    tracer.followSoftReferences(soft, shortOfMemory);
    clearReferences(tracer, true);
    for (CollectionParticipant* participant : participants_) participant->dropUnreached(tracer);
    for (Mutator* each : safepoints_->mutators()) each->runs_ = {};
    memory_->sweep(settings_.stressInterval != 0);
    pressure_ = 0;
    nextCollectionAt_ = usedBytes() + std::max(kLeastGrowth, usedBytes());
  });
  mutator.checkLimitsSoon();
  for (CollectionParticipant* participant : participants_) participant->afterCollection(mutator);
}

void Heap::trace(Tracer& tracer) {
  memory_->clearMarks();
  globalRoots_->trace(tracer);
  for (Mutator* each : safepoints_->mutators()) each->traceRoots(tracer);
  for (CollectionParticipant* participant : participants_) participant->traceRoots(tracer);
  const std::lock_guard guard(pendingMutex_);
  tracer.nameRoots("a reference that waits to be enqueued");
  for (Ref reference : pendingReferences_) tracer.mark(reference);
  tracer.drain();
}

void Heap::clearReferences(Tracer& tracer, bool /*phantomsToo*/) {
  const std::lock_guard guard(pendingMutex_);
  pendingReferences_.reserve(pendingReferences_.size() + tracer.references_.size());  // so that none is lost
  for (Ref reference : tracer.references_) {
    if (tracer.isLive(reference->peer<HeapObject>())) continue;
    reference->setPeer(nullptr);
    pendingReferences_.push_back(reference);
  }
}

std::vector<std::string> Heap::pathTo(Mutator& mutator, const ClassSpace& space) {
  std::vector<std::string> steps;
  stopTheWorld(mutator, [&] {
    Tracer tracer(*memory_, ++traces_, &mutator, nullptr);
    trace(tracer);
    tracer.followSoftReferences(SoftReferences::Keep, nullptr);
    steps = tracer.pathTo(space);
  });
  return steps;
}

Ref Heap::takePendingReference(Mutator& mutator) {
  const std::lock_guard guard(pendingMutex_);
  if (pendingReferences_.empty()) return nullptr;
  Ref reference = pendingReferences_.back();
  pendingReferences_.pop_back();
  return mutator.keep(reference);
}

}  // namespace classload::vm
