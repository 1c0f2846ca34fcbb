// The instructions that use a field or call a method.
#include <algorithm>

#include "classfile/descriptor.hpp"
#include "verify/effects.hpp"
#include "verify/protected_check.hpp"

namespace classload::vm::verify {

void Effects::accessField(const std::uint8_t* instruction) {
  Member& field = operands_.field(instruction);
  const Type type = field.signature.result;
  switch (Opcode{instruction[0]}) {
    case Opcode::Getstatic: frame_.push(type); break;
    case Opcode::Putstatic: pop(type); break;
    case Opcode::Putfield: putField(field); break;
    default: {
      const Type receiver = pop(field.owner);
      frame_.push(type);
      if (receiver != context_.types.current()) checkProtectedAccess(context_, field, receiver);
    }
  }
}

void Effects::putField(Member& field) {
  const Type type = field.signature.result;
  // A constructor may set its own class's fields before it calls super(). Inference even lets it store `this` there.
  const auto popAllowingThis = [&] {
    const Type found = frame_.popSlot();
    return found == kUninitializedThis && declaresField(field) ? context_.types.current() : found;
  };
  // Inference also loads the classes that the receiver needs before those that the value does.
  const Type value = context_.isInferring() && type.isReference() ? popAllowingThis() : pop(type);
  const Type receiver = popAllowingThis();
  expect(receiver, field.owner);
  checkProtectedAccess(context_, field, receiver);
  if (context_.isInferring()) expect(value, type);
}

[[gnu::noinline]] bool Effects::declaresField(const Member& field) const {
  const ClassFile& file = context_.file;
  const MemberRef wanted = file.pool.member(field.index);
  context_.budget.spend(file.fields.size());
  return field.owner == context_.types.current() &&
         std::any_of(file.fields.begin(), file.fields.end(), [&](const FieldInfo& own) {
           return own.name == wanted.name && own.descriptor == wanted.descriptor;
         });
}

Flow Effects::invoke(const std::uint8_t* instruction) {
  const Opcode opcode{instruction[0]};
  Member& method = operands_.method(instruction);
  const Types parameters = operands_.parameters(method.signature);
  const bool isInferring = context_.isInferring();
  const bool hasReceiver = opcode != Opcode::Invokestatic && opcode != Opcode::Invokedynamic;
  // Type checking leaves such a call to resolution, which can find no method for it.
  if (isInferring && parameters.size() + (hasReceiver ? 1 : 0) > kMaxSlotsOfArguments) refuse("Too many arguments");
  const Types arguments = frame_.popSlots(parameters.size());

  // Type checking checks from the last argument back to the receiver. Inference goes backwards only to tell primitives
  // from references, and then checks forwards. The order matters because it decides which classes are loaded.
  for (std::size_t at = parameters.size(); at-- > 0;) {
    if (!isInferring || !arguments[at].isReference()) expect(arguments[at], parameters[at]);
  }
  if (method.isConstructor) {
    popUnconstructed(method);
  } else if (hasReceiver) {
    popReceiver(opcode, method);
  }
  for (std::size_t at = 0; isInferring && at < parameters.size(); ++at) expect(arguments[at], parameters[at]);

  if (method.signature.result != kTop) frame_.push(method.signature.result);
  return method.isConstructor ? Flow::Construct : Flow::Next;
}

void Effects::popReceiver(Opcode opcode, Member& method) {
  const Type receiver = frame_.popSlot();
  if (opcode != Opcode::Invokespecial || context_.isInferring()) expect(receiver, method.owner);
  if (opcode == Opcode::Invokespecial) expect(receiver, context_.types.current());
  if (opcode == Opcode::Invokevirtual) checkProtectedAccess(context_, method, receiver);
}

void Effects::popUnconstructed(Member& constructor) {
  constexpr const char* kWrongClass = "Call to the wrong class's <init>";
  unconstructed_ = frame_.popSlot();
  if (unconstructed_ == kUninitializedThis) {
    constructed_ = context_.types.current();
    if (constructor.owner != constructed_ && constructor.owner != operands_.superclass()) {
      refuseType(kWrongClass, constructor.owner, "this class or its direct superclass");
    }
  } else if (unconstructed_.isUninitialized()) {
    constructed_ = operands_.namedClass(context_.code.at(unconstructed_.payload()));
    if (constructor.owner != constructed_) refuseType(kWrongClass, constructor.owner, constructed_);
    checkProtectedAccess(context_, constructor, constructed_);
  } else {
    refuseOperand(unconstructed_, "an uninitialized object");
  }
}

void Effects::finishConstruction() {
  context_.budget.spend(frame_.locals().size() + frame_.stack().size());
  frame_.replace(unconstructed_, constructed_);
  if (isConstructingThis()) frame_.thisIsUninitialized = false;
}

}  // namespace classload::vm::verify
