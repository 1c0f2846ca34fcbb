#pragma once

#include <cstdint>

#include "classfile/code_flow.hpp"
#include "verify/context.hpp"

namespace classload::vm::verify {

/// Where control goes after an instruction.
enum class Flow : std::uint8_t {
  Next,
  Construct,  // next, once Effects::finishConstruction() has been called
  Branch,     // next, or to its target
  Goto,
  Switch,
  Jsr,
  Ret,
  Leave,  // a return or a throw
};

/// Instructions that one rule covers.
enum class Group : std::uint8_t {
  Arithmetic,  // whatever pops and pushes only the primitives that the opcode table gives
  PushInt,
  PushNull,
  Constant,
  LoadPrimitive,
  LoadReference,
  StorePrimitive,
  StoreReference,
  Increment,
  LoadElement,
  StoreElement,
  Duplicate,
  Shuffle,
  BranchOnInts,
  BranchOnReferences,
  Goto,
  Jsr,
  Ret,
  Switch,
  Return,
  Field,
  Invoke,
  New,
  NewArray,
  ArrayLength,
  Throw,
  TypeTest,
  Monitor,
};

Group groupOf(Opcode opcode);
/// How many locals an instruction reads or writes, starting at its localOperand().
unsigned localsUsedBy(Opcode opcode);

/// What each instruction needs to find in the frame, and what it leaves there (JVMS 4.10.1.9). Both verifiers use it.
class Effects {
 public:
  explicit Effects(Context& context) : context_(context), frame_(context.frame), operands_(context.operands) {}

  /// Sets up the frame on entry to the context's method.
  void enterMethod();
  /// Changes the frame by `instruction`, which has been visited, or refuses it.
  Flow apply(const std::uint8_t* instruction);

  /// After Flow::Construct: a handler sees the object both before and after its constructor has run.
  void finishConstruction();
  bool isConstructingThis() const { return unconstructed_ == kUninitializedThis; }

 private:
  void expect(Type found, Type wanted) const {
    if (!context_.subtyping.isAssignable(found, wanted)) refuseOperand(found, wanted);
  }
  /// Both slots of a long or a double.
  Type pop(Type wanted) {
    if (wanted.isWide()) {
      if (const Type high = frame_.popSlot(); high != wanted.high()) refuseOperand(high, wanted);
    }
    const Type found = frame_.popSlot();
    expect(found, wanted);
    return found;
  }
  Type popReference(bool allowUninitialized);
  [[noreturn]] static void refuseOperand(Type found, Type wanted);
  [[noreturn]] static void refuseOperand(Type found, const char* wanted);

  // effects.cpp
  /// Top stands for no operand.
  void popPrimitives(Type topmost, Type under);
  void checkLocal(std::size_t index, Type wanted) const;
  void loadReference(std::size_t index);
  void storePrimitive(std::size_t index, Type type);
  void storeReference(std::size_t index);
  Type popArray(std::size_t elementKind);
  void loadElement(Opcode opcode);
  void storeElement(Opcode opcode);
  void shuffle(Opcode opcode);
  void checkWholeValues(Types slots) const;
  void branchOnReferences(Opcode opcode);
  void leave(Opcode opcode);
  void createObject(const std::uint8_t* instruction);
  void createArray(const std::uint8_t* instruction);

  // effects_members.cpp
  void accessField(const std::uint8_t* instruction);
  void putField(Member& field);
  bool declaresField(const Member& field) const;
  Flow invoke(const std::uint8_t* instruction);
  void popReceiver(Opcode opcode, Member& method);
  void popUnconstructed(Member& constructor);

  Context& context_;
  Frame& frame_;
  Operands& operands_;
  Type result_;  // of the current method
  Type unconstructed_;
  Type constructed_;
};

}  // namespace classload::vm::verify
