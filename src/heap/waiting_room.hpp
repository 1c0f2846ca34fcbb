#pragma once

#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "heap/mutator.hpp"

namespace classload::vm {

/// The threads that are waiting, by key. A key is any address, so objects and classes need no wait queue of their own.
/// Thread-safe.
class WaitingRoom {
 public:
  void add(const void* key, Mutator& waiter) {
    const std::lock_guard guard(mutex_);
    waiters_.emplace(key, &waiter);
  }

  void remove(const void* key, Mutator& waiter) {
    const std::lock_guard guard(mutex_);
    const auto [first, last] = waiters_.equal_range(key);
    waiters_.erase(std::find_if(first, last, [&](const auto& entry) { return entry.second == &waiter; }));
  }

  void wakeAll(const void* key) {
    const std::lock_guard guard(mutex_);
    const auto [first, last] = waiters_.equal_range(key);
    std::for_each(first, last, [](const auto& entry) { entry.second->wake(); });
  }

 private:
  std::mutex mutex_;
  std::unordered_multimap<const void*, Mutator*> waiters_;
};

}  // namespace classload::vm
