#pragma once

#include <atomic>

#include "runtime/thread.hpp"

namespace classload::vm {

/// A stage of start-up that must not run twice. Other threads wait for it, so it may need no class whose initializer
/// could ask for it. A stage that can simply be repeated should be, and let the first result win.
class Once {
 public:
  /// Runs `stage` in an ExemptScope unless that has been done. False means that this thread is inside it already.
  /// A stage that throws is tried again by the next caller.
  bool run(Thread& thread, FunctionRef<void()> stage);
  bool isDone() const { return done_.load(std::memory_order_acquire); }

 private:
  std::atomic<bool> done_{false};
  std::atomic<const Thread*> runner_{nullptr};
};

/// An object that lives as long as the Runtime. Threads that race each make one, and the first is kept.
class LazyObject {
 public:
  /// `make` runs in an ExemptScope.
  Ref get(Thread& thread, FunctionRef<Ref()> make);

 private:
  std::atomic<Ref> object_{nullptr};
};

}  // namespace classload::vm
