#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "verify/fault.hpp"
#include "verify/type.hpp"

namespace classload::vm::verify {

using Types = std::span<const Type>;

/// The types in the locals and on the operand stack at one point. It refuses any access outside max_locals and
/// max_stack. A long or a double takes two slots, and is usable only while both are in place.
class Frame {
 public:
  explicit Frame(std::pmr::memory_resource* memory) : slots_(memory) {}

  /// Empties the frame for a method of these sizes.
  void reset(std::size_t maxLocals, std::size_t maxStack) {
    if (slots_.size() < maxLocals + maxStack) slots_.resize(maxLocals + maxStack + kUsualSlots);
    maxLocals_ = maxLocals;
    localCount_ = 0;
    bottom_ = top_ = slots_.data() + maxLocals;
    limit_ = bottom_ + maxStack;
    thisIsUninitialized = false;
  }

  /// The locals that are in use. All later locals are Top.
  Types locals() const { return {slots_.data(), localCount_}; }
  Types stack() const { return {bottom_, top_}; }
  void setLocals(Types types) {
    std::copy(types.begin(), types.end(), slots_.data());
    localCount_ = types.size();
    localsHaveChanged = true;
  }
  void setStack(Types types) { top_ = std::copy(types.begin(), types.end(), bottom_); }

  void checkLocal(std::size_t index) const {
    if (index >= maxLocals_) refuse("Illegal local variable number ", index);
  }
  Type local(std::size_t index) const {
    if (index < localCount_) return slots_[index];
    checkLocal(index);
    return kTop;
  }
  void setLocal(std::size_t index, Type type) {
    if (index >= localCount_) {
      checkLocal(index);
      while (localCount_ < index) slots_[localCount_++] = kTop;
      slots_[localCount_++] = kTop;  // usually the only one, which in the loop would cost a call of memset
    }
    localsHaveChanged |= slots_[index] != type;
    slots_[index] = type;
  }

  void pushSlot(Type type) {
    if (top_ == limit_) refuse("Operand stack overflow");
    *top_++ = type;
  }
  /// Both slots of a long or a double.
  void push(Type type) {
    pushSlot(type);
    if (type.isWide()) pushSlot(type.high());
  }
  /// The deepest first. Valid until the next push.
  Types popSlots(std::size_t count) {
    if (count > stack().size()) refuse("Operand stack underflow");
    top_ -= count;
    return {top_, count};
  }
  Type popSlot() { return popSlots(1)[0]; }

  /// In the locals and on the stack.
  void replace(Type from, Type to) {
    std::replace(bottom_, top_, from, to);
    for (std::size_t index = 0; index < localCount_; ++index) {
      if (slots_[index] == from) setLocal(index, to);
    }
  }

  /// Whether a constructor has yet to call another on `this`.
  bool thisIsUninitialized = false;
  /// Set by each change; whoever keeps track clears it.
  bool localsHaveChanged = false;

 private:
  static constexpr std::size_t kUsualSlots = 64;

  std::pmr::vector<Type> slots_;  // the locals, then the stack
  std::size_t maxLocals_ = 0;
  std::size_t localCount_ = 0;
  Type* bottom_ = nullptr;
  Type* top_ = nullptr;
  Type* limit_ = nullptr;
};

}  // namespace classload::vm::verify
