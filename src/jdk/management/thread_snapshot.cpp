#include "jdk/management/thread_snapshot.hpp"

#include <algorithm>
#include <unordered_map>

#include "heap/heap.hpp"
#include "jdk/lang/frames.hpp"
#include "loader/loaders.hpp"
#include "model/plugin_state.hpp"
#include "runtime/class_library.hpp"
#include "runtime/fields.hpp"
#include "runtime/monitors.hpp"
#include "runtime/threads.hpp"

namespace classload::vm {
namespace {

using Wait = ThreadSnapshot::Wait;

/// Fills snapshots while the world is stopped.
class Snapshotter {
 public:
  Snapshotter(Thread& asker, const SnapshotOptions& options) : asker_(asker), options_(options) {}

  std::vector<ThreadSnapshot> take() {
    synchronizerClass_ =
        asker_.world().get<Loaders>().bootstrap().findLoaded("java/util/concurrent/locks/AbstractOwnableSynchronizer");
    // No thread can leave the heap meanwhile, so these stay valid.
    std::vector<Thread*> threads;
    asker_.world().get<Threads>().forEach([&](Thread& thread) {
      indexOfId_[thread.id()] = threads.size();
      threads.push_back(&thread);
      ThreadSnapshot& snapshot = snapshots_.emplace_back();
      snapshot.systemId = thread.systemThread.number();
      snapshot.cpuTime = thread.systemThread.cpuTime().value_or(std::chrono::nanoseconds(0));
    });
    for (std::size_t index = 0; index < threads.size(); ++index) {
      readIdentity(*threads[index], snapshots_[index]);
      readFrames(*threads[index], snapshots_[index]);
      readMonitors(*threads[index], snapshots_[index]);
      readWait(*threads[index], snapshots_[index]);
    }
    if (options_.withSynchronizers && synchronizerClass_ != nullptr) findSynchronizers();
    return std::move(snapshots_);
  }

 private:
  void readIdentity(Thread& thread, ThreadSnapshot& snapshot) {
    snapshot.isAsker = &thread == &asker_;
    snapshot.isOfHost = thread.role() == Thread::Role::Host;
    snapshot.name = asker_.world().get<ClassLibrary>().threadName(thread);
    if (thread.owner() != nullptr) snapshot.owner = thread.owner()->name;
    if (const PluginState* acting = thread.hasFrames() ? thread.actingPlugin() : nullptr) {
      snapshot.actingFor = acting->name;
    }
    snapshot.timesBlocked = thread.timesBlocked;
    snapshot.timesWaited = thread.timesWaited;
    snapshot.isDaemon = thread.role() == Thread::Role::JdkService;
    snapshot.object = asker_.keep(thread.object);
    if (snapshot.object == nullptr) return;
    Ref settings = settingsOf(asker_, snapshot.object);
    snapshot.id = getField<std::int64_t>(asker_, snapshot.object, "tid");
    snapshot.isDaemon = getField<bool>(asker_, settings, "daemon");
    snapshot.priority = getField<std::int32_t>(asker_, settings, "priority");
    snapshot.status = getField<ThreadStatus>(asker_, settings, "threadStatus");
  }

  void readFrames(const Thread& thread, ThreadSnapshot& snapshot) {
    thread.walkFrames([&](const FrameInfo& frame) {
      if (isHiddenFrame(*frame.method)) return true;
      snapshot.hasMoreFrames = snapshot.frames.size() == options_.mostFrames;
      if (snapshot.hasMoreFrames) return false;
      asker_.keep(*frame.method->owner->space);
      snapshot.frames.push_back(frame);
      return true;
    });
  }

  void readMonitors(const Thread& thread, ThreadSnapshot& snapshot) {
    const std::vector<FrameInfo>& frames = snapshot.frames;
    for (auto held = thread.heldMonitors().rbegin(); held != thread.heldMonitors().rend(); ++held) {
      if (!Monitors::holds(thread, held->object)) continue;  // released by Object.wait()
      // Inner frames have lower addresses. What a hidden frame holds is shown at its caller.
      const auto frame = std::partition_point(frames.begin(), frames.end(),
                                              [&](const FrameInfo& each) { return each.frame < held->frame; });
      const auto depth = static_cast<std::int32_t>(frame != frames.end() ? frame - frames.begin() : -1);
      snapshot.monitors.push_back({asker_.keep(held->object), depth});
    }
  }

  void readWait(const Thread& thread, ThreadSnapshot& snapshot) {
    if (const AwaitedLock* lock = thread.awaitedLock()) {
      snapshot.wait = Wait::RuntimeLock;
      snapshot.runtimeLock = lock->describe();
      if (const Mutator* holder = lock->holder()) snapshot.holder = indexOf(static_cast<const Thread*>(holder)->id());
    } else if (Ref monitor = thread.awaitedMonitor()) {
      snapshot.wait = Monitors::isBlocked(thread) ? Wait::Monitor : Wait::Notification;
      if (snapshot.wait == Wait::Monitor) snapshot.status = ThreadStatus::Blocked;
      snapshot.awaited = asker_.keep(monitor);
      snapshot.holder = indexOf(Monitors::ownerOf(monitor));
    } else if (snapshot.status == ThreadStatus::Parked || snapshot.status == ThreadStatus::TimedParked) {
      snapshot.awaited = getField(asker_, snapshot.object, "parkBlocker");
      if (snapshot.awaited == nullptr) return;
      snapshot.wait = Wait::Park;
      snapshot.holder = ownerOfSynchronizer(snapshot.awaited);
    }
  }

  void findSynchronizers() {
    asker_.world().get<Heap>().forEachObject([&](Ref object) {
      if (const auto owner = ownerOfSynchronizer(object))
        snapshots_[*owner].synchronizers.push_back(asker_.keep(object));
    });
  }

  std::optional<std::size_t> ownerOfSynchronizer(Ref object) const {
    if (synchronizerClass_ == nullptr || !object->type().isSubclassOf(*synchronizerClass_)) return std::nullopt;
    Ref owner = object->load<Ref>(fieldOf(*synchronizerClass_, "exclusiveOwnerThread").offset);
    const Thread* thread = owner != nullptr ? owner->peer<Thread>() : nullptr;
    return thread != nullptr ? indexOf(thread->id()) : std::nullopt;
  }

  std::optional<std::size_t> indexOf(std::uint32_t threadId) const {
    const auto found = indexOfId_.find(threadId);
    return found != indexOfId_.end() ? std::optional(found->second) : std::nullopt;
  }

  Thread& asker_;
  const SnapshotOptions& options_;
  const RuntimeClass* synchronizerClass_ = nullptr;
  std::vector<ThreadSnapshot> snapshots_;
  std::unordered_map<std::uint32_t, std::size_t> indexOfId_;
};

}  // namespace

std::vector<ThreadSnapshot> snapshotThreads(Thread& asker, const SnapshotOptions& options) {
  std::vector<ThreadSnapshot> snapshots;
  asker.world().get<Heap>().stopTheWorld(asker, [&] { snapshots = Snapshotter(asker, options).take(); });
  return snapshots;
}

std::vector<std::vector<std::size_t>> findDeadlocks(const std::vector<ThreadSnapshot>& threads, bool onlyMonitors) {
  const auto holderFor = [&](const ThreadSnapshot& thread) {
    const bool needsHolder = onlyMonitors ? thread.wait == Wait::Monitor : thread.wait != Wait::Notification;
    return needsHolder ? thread.holder : std::nullopt;
  };
  std::vector<std::vector<std::size_t>> cycles;
  std::vector<bool> isSeen(threads.size());
  for (std::size_t start = 0; start < threads.size(); ++start) {
    std::vector<std::size_t> chain;
    std::optional<std::size_t> next = start;
    for (; next && !isSeen[*next]; next = holderFor(threads[*next])) {
      isSeen[*next] = true;
      chain.push_back(*next);
    }
    if (!next) continue;
    chain.erase(chain.begin(), std::find(chain.begin(), chain.end(), *next));
    // As on HotSpot, a thread that waits for itself is no deadlock: another thread may release such a lock.
    if (chain.size() > 1) cycles.push_back(std::move(chain));
  }
  return cycles;
}

}  // namespace classload::vm
