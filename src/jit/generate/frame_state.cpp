#include "jit/generate/frame_state.hpp"

#include <algorithm>

namespace classload::vm::jit {
namespace {

/// For each register, the one that it is to get its value from, or None.
using Shuffle = std::array<Reg, kRegisterCount>;

void emitShuffle(Assembler& out, Shuffle& sources) {
  const auto isPending = [](Reg source) { return source != Reg::None; };
  while (std::ranges::any_of(sources, isPending)) {
    bool hasMoved = false;
    for (std::size_t number = 0; number < sources.size(); ++number) {
      const auto target = static_cast<Reg>(number);
      if (!isPending(sources[number]) || std::ranges::find(sources, target) != sources.end()) continue;
      out.move(target, std::exchange(sources[number], Reg::None));
      hasMoved = true;
    }
    if (hasMoved) continue;
    // Only cycles are left.
    const Reg saved = *std::ranges::find_if(sources, isPending);
    out.move(Reg::Rax, saved);
    std::ranges::replace(sources, saved, Reg::Rax);
  }
}

}  // namespace

void emitConstant(Assembler& out, Reg target, std::uint64_t bits) {
  out.loadConstant(isFloating(target) ? Reg::Rax : target, bits);
  if (isFloating(target)) out.move(target, Reg::Rax);
}

void emitStore(Assembler& out, std::size_t slot, const Value& value) {
  if (value.isConstant && fitsImmediate(value.as<std::int64_t>())) {
    return out.emit(Mnemonic::Mov, qword(homeOf(slot)), immediate(value.as<std::int64_t>()));
  }
  if (value.isConstant) out.loadConstant(Reg::Rax, value.bits);
  out.store(homeOf(slot), value.isConstant ? Reg::Rax : value.reg);
}

bool needsTransition(const FrameState& from, const FrameState& to) {
  const auto isInPlace = [](const Value& have, const Value& want) {
    return !want.isLive() || ((have.isStored || !want.isStored) && (want.reg == Reg::None || want.reg == have.reg));
  };
  return from.fuelOwed != to.fuelOwed || !std::ranges::equal(from.slots, to.slots, isInPlace);
}

void emitTransition(Assembler& out, const FrameState& from, const FrameState& to) {
  if (from.fuelOwed != to.fuelOwed) out.emit(Mnemonic::Lea, qword(kFuel), qword({kFuel, to.fuelOwed - from.fuelOwed}));
  constexpr std::size_t kNoSlot = SIZE_MAX;
  std::array<std::size_t, kRegisterCount> slotFor{};
  slotFor.fill(kNoSlot);
  for (std::size_t slot = 0; slot < to.slots.size(); ++slot) {
    const Value& want = to.slots[slot];
    if (!want.isLive()) continue;
    if (want.isStored && !from.slots[slot].isStored) emitStore(out, slot, from.slots[slot]);
    if (want.reg == Reg::None) continue;
    std::size_t& chosen = slotFor[numberOf(want.reg)];
    if (chosen == kNoSlot || from.slots[slot].reg == want.reg) chosen = slot;
  }

  Shuffle sources{};
  for (std::size_t number = 0; number < kRegisterCount; ++number) {
    const Reg source = slotFor[number] != kNoSlot ? from.slots[slotFor[number]].reg : Reg::None;
    sources[number] = numberOf(source) != number ? source : Reg::None;
  }
  emitShuffle(out, sources);

  for (std::size_t number = 0; number < kRegisterCount; ++number) {
    if (slotFor[number] == kNoSlot) continue;
    const Value& have = from.slots[slotFor[number]];
    if (have.isConstant) emitConstant(out, static_cast<Reg>(number), have.bits);
    if (have.isOnlyInSlot()) out.load(static_cast<Reg>(number), homeOf(slotFor[number]));
  }
}

}  // namespace classload::vm::jit
