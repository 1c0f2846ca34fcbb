#pragma once

#include <algorithm>
#include <list>
#include <mutex>
#include <unordered_map>

#include "heap/mutator.hpp"

namespace classload::vm {

/// The threads that are waiting, in one queue for each key. A key is any address, so objects and classes need no wait
/// queue of their own. Waking a thread leaves it in its queue. Thread-safe.
class WaitingRoom {
  struct Waiter {
    Waiter(Mutator& waiting, const void* awaited) : mutator(waiting), key(awaited) {}

    Mutator& mutator;
    std::atomic<const void*> key;
  };
  using Queue = std::list<Waiter>;

 public:
  /// A thread's place in a queue, from which it can be moved to another.
  class Ticket {
   public:
    Ticket(WaitingRoom& room, const void* key, Mutator& waiter) : room_(room), place_(room.enqueue(key, waiter)) {}
    Ticket(const Ticket&) = delete;
    Ticket& operator=(const Ticket&) = delete;
    ~Ticket() {
      const std::lock_guard guard(room_.mutex_);
      room_.erase(place_);
    }

    const void* key() const { return place_->key; }
    /// Goes to the end of the queue of `to`. False if it is in that queue already.
    bool moveTo(const void* to) {
      const std::lock_guard guard(room_.mutex_);
      if (key() == to) return false;
      room_.move(place_, to);
      return true;
    }

   private:
    WaitingRoom& room_;
    Queue::iterator place_;
  };

  // These two do nothing for a null key.
  void add(const void* key, Mutator& waiter) {
    if (key != nullptr) enqueue(key, waiter);
  }
  void remove(const void* key, Mutator& waiter) {
    if (key == nullptr) return;
    const std::lock_guard guard(mutex_);
    Queue& queue = queues_.at(key);
    erase(std::find_if(queue.begin(), queue.end(), [&](const Waiter& each) { return &each.mutator == &waiter; }));
  }

  void wakeFirst(const void* key) {
    const std::lock_guard guard(mutex_);
    if (const auto found = queues_.find(key); found != queues_.end()) found->second.front().mutator.wake();
  }

  void wakeAll(const void* key) {
    const std::lock_guard guard(mutex_);
    const auto found = queues_.find(key);
    if (found == queues_.end()) return;
    for (const Waiter& each : found->second) each.mutator.wake();
  }

  /// Moves the first waiter of `from` to the end of the queue of `to` without waking it, and passes it to `onMoved`
  /// with a lock held. False if there is none.
  bool moveFirst(const void* from, const void* to, FunctionRef<void(Mutator&)> onMoved) {
    const std::lock_guard guard(mutex_);
    const auto found = queues_.find(from);
    if (found == queues_.end()) return false;
    const auto first = found->second.begin();
    move(first, to);
    onMoved(first->mutator);
    return true;
  }

 private:
  Queue::iterator enqueue(const void* key, Mutator& waiter) {
    Queue arrival;
    const auto place = arrival.emplace(arrival.end(), waiter, key);
    const std::lock_guard guard(mutex_);
    Queue& queue = queues_[key];
    queue.splice(queue.end(), arrival);
    return place;
  }

  void erase(Queue::iterator place) {
    const auto queue = queues_.find(place->key);
    queue->second.erase(place);
    if (queue->second.empty()) queues_.erase(queue);
  }

  void move(Queue::iterator place, const void* to) {
    Queue& target = queues_[to];
    const auto source = queues_.find(place->key.exchange(to));
    target.splice(target.end(), source->second, place);
    if (source->second.empty()) queues_.erase(source);
  }

  std::mutex mutex_;
  /// None is empty.
  std::unordered_map<const void*, Queue> queues_;
};

}  // namespace classload::vm
