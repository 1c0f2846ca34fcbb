#pragma once

#include <classload/errors.hpp>

#include <atomic>
#include <optional>

#include "heap/mutator.hpp"

namespace classload::vm {

/// Zero means "no limit", but for the stack.
struct ThreadLimits {
  std::size_t stackBytes = std::size_t{1} << 20;
  std::size_t threads = 0;
  std::uint64_t instructions = 0;
  Clock::duration callTime{};
};

/// The instructions and the time that a thread's outermost call has used.
///
/// The interpreter burns *fuel* and polls when it runs out, a few thousand times a second. That one counter serves
/// safepoints, limits and cancellation, so that none of them needs a timer thread or a signal.
class CallBudget {
 public:
  /// Fuel is counted in bytes of translated code, where 16 bytes do the work of about two bytecodes.
  static constexpr std::int64_t kFuelPerInstruction = 8;

  explicit CallBudget(const ThreadLimits& limits) : instructions_(limits.instructions), callTime_(limits.callTime) {}

  void beginCall() {
    cancelled_.store(false, std::memory_order_relaxed);
    if (instructions_ != 0 || callTime_ != Clock::duration::zero() || grace_ != kGracePolls) restart();
  }
  /// Gives the full allowance again.
  void restart();
  /// Any thread may call it.
  void cancel() { cancelled_ = true; }

  /// These two return whether a poll is due.
  bool burn(std::int64_t fuel) { return (fuel_ -= fuel) < 0; }
  bool spend(std::int64_t instructions) { return burn(instructions * kFuelPerInstruction); }

  /// Counts the fuel burnt so far, and sets what is left until the next poll: at most `instructions`.
  void refuel(std::int64_t instructions = kSlice);
  /// Does not charge the call for the fuel that was burnt since countFuel().
  void forgiveFuel() { counted_ = fuel_; }
  void forgiveTime(Clock::duration time);
  void countFuel();

  Deadline deadline() const { return deadline_; }
  std::optional<LimitExceeded> breach() const;
  /// Whether a call that is over a limit may go on for one more poll.
  bool takeGrace() { return grace_ > 0 && --grace_ > 0; }

 private:
  static constexpr std::int64_t kSlice = 50'000;
  static constexpr int kGracePolls = 20'000;

  std::int64_t fuel_ = 0;
  std::int64_t counted_ = 0;  // what fuel_ was when it was last counted
  std::int64_t burnt_ = 0;
  std::uint64_t instructions_;
  Clock::duration callTime_;
  Deadline deadline_ = kNever;
  int grace_ = kGracePolls;
  std::atomic<bool> cancelled_{false};
};

}  // namespace classload::vm
