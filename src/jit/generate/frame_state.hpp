#pragma once

#include <vector>

#include "jit/conventions.hpp"

namespace classload::vm::jit {

/// What the compiler knows of a slot's value, and where that is. It is a constant, in a register or in the slot; it may
/// be in the slot as well.
struct Value {
  std::uint64_t bits = 0;
  /// Unless the value is null, it is an instance of this class. May be null.
  const RuntimeClass* type = nullptr;
  /// Slots with the same id have the same value. A slot that is not live has 0.
  std::uint32_t id = 0;
  Reg reg = Reg::None;
  bool isStored : 1 = true;
  bool isConstant : 1 = false;
  bool isNonNull : 1 = false;
  /// Whether `type` is the very class of the object.
  bool isExact : 1 = false;

  bool isLive() const { return id != 0; }
  bool isOnlyInSlot() const { return !isConstant && reg == Reg::None; }
  template <class T>
  T as() const {
    return Slot{bits}.as<T>();
  }
  /// Null unless the value is a constant object.
  Ref object() const { return isConstant && isNonNull ? as<Ref>() : nullptr; }
  /// Whether all that `other` says of its value is known of this one.
  bool knowsAllOf(const Value& other) const {
    return (!other.isConstant || (isConstant && bits == other.bits)) && (!other.isNonNull || isNonNull) &&
           (other.type == nullptr || (type == other.type && (isExact || !other.isExact)));
  }
};

/// The slots of the method that is being compiled and of the methods that are inlined there, at one place in the code.
struct FrameState {
  std::vector<Value> slots;
  /// See StatePoint. Jumps only change this number, and fuel is burnt where paths disagree on it.
  std::int32_t fuelOwed = 0;
};

/// Whether code is needed to get from one state to the other.
bool needsTransition(const FrameState& from, const FrameState& to);
/// Puts the live values of `to` where it has them. It may change rax.
void emitTransition(Assembler& out, const FrameState& from, const FrameState& to);
/// Writes a constant or a register to its slot. It may change rax, and leaves the flags alone.
void emitStore(Assembler& out, std::size_t slot, const Value& value);
/// Loads any kind of register. It may change rax.
void emitConstant(Assembler& out, Reg target, std::uint64_t bits);

}  // namespace classload::vm::jit
