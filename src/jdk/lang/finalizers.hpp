#pragma once

#include <deque>
#include <list>
#include <mutex>

#include "heap/heap.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

/// Calls finalize() on the objects that have become unreachable (JLS 12.6). Each plug-in has a queue of its own, so
/// that a finalizer which never returns holds up no other plug-in's. A queue has a thread only while it has work.
/// Thread-safe.
class Finalizers final : public CollectionParticipant {
 public:
  explicit Finalizers(World& world) { world.get<Heap>().addParticipant(*this); }

  /// Does nothing if the class of `object` has no finalizer.
  void add(Thread& thread, Ref object);
  /// Whether any object has ever been added.
  bool isInUse() const { return isInUse_.load(std::memory_order_relaxed); }
  /// Waits for the finalizers that are due, but not for a queue that is stuck.
  void await(Thread& thread, Clock::duration atMost);

  void traceWaiting(Tracer& tracer) override;
  void afterCollection(Mutator& mutator) override;
  void awaitCleanUp(Mutator& mutator) override;

 private:
  struct Finalizable {
    Ref object;
    std::weak_ptr<PluginState> plugin;
  };
  struct Queue {
    /// Null for the objects of no plug-in.
    std::shared_ptr<PluginState> plugin;
    std::deque<Ref> due{};
    /// It stays in the list for as long as this is set.
    bool isServed = false;
    const Thread* server = nullptr;
    Clock::time_point lastProgress{};
  };

  Queue& queueOf(const std::shared_ptr<PluginState>& plugin);
  void findDue(Tracer& tracer);
  void startServer(Thread& starter, Queue& queue);
  void serve(Thread& thread, Queue& queue);
  Ref takeNext(Thread& thread, Queue& queue);
  Deadline nextGivingUp(const Thread& waiter) const;

  std::atomic<bool> isInUse_{false};
  mutable std::mutex mutex_;
  std::vector<Finalizable> watched_;
  std::list<Queue> queues_;
};

}  // namespace classload::vm
