#include "runtime/call_budget.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace classload::vm {
namespace {

/// Has the thread poll soon after `left` more instructions.
void pollAfter(CallBudget& budget, std::uint64_t left) {
  if (left < CallBudget::kSlice) budget.pollWithin(static_cast<std::int64_t>(left) + 1);
}

}  // namespace

CallLimits CallLimits::orElse(const CallLimits& defaults) const {
  return {.instructions = instructions != 0 ? instructions : defaults.instructions,
          .callTime = callTime != Clock::duration::zero() ? callTime : defaults.callTime,
          .stackBytes = stackBytes != 0 ? stackBytes : defaults.stackBytes};
}

void CallBudget::countFuel() {
  burnt_ += counted_ - fuel_;
  counted_ = fuel_;
}

void CallBudget::refuel(std::int64_t instructions) {
  countFuel();
  // With no fuel, the next branch must poll. A jump forward earns fuel, so the level has to be well below zero.
  constexpr std::int64_t kEmpty = -(std::int64_t{1} << 40);
  counted_ = fuel_ = instructions == 0 ? kEmpty : instructions * kFuelPerInstruction;
}

void CallBudget::pollWithin(std::int64_t instructions) {
  if (instructions * kFuelPerInstruction < fuel_) refuel(instructions);
}

void Allowance::restart(CallBudget& budget) {
  if (limits_.instructions != 0) {
    instructionsBefore_ = budget.instructionsRun();
    pollAfter(budget, limits_.instructions);
  }
  if (limits_.callTime != Clock::duration::zero()) deadline_ = Clock::now() + limits_.callTime - budget.forgivenTime();
}

Deadline Allowance::deadline(const CallBudget& budget) const {
  return deadline_ == kNever ? kNever : deadline_ + budget.forgivenTime();
}

std::optional<LimitExceeded> Allowance::breach(CallBudget& budget) const {
  if (limits_.instructions != 0) {
    const std::uint64_t run = std::max<std::int64_t>(0, budget.instructionsRun() - instructionsBefore_);
    if (run > limits_.instructions) {
      return LimitExceeded(Limit::Instructions,
                           concat("over the limit of ", limits_.instructions, " instructions for a call"));
    }
    pollAfter(budget, limits_.instructions - run);
  }
  if (deadline_ != kNever && Clock::now() >= deadline(budget)) {
    const auto allowed = std::chrono::duration_cast<std::chrono::milliseconds>(limits_.callTime);
    return LimitExceeded(Limit::CallTime, concat("over the limit of ", allowed.count(), " ms for a call"));
  }
  return std::nullopt;
}

}  // namespace classload::vm
