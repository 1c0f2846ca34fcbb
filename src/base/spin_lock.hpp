#pragma once

#include <atomic>

#include "os/scheduler.hpp"

namespace classload::vm {

/// A one-byte lock for sections that are nearly always short, where sleeping would cost more than the work.
class SpinLock {
 public:
  void lock() noexcept {
    while (held_.exchange(true, std::memory_order_acquire)) {
      for (int spins = 0; held_.load(std::memory_order_relaxed); ++spins) {
        if (spins > kSpinsBeforeYield) os::yieldProcessor();
      }
    }
  }
  void unlock() noexcept { held_.store(false, std::memory_order_release); }

 private:
  static constexpr int kSpinsBeforeYield = 500;
  std::atomic<bool> held_{false};
};

}  // namespace classload::vm
