#include "jit/generate/registers.hpp"

#include <algorithm>

#include "interp/liveness.hpp"

namespace classload::vm::jit {

Reg Registers::pin(Reg reg) {
  pinned_.set(numberOf(reg));
  lastUse_[numberOf(reg)] = ++uses_;
  return reg;
}

bool Registers::isHeld(Reg reg) const {
  return std::ranges::any_of(state.slots, [&](const Value& value) { return value.reg == reg; });
}

void Registers::release(Reg reg) {
  for (std::size_t slot = 0; slot < state.slots.size(); ++slot) {
    Value& value = state.slots[slot];
    if (value.reg != reg) continue;
    if (!value.isStored) emitStore(out_, slot, value);
    value.isStored = true;
    value.reg = Reg::None;
  }
}

Reg Registers::take(RegisterKind kind, Reg preferred) {
  // A register is worth keeping if it was used lately, and the more so the more stores it would take to free it.
  constexpr std::uint32_t kWorthOfStore = 4;
  std::array<std::uint32_t, kRegisterCount + 1> worth{};
  for (const Value& value : state.slots) worth[numberOf(value.reg)] += value.isStored ? 1 : kWorthOfStore;
  Reg best = Reg::None;
  std::uint32_t least = UINT32_MAX;
  for (const Reg reg : registersOf(kind)) {
    const std::size_t number = numberOf(reg);
    const std::uint32_t cost = worth[number] != 0 ? 1 + worth[number] + lastUse_[number] : reg == preferred ? 0 : 1;
    if (pinned_[number] || cost >= least) continue;
    best = reg;
    least = cost;
  }
  if (worth[numberOf(best)] != 0) release(best);
  return pin(best);
}

void Registers::take(Reg wanted) { release(pin(wanted)); }

Reg Registers::read(std::size_t slot, RegisterKind kind) {
  const Value& value = state.slots[slot];
  const Reg before = value.reg;
  if (before != Reg::None) pin(before);
  if (before != Reg::None && kindOf(before) == kind) return before;
  const Reg reg = take(kind);
  if (value.isConstant) {
    emitConstant(out_, reg, value.bits);
    return reg;
  }
  if (before != Reg::None) {
    out_.move(reg, before);
  } else {
    out_.load(reg, homeOf(slot));
  }
  for (Value& each : state.slots) {
    if (each.id == value.id && each.isLive() && each.reg == before && !each.isConstant) each.reg = reg;
  }
  return reg;
}

Arg Registers::readOperand(std::size_t slot, unsigned bytes) {
  const Value& value = state.slots[slot];
  const unsigned unused = 64 - 8 * bytes;
  const std::int64_t number = static_cast<std::int64_t>(value.bits << unused) >> unused;
  return value.isConstant && fitsImmediate(number) ? immediate(number) : sized(bytes, read(slot));
}

Value& Registers::define(std::size_t slot, Reg reg) {
  return state.slots[slot] = {.id = newId(), .reg = reg, .isStored = false};
}

Value& Registers::defineConstant(std::size_t slot, std::uint64_t bits) {
  return state.slots[slot] = {.bits = bits, .id = newId(), .isStored = false, .isConstant = true};
}

void Registers::copy(std::size_t target, std::size_t source) {
  if (target == source) return;
  state.slots[target] = {};
  if (!state.slots[source].isLive()) return;
  if (state.slots[source].isOnlyInSlot()) read(source);
  state.slots[target] = state.slots[source];
  state.slots[target].isStored = false;
}

void Registers::keepOnly(std::size_t base, std::span<const std::uint64_t> live) {
  for (std::size_t slot = base; slot < state.slots.size(); ++slot) {
    if (state.slots[slot].isLive() && !Liveness::contains(slot - base, live)) state.slots[slot] = {};
  }
}

void Registers::storeAll() {
  for (std::size_t slot = 0; slot < state.slots.size(); ++slot) {
    Value& value = state.slots[slot];
    if (!value.isStored) emitStore(out_, slot, value);
    value.isStored = true;
    value.reg = Reg::None;
  }
}

void Registers::learnNonNull(std::size_t slot) {
  const Value learnt = state.slots[slot];
  // A constant that is not null counts as an object, whose class is known.
  if (learnt.isConstant || !learnt.isLive()) return;
  for (Value& each : state.slots) each.isNonNull |= each.id == learnt.id && !each.isConstant;
}

void Registers::learnType(std::size_t slot, const RuntimeClass& type, bool isExact) {
  const Value learnt = state.slots[slot];
  if (learnt.isConstant || learnt.isExact || !learnt.isLive()) return;
  if (!isExact && learnt.type != nullptr && learnt.type->isSubtypeOf(type)) return;
  for (Value& each : state.slots) {
    if (each.id != learnt.id) continue;
    each.type = &type;
    each.isExact = isExact || (type.flags.isFinal() && !type.isArray());
  }
}

}  // namespace classload::vm::jit
