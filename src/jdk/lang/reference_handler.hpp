#pragma once

#include <deque>
#include <mutex>

#include "heap/heap.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

/// Enqueues the References that the collector has cleared, and runs the JDK's own cleaning actions. It stands for
/// HotSpot's Reference Handler and Common-Cleaner, on one daemon that starts when it first has work. If an
/// action ends the daemon, a new one goes on with the next reference. Thread-safe.
class ReferenceHandler final : public CollectionParticipant {
 public:
  explicit ReferenceHandler(World& world) { world.get<Heap>().addParticipant(*this); }

  /// What would go into `queue` is cleaned at once instead. The caller keeps it alive.
  void setCommonCleanerQueue(Ref queue) { commonCleanerQueue_ = queue; }
  /// Gives the daemon a moment to finish what it has. False if it had nothing.
  bool awaitIdle(Thread& thread);

  void traceWaiting(Tracer& tracer) override;
  void afterCollection(Mutator& mutator) override;
  void awaitCleanUp(Mutator& mutator) override { awaitIdle(Thread::of(mutator)); }

 private:
  bool isIdle() const;
  void startDaemon(Thread& starter);
  void serve(Thread& thread);
  void handleNext(Thread& thread);
  void handle(Thread& thread, Ref reference) const;

  std::atomic<Ref> commonCleanerQueue_{nullptr};
  std::atomic<bool> started_{false};
  mutable std::mutex mutex_;
  std::deque<Ref> work_;
  /// The daemon, while it handles a reference.
  const Thread* busy_ = nullptr;
};

}  // namespace classload::vm
