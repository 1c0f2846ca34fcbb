#include "runtime/call_budget.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace classload::vm {

void CallBudget::restart() {
  forgiveFuel();
  burnt_ = 0;
  grace_ = kGracePolls;
  if (callTime_ != Clock::duration::zero()) {
    const Deadline now = Clock::now();
    deadline_ = callTime_ < kNever - now ? now + callTime_ : kNever;
  }
  refuel();
}

void CallBudget::countFuel() {
  burnt_ += counted_ - fuel_;
  counted_ = fuel_;
}

void CallBudget::refuel(std::int64_t instructions) {
  countFuel();
  if (instructions_ != 0 && instructions_ < INT64_MAX / 2) {
    const std::int64_t left = static_cast<std::int64_t>(instructions_) - burnt_ / kFuelPerInstruction;
    if (left >= 0) instructions = std::min(instructions, left + 1);
  }
  // With no fuel, the next branch must poll. A jump forward earns fuel, so the level has to be well below zero.
  constexpr std::int64_t kEmpty = -(std::int64_t{1} << 40);
  counted_ = fuel_ = instructions == 0 ? kEmpty : instructions * kFuelPerInstruction;
}

void CallBudget::forgiveTime(Clock::duration time) {
  if (time < kNever - deadline_) deadline_ += time;
}

std::optional<LimitExceeded> CallBudget::breach() const {
  if (cancelled_) return LimitExceeded(Limit::Cancelled, "the call was cancelled");
  if (instructions_ != 0 && burnt_ > 0 && static_cast<std::uint64_t>(burnt_ / kFuelPerInstruction) > instructions_) {
    return LimitExceeded(Limit::Instructions, concat("over the limit of ", instructions_, " instructions for a call"));
  }
  if (deadline_ != kNever && Clock::now() >= deadline_) {
    const auto allowed = std::chrono::duration_cast<std::chrono::milliseconds>(callTime_);
    return LimitExceeded(Limit::CallTime, concat("over the limit of ", allowed.count(), " ms for a call"));
  }
  return std::nullopt;
}

}  // namespace classload::vm
