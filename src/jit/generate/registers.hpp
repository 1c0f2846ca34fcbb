#pragma once

#include <bitset>

#include "jit/generate/frame_state.hpp"

namespace classload::vm::jit {

enum class RegisterKind : bool { General, Floating };

/// Keeps values in registers while code is written, and writes them to their slots only when it has to.
///
/// A register that it has given out is *pinned* until the next instruction begins, so that it is not given out twice.
/// Any member that returns a register may emit moves, which change rax and leave the flags alone.
class Registers {
 public:
  explicit Registers(Assembler& out) : out_(out) {}

  FrameState state;

  const Value& operator[](std::size_t slot) const { return state.slots[slot]; }
  std::uint32_t newId() { return ++lastId_; }
  void unpinAll() { pinned_.reset(); }

  /// A register with the slot's value, which must not be changed.
  Reg read(std::size_t slot, RegisterKind kind = RegisterKind::General);
  /// The same as an operand of `bytes`, which is an immediate where that is possible.
  Arg readOperand(std::size_t slot, unsigned bytes);
  /// A register that holds nothing.
  Reg take(RegisterKind kind = RegisterKind::General, Reg preferred = Reg::None);
  void take(Reg wanted);
  bool isHeld(Reg reg) const;

  /// The slot gets a new value, of which nothing is known.
  Value& define(std::size_t slot, Reg reg);
  Value& defineConstant(std::size_t slot, std::uint64_t bits);
  void copy(std::size_t target, std::size_t source);
  /// Forgets the slots from `base` on that are not in `live`, which counts from there.
  void keepOnly(std::size_t base, std::span<const std::uint64_t> live);
  /// Writes all values to their slots, and gives up the registers.
  void storeAll();

  // These hold for each slot that has the same value.
  void learnNonNull(std::size_t slot);
  void learnType(std::size_t slot, const RuntimeClass& type, bool isExact);

 private:
  Reg pin(Reg reg);
  void release(Reg reg);

  Assembler& out_;
  std::bitset<kRegisterCount> pinned_;
  std::array<std::uint32_t, kRegisterCount> lastUse_{};
  std::uint32_t uses_ = 0;
  std::uint32_t lastId_ = 0;
};

inline std::span<const Reg> registersOf(RegisterKind kind) {
  return kind == RegisterKind::General ? std::span<const Reg>(kGeneralRegisters) : kFloatingRegisters;
}
inline RegisterKind kindOf(Reg reg) { return isFloating(reg) ? RegisterKind::Floating : RegisterKind::General; }

}  // namespace classload::vm::jit
