// Unloading (JLS 12.7). The collector finds the spaces that nothing reaches while the world is stopped; they are taken
// off the lists there, and destroyed once it runs again, since that calls the host.

#include <algorithm>
#include <exception>

#include "base/scope_exit.hpp"
#include "base/text.hpp"
#include "heap/lent_memory_use.hpp"
#include "loader/constraints.hpp"
#include "loader/events.hpp"
#include "loader/loaders.hpp"
#include "loader/tables.hpp"

namespace classload::vm {
namespace {

template <class Owned, class IsLive>
void moveDead(std::vector<std::unique_ptr<Owned>>& living, std::vector<std::unique_ptr<Owned>>& dead, IsLive isLive) {
  for (std::unique_ptr<Owned>& owned : living) {
    if (!isLive(*owned)) dead.push_back(std::move(owned));
  }
  std::erase(living, nullptr);
}

/// A subscriber that throws costs no later event its delivery.
void publishAll(const EventBus& bus, const std::vector<Event>& events) {
  std::exception_ptr firstFailure;
  for (const Event& event : events) {
    try {
      bus.publish(event);
    } catch (...) {
      if (!firstFailure) firstFailure = std::current_exception();
    }
  }
  if (firstFailure) std::rethrow_exception(firstFailure);
}

}  // namespace

void Loaders::Population::destroy() {
  hiddenSpaces.clear();
  // Children go before their parents, which are older.
  while (!loaders.empty()) loaders.pop_back();
}

void Loaders::traceRoots(Tracer& tracer) {
  for (Loader* loader : builtIn_) {
    if (tracer.wantsNames()) tracer.nameRoots(concat("loader \"", loader->name(), '"'));
    tracer.mark(loader->space());
  }
  // The other parts have forgotten the dead by the time of dropUnreached(), so that must not run out of memory.
  const std::lock_guard guard(mutex_);
  doomed_.loaders.reserve(doomed_.loaders.size() + living_.loaders.size());
  doomed_.hiddenSpaces.reserve(doomed_.hiddenSpaces.size() + living_.hiddenSpaces.size());
}

void Loaders::traceWaiting(Tracer& tracer) {
  const std::lock_guard guard(mutex_);
  reachedLoaders_ = static_cast<std::size_t>(std::ranges::count_if(
      living_.loaders, [&](const std::unique_ptr<Loader>& loader) { return tracer.isLive(loader->space()); }));
}

void Loaders::dropUnreached(const Tracer& tracer) {
  const std::lock_guard guard(mutex_);
  const std::size_t loadersBefore = living_.loaders.size();
  moveDead(living_.loaders, doomed_.loaders, [&](Loader& loader) {
    if (tracer.isLive(loader.space())) return true;
    unloadedCount_ += tablesOf(loader).definedCount;
    refundClassMemory(loader.space());
    return false;
  });
  moveDead(living_.hiddenSpaces, doomed_.hiddenSpaces, [&](const ClassSpace& space) {
    if (tracer.isLive(space)) return true;
    refundClassMemory(space);
    return false;
  });
  hasWaitingLoaders_ = living_.loaders.size() > reachedLoaders_;
  if (living_.loaders.size() != loadersBefore) constraints_->dropUnreached(tracer);
}

std::vector<Event> Loaders::Population::unloadedEvents() const {
  std::vector<Event> events;
  const auto addAll = [&](const ClassSpace& space) {
    for (const RuntimeClass* type : space.classes()) events.push_back(eventAbout(EventKind::Unloaded, *type));
  };
  for (const std::unique_ptr<ClassSpace>& space : hiddenSpaces) addAll(*space);
  for (auto loader = loaders.rbegin(); loader != loaders.rend(); ++loader) addAll((*loader)->space());
  return events;
}

void Loaders::afterCollection(Mutator& mutator) {
  if (LentMemoryUse::isOnThisThread()) return;
  Population dead;
  std::vector<Event> events;
  std::uint64_t number = 0;
  {
    const std::lock_guard guard(mutex_);
    if (doomed_.empty()) return;
    number = ++unloadingsBegun_;
    unloadings_.push_back({&mutator, number});
    std::swap(dead, doomed_);
  }
  const ScopeExit finish([&] {
    {
      const std::lock_guard guard(mutex_);
      std::erase_if(unloadings_, [&](const Unloading& unloading) { return unloading.number == number; });
    }
    mutator.wakeAll(this);
  });
  const ScopeExit destroy([&] {
    const SafeRegion safe(mutator);
    dead.destroy();
  });
  // A hidden class may be dead while its loader lives, and another thread may unload that loader once this one is safe.
  if (world_.events.active()) events = dead.unloadedEvents();
  const SafeRegion safe(mutator);
  publishAll(world_.events, events);
}

void Loaders::collect(Mutator& mutator, SoftReferences soft) {
  Heap& heap = world_.get<Heap>();
  heap.collect(mutator, soft);
  // A finalizer may leave more finalizers and references behind, but one that always does must not keep us here.
  for (int rounds = soft == SoftReferences::Keep ? 0 : 3; rounds > 0 && hasWaitingLoaders_; --rounds) {
    heap.awaitCleanUp(mutator);
    heap.collect(mutator, soft);
  }
  awaitUnloadings(mutator);
}

void Loaders::awaitUnloadings(Mutator& mutator) {
  std::uint64_t latest = 0;
  {
    const std::lock_guard guard(mutex_);
    // Called from a destructor or a subscriber, it could wait for a thread that waits for this one.
    const auto isOwn = [&](const Unloading& unloading) { return unloading.thread == &mutator; };
    if (std::any_of(unloadings_.begin(), unloadings_.end(), isOwn)) return;
    latest = unloadingsBegun_;
  }
  mutator.waitUntil(this, [&] {
    const std::lock_guard guard(mutex_);
    return unloadings_.empty() || unloadings_.front().number > latest;
  });
}

}  // namespace classload::vm
