#include "jit/generate/joins.hpp"

#include <algorithm>

#include "interp/liveness.hpp"

namespace classload::vm::jit {
namespace {

/// The body of a loop needs some registers for passing values.
constexpr std::size_t kRegistersLeftToLoopBody = 2;

/// Gives out registers. Slots share one only if they have the same value.
class Assignment {
 public:
  bool tryToGive(Reg reg, Value& value) {
    if (reg == Reg::None || (holders_[numberOf(reg)] != 0 && holders_[numberOf(reg)] != value.id)) return false;
    holders_[numberOf(reg)] = value.id;
    value.reg = reg;
    return true;
  }

  bool tryToGive(RegisterKind kind, Value& value) {
    return std::ranges::any_of(registersOf(kind), [&](Reg reg) { return tryToGive(reg, value); });
  }

 private:
  std::array<std::uint32_t, kRegisterCount> holders_{};
};

Value commonFacts(std::span<const FrameState* const> paths, std::size_t slot, Registers& registers) {
  Value common = paths.front()->slots[slot];
  common.reg = Reg::None;
  bool isSame = true;
  for (const FrameState* path : paths.subspan(1)) {
    const Value& other = path->slots[slot];
    isSame &= other.id == common.id;
    common.isStored &= other.isStored;
    common.isConstant &= other.isConstant && other.bits == common.bits;
    common.isNonNull &= other.isNonNull;
    common.isExact &= other.isExact && other.type == common.type;
    if (other.type != common.type) common.type = nullptr;
  }
  if (!isSame) common.id = registers.newId();
  return common;
}

bool computesInFloatingRegisters(Op op) {
  constexpr auto kTypes = 4;  // int, long, float and double take turns
  if (op >= Op::IAdd && op <= Op::DDiv) return (static_cast<int>(op) - static_cast<int>(Op::IAdd)) % kTypes >= 2;
  return false;
}

struct SlotUse {
  std::size_t slot = 0;
  unsigned count = 0;
  bool isWritten = false;
  bool isFloating = false;
};

std::vector<SlotUse> usesIn(const LoopBody& body, std::size_t slots) {
  std::vector<SlotUse> uses(slots);
  for (std::size_t slot = 0; slot < slots; ++slot) uses[slot].slot = slot;
  for (std::size_t index = body.begin; index < body.end; ++index) {
    const Instruction& at = body.translation.code[index];
    const Op op = body.translation.opOf(&at);
    const std::uint8_t flags = body.translation.sites[index].uses;
    const auto note = [&](std::uint8_t wanted, std::size_t slot) {
      if ((flags & wanted) == 0) return;
      ++uses[body.base + slot].count;
      uses[body.base + slot].isFloating |= computesInFloatingRegisters(op);
    };
    note(use::kWritesA | use::kReadsA, at.a);
    note(use::kReadsB, at.b);
    note(use::kReadsC, at.c);
    for (std::size_t i = 0; (flags & use::kWritesA) != 0 && i < slotsWrittenBy(op); ++i) {
      uses[body.base + at.a + i].isWritten = true;
    }
  }
  return uses;
}

}  // namespace

FrameState join(std::span<const FrameState* const> paths, Registers& registers) {
  const FrameState& first = *paths.front();
  FrameState joined{std::vector<Value>(first.slots.size()), first.fuelOwed};
  Assignment assignment;
  for (std::size_t slot = 0; slot < first.slots.size(); ++slot) {
    Value& value = joined.slots[slot] = commonFacts(paths, slot, registers);
    if (!value.isConstant) assignment.tryToGive(first.slots[slot].reg, value);
  }
  for (std::size_t slot = 0; slot < first.slots.size(); ++slot) {
    Value& value = joined.slots[slot];
    if (!value.isOnlyInSlot() || value.isStored) continue;
    const auto takesRegisterOf = [&](const FrameState* path) {
      return assignment.tryToGive(path->slots[slot].reg, value);
    };
    value.isStored = first.slots[slot].isStored || (!std::ranges::any_of(paths, takesRegisterOf) &&
                                                    !assignment.tryToGive(RegisterKind::General, value));
  }
  return joined;
}

FrameState stateAtLoopHead(const FrameState& entry, const LoopBody& body, bool keepsFacts, Registers& registers) {
  FrameState head{entry.slots, 0};
  std::vector<SlotUse> uses = usesIn(body, entry.slots.size());
  for (const SlotUse& use : uses) {
    Value& value = head.slots[use.slot];
    if (value.isLive() && (use.isWritten || !keepsFacts)) value = {.id = registers.newId()};
    value.reg = Reg::None;
    value.isStored = true;
  }

  std::erase_if(uses, [&](const SlotUse& use) {
    return use.count == 0 || !head.slots[use.slot].isLive() || head.slots[use.slot].isConstant;
  });
  std::ranges::stable_sort(uses, std::greater{}, &SlotUse::count);
  std::array left{kGeneralRegisters.size() - kRegistersLeftToLoopBody,
                  kFloatingRegisters.size() - kRegistersLeftToLoopBody};
  Assignment assignment;
  for (const SlotUse& use : uses) {
    if (left[use.isFloating ? 1 : 0] == 0) continue;
    --left[use.isFloating ? 1 : 0];
    Value& value = head.slots[use.slot];
    const RegisterKind kind = use.isFloating ? RegisterKind::Floating : RegisterKind::General;
    const Reg present = entry.slots[use.slot].reg;
    if (kindOf(present) != kind || !assignment.tryToGive(present, value)) assignment.tryToGive(kind, value);
    value.isStored = !use.isWritten;
  }
  return head;
}

bool fitsLoopHead(const FrameState& path, const FrameState& head, std::uint32_t firstOwnId) {
  return std::ranges::equal(path.slots, head.slots, [&](const Value& have, const Value& want) {
    if (!want.isLive()) return !have.isLive();
    return want.id >= firstOwnId || (have.id == want.id && have.knowsAllOf(want));
  });
}

}  // namespace classload::vm::jit
