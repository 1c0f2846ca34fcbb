#pragma once

#include <classload/errors.hpp>

#include <optional>

#include "heap/mutator.hpp"

namespace classload::vm {

/// What one call may use. Zero means "no limit".
struct CallLimits {
  std::uint64_t instructions = 0;
  Clock::duration callTime{};
  std::size_t stackBytes = 0;

  /// These limits, with each zero filled in from `defaults`.
  CallLimits orElse(const CallLimits& defaults) const;
};

/// The instructions that a thread has run, and the time for which no limit has applied to it.
///
/// The interpreter burns *fuel* and polls when it runs out, a few thousand times a second. That one counter serves
/// safepoints, limits and cancellation, so that none of them needs a timer thread or a signal.
class CallBudget {
 public:
  /// Fuel is counted in bytes of translated code, where 16 bytes do the work of about two bytecodes.
  static constexpr std::int64_t kFuelPerInstruction = 8;
  /// The instructions between two polls, unless a limit is nearer.
  static constexpr std::int64_t kSlice = 50'000;

  /// These two return whether a poll is due.
  bool burn(std::int64_t fuel) { return (fuel_ -= fuel) < 0; }
  bool spend(std::int64_t instructions) { return burn(instructions * kFuelPerInstruction); }
  /// For compiled code, which burns it in a register and stores it back.
  std::int64_t& fuel() { return fuel_; }

  /// Counts the fuel burnt so far, and sets the instructions until the next poll. With 0, the next branch polls.
  void refuel(std::int64_t instructions);
  /// The same, unless that poll would be later than the one that is planned.
  void pollWithin(std::int64_t instructions);
  void countFuel();
  /// Does not count the fuel that was burnt since countFuel().
  void forgiveFuel() { counted_ = fuel_; }
  void forgiveTime(Clock::duration time) { forgivenTime_ += time; }

  std::int64_t instructionsRun() const { return (burnt_ + counted_ - fuel_) / kFuelPerInstruction; }
  Clock::duration forgivenTime() const { return forgivenTime_; }

 private:
  std::int64_t fuel_ = 0;
  std::int64_t counted_ = 0;  // what fuel_ was when it was last counted
  std::int64_t burnt_ = 0;
  Clock::duration forgivenTime_{};
};

/// Limits, and the point in a thread's work from which they count.
class Allowance {
 public:
  Allowance() = default;
  /// It does not count before restart().
  explicit Allowance(const CallLimits& limits) : limits_(limits) {}

  const CallLimits& limits() const { return limits_; }
  bool isLimited() const { return limits_.instructions != 0 || limits_.callTime != Clock::duration::zero(); }
  /// Gives the full amount from now on.
  void restart(CallBudget& budget);

  Deadline deadline(const CallBudget& budget) const;
  /// If nothing is breached, it has the thread poll before the instructions run out.
  std::optional<LimitExceeded> breach(CallBudget& budget) const;

 private:
  CallLimits limits_;
  std::int64_t instructionsBefore_ = 0;
  Deadline deadline_ = kNever;  // less the time that had been forgiven at the start
};

}  // namespace classload::vm
