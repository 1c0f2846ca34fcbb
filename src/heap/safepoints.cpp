#include "heap/safepoints.hpp"

#include <algorithm>

#include "base/scope_exit.hpp"

namespace classload::vm {

void Safepoints::add(Mutator& mutator) {
  const std::lock_guard guard(mutex_);
  mutator.placeInSafepoints_ = mutators_.size();
  mutators_.push_back(&mutator);
}

void Safepoints::remove(Mutator& mutator) {
  const std::lock_guard guard(mutex_);
  mutators_.back()->placeInSafepoints_ = mutator.placeInSafepoints_;
  mutators_[mutator.placeInSafepoints_] = mutators_.back();
  mutators_.pop_back();
}

void Safepoints::reportSafe() {
  const std::lock_guard guard(mutex_);
  changed_.notify_all();
}

void Safepoints::awaitEndOfStop() {
  std::unique_lock guard(mutex_);
  changed_.wait(guard, [&] { return !requested_.load(); });
}

void Safepoints::stop(Mutator& stopper, FunctionRef<void()> action) {
  while (requested_.exchange(true)) stopper.safepoint();
  std::unique_lock guard(mutex_);
  const ScopeExit resume([&] {
    requested_ = false;
    changed_.notify_all();
  });
  const auto holdsUp = [&](const Mutator* other) { return other != &stopper && isRunning(*other); };
  while (std::any_of(mutators_.begin(), mutators_.end(), holdsUp))
    changed_.wait_for(guard, std::chrono::milliseconds(1));
  action();
}

}  // namespace classload::vm
