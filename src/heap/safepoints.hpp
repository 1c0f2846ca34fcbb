#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <vector>

#include "heap/mutator.hpp"

namespace classload::vm {

/// Stops the world. A thread sets its `running` flag and then reads the stop request. The stopping thread sets the
/// request and then reads the flags. One of the two therefore always sees the other. Clearing the flag needs no fence:
/// the stopping thread may miss the change, but it polls again soon.
class Safepoints {
 public:
  /// Any thread may ask.
  static bool isRunning(const Mutator& mutator) { return mutator.running_.load(); }

  void add(Mutator& mutator);
  void remove(Mutator& mutator);

  /// Set while a stop is wanted or under way.
  const std::atomic<bool>& request() const { return requested_; }
  /// For a thread that has become safe while a stop is requested.
  void reportSafe();
  void awaitEndOfStop();

  /// Runs `action` once every thread but `stopper` is safe. Meanwhile mutators() does not change.
  void stop(Mutator& stopper, FunctionRef<void()> action);
  const std::vector<Mutator*>& mutators() const { return mutators_; }

 private:
  std::atomic<bool> requested_{false};
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Mutator*> mutators_;
};

}  // namespace classload::vm
