#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>

namespace classload::vm {

/// Decides how many bytes may be allocated before the next collection.
///
/// The usual answer is as many as have survived. A program that makes garbage quickly would then spend much of its time
/// marking the same survivors again, so it gets more room, within a bound.
class GrowthPolicy {
 public:
  using Duration = std::chrono::duration<double>;

  static constexpr std::size_t kLeastGrowth = std::size_t{8} << 20;

  /// One collection, and the time since the one before it.
  struct Cycle {
    /// False for a collection that was asked for.
    bool isForAllocation;
    std::size_t allocatedBytes;
    Duration running;
    Duration pause;
    std::size_t survivingBytes;
  };

  /// `limitBytes` is the heap's.
  explicit GrowthPolicy(std::size_t limitBytes) : mostExtra_(std::min(limitBytes / 8, kMostExtra)) {}

  std::size_t growth() const { return growth_; }
  /// How much of that is more than usual.
  std::size_t extra() const { return growth_ - usual_; }

  /// How much freed memory is worth keeping. The growth varies, and pages that go back would soon fault again.
  std::size_t spare() const { return wasDue_ ? most_ : usual_; }
  /// Whether the last collection came because the heap had filled, and not by request or for memory outside it.
  bool wasDue() const { return wasDue_; }

  void plan(const Cycle& cycle) {
    usual_ = std::max(kLeastGrowth, cycle.survivingBytes);
    most_ = std::clamp(kMostPerSurvivor * cycle.survivingBytes, usual_, usual_ + mostExtra_);
    wasDue_ = cycle.isForAllocation && cycle.allocatedBytes >= growth_ / 2;
    if (!wasDue_ || cycle.running <= Duration::zero()) {
      growth_ = usual_;
      return;
    }
    const double wanted = static_cast<double>(cycle.allocatedBytes) * kRunningPerPause * (cycle.pause / cycle.running);
    growth_ = static_cast<std::size_t>(std::clamp(wanted, static_cast<double>(usual_), static_cast<double>(most_)));
  }

 private:
  /// The program should run so many times as long as it pauses.
  static constexpr double kRunningPerPause = 32;
  static constexpr std::size_t kMostPerSurvivor = 6;
  static constexpr std::size_t kMostExtra = std::size_t{128} << 20;

  std::size_t mostExtra_;
  std::size_t usual_ = kLeastGrowth;
  std::size_t growth_ = kLeastGrowth;
  std::size_t most_ = kLeastGrowth;
  bool wasDue_ = false;
};

}  // namespace classload::vm
