#include "verify/effects.hpp"

#include <algorithm>
#include <array>

namespace classload::vm::verify {
namespace {

constexpr const char* kBadOperand = "Bad type on operand stack";

template <class Wanted>
[[noreturn, gnu::cold, gnu::noinline]] void refuseLocal(std::size_t index, Type found, Wanted wanted) {
  refuseType(concat("Bad type in local ", index), found, wanted);
}

constexpr Group classifySingle(Opcode opcode) {
  switch (opcode) {
    case Opcode::AconstNull: return Group::PushNull;
    case Opcode::Iinc: return Group::Increment;
    case Opcode::Goto:
    case Opcode::GotoW: return Group::Goto;
    case Opcode::Jsr:
    case Opcode::JsrW: return Group::Jsr;
    case Opcode::Ret: return Group::Ret;
    case Opcode::Tableswitch:
    case Opcode::Lookupswitch: return Group::Switch;
    case Opcode::New: return Group::New;
    case Opcode::Newarray:
    case Opcode::Anewarray:
    case Opcode::Multianewarray: return Group::NewArray;
    case Opcode::Arraylength: return Group::ArrayLength;
    case Opcode::Athrow: return Group::Throw;
    case Opcode::Checkcast:
    case Opcode::Instanceof: return Group::TypeTest;
    case Opcode::Monitorenter:
    case Opcode::Monitorexit: return Group::Monitor;
    default: return Group::Arithmetic;
  }
}

constexpr Group classify(Opcode opcode) {
  const OpcodeInfo& info = opcodeInfo(opcode);
  if (isBetween(opcode, Opcode::Ldc, Opcode::Ldc2W)) return Group::Constant;
  if (isBetween(opcode, Opcode::Iload, Opcode::Aload3)) {
    return info.pushes == "A" ? Group::LoadReference : Group::LoadPrimitive;
  }
  if (isBetween(opcode, Opcode::Istore, Opcode::Astore3)) {
    return info.pops == "A" ? Group::StoreReference : Group::StorePrimitive;
  }
  if (isBetween(opcode, Opcode::Iaload, Opcode::Saload)) return Group::LoadElement;
  if (isBetween(opcode, Opcode::Iastore, Opcode::Sastore)) return Group::StoreElement;
  if (isBetween(opcode, Opcode::Pop, Opcode::Swap)) return opcode == Opcode::Dup ? Group::Duplicate : Group::Shuffle;
  if (isBetween(opcode, Opcode::Ireturn, Opcode::Return)) return Group::Return;
  if (isBetween(opcode, Opcode::Getstatic, Opcode::Putfield)) return Group::Field;
  if (isBetween(opcode, Opcode::Invokevirtual, Opcode::Invokedynamic)) return Group::Invoke;
  if (info.format == OperandFormat::Branch && !info.pops.empty()) {
    return info.pops[0] == 'A' ? Group::BranchOnReferences : Group::BranchOnInts;
  }
  return info.pops.empty() && info.pushes == "I" ? Group::PushInt : classifySingle(opcode);
}

struct Rule {
  Group group = Group::Arithmetic;
  // A load's or a store's local is the instruction's byte at `localAt`, less `localBase`.
  std::uint8_t localAt = 1;
  std::uint8_t localBase = 0;
  Type popped;  // the topmost, if it is a primitive
  Type under;   // likewise, the one below it
  Type pushed;  // likewise
};

constexpr std::array<Rule, kOpcodeCount> kRules = [] {
  std::array<Rule, kOpcodeCount> rules{};
  for (std::size_t code = 0; code < kOpcodeCount; ++code) {
    const OpcodeInfo& info = kOpcodeTable[code];
    const auto lastOf = [](std::string_view letters) { return letters.empty() ? kTop : primitiveType(letters.back()); };
    rules[code] = {.group = classify(static_cast<Opcode>(code)),
                   .popped = lastOf(info.pops),
                   .under = lastOf(info.pops.substr(0, info.pops.size() - 1)),
                   .pushed = lastOf(info.pushes)};
    if (info.format < OperandFormat::Local0 || info.format > OperandFormat::Local3) continue;
    rules[code].localAt = 0;
    rules[code].localBase = static_cast<std::uint8_t>(code - implicitLocal(info.format));
  }
  return rules;
}();

const Rule& ruleOf(Opcode opcode) { return kRules[static_cast<std::size_t>(opcode)]; }

/// The element types of the array loads, and of the array stores, in the order of their opcodes.
constexpr std::string_view kElementLetters = "IJFDABCS";

/// pop to swap, in the order of their opcodes: how many slots move, and how many lie under them.
struct Shuffle {
  std::size_t moved;
  std::size_t under;
};
constexpr Shuffle kShuffles[] = {{1, 0}, {2, 0}, {1, 0}, {1, 1}, {1, 2}, {2, 0}, {2, 1}, {2, 2}, {1, 1}};

}  // namespace

Group groupOf(Opcode opcode) { return ruleOf(opcode).group; }

unsigned localsUsedBy(Opcode opcode) {
  const Rule& rule = ruleOf(opcode);
  if (rule.group != Group::Ret && (rule.group < Group::LoadPrimitive || rule.group > Group::Increment)) return 0;
  return rule.popped.isWide() || rule.pushed.isWide() ? 2 : 1;
}

void Effects::refuseOperand(Type found, Type wanted) { refuseType(kBadOperand, found, wanted); }
void Effects::refuseOperand(Type found, const char* wanted) { refuseType(kBadOperand, found, wanted); }

void Effects::enterMethod() {
  const MethodInfo& method = context_.code.method();
  const Signature signature = operands_.signatureOf(method);
  result_ = signature.result;
  frame_.reset(context_.code.code().maxLocals, context_.code.code().maxStack);
  std::size_t index = 0;
  if (!method.flags.isStatic()) {
    const Type current = context_.types.current();
    frame_.thisIsUninitialized = method.name == "<init>" && current != kObject;
    frame_.setLocal(index++, frame_.thisIsUninitialized ? kUninitializedThis : current);
  }
  for (const Type type : operands_.parameters(signature)) frame_.setLocal(index++, type);
}

Flow Effects::apply(const std::uint8_t* instruction) {
  const Opcode opcode = opcodeBehindWide(instruction);
  const Rule& rule = ruleOf(opcode);
  // As localOperand(), without a branch between aload_1 and aload.
  const auto local = [&]() -> std::size_t {
    return opcode == Opcode{instruction[0]} ? instruction[rule.localAt] - rule.localBase : localOperand(instruction);
  };
  switch (rule.group) {
    case Group::Arithmetic:
      popPrimitives(rule.popped, rule.under);
      if (rule.pushed != kTop) frame_.push(rule.pushed);
      break;
    case Group::PushInt: frame_.pushSlot(kInt); break;
    case Group::PushNull: frame_.pushSlot(kNull); break;
    case Group::Constant: frame_.push(operands_.constant(instruction)); break;
    case Group::LoadPrimitive:
      checkLocal(local(), rule.pushed);
      frame_.push(rule.pushed);
      break;
    case Group::LoadReference: loadReference(local()); break;
    case Group::StorePrimitive: storePrimitive(local(), rule.popped); break;
    case Group::StoreReference: storeReference(local()); break;
    case Group::Increment: checkLocal(local(), kInt); break;
    case Group::LoadElement: loadElement(opcode); break;
    case Group::StoreElement: storeElement(opcode); break;
    case Group::Duplicate: shuffle(Opcode::Dup); break;  // the commonest, which folds to a few steps
    case Group::Shuffle: shuffle(opcode); break;
    case Group::BranchOnInts: popPrimitives(rule.popped, rule.under); return Flow::Branch;
    case Group::BranchOnReferences: branchOnReferences(opcode); return Flow::Branch;
    case Group::Goto: return Flow::Goto;
    case Group::Jsr: return Flow::Jsr;
    case Group::Ret: return Flow::Ret;
    case Group::Switch: pop(kInt); return Flow::Switch;
    case Group::Return: leave(opcode); return Flow::Leave;
    case Group::Throw: pop(kThrowable); return Flow::Leave;
    case Group::Field: accessField(instruction); break;
    case Group::Invoke: return invoke(instruction);
    case Group::New: createObject(instruction); break;
    case Group::NewArray: createArray(instruction); break;
    case Group::ArrayLength:
      if (const Type array = frame_.popSlot(); array != kNull && !array.isArray()) refuseOperand(array, "an array");
      frame_.pushSlot(kInt);
      break;
    case Group::TypeTest: {
      const Type named = operands_.namedClass(instruction);
      popReference(false);
      frame_.pushSlot(opcode == Opcode::Checkcast ? named : kInt);
      break;
    }
    case Group::Monitor: popReference(!context_.isInferring()); break;
  }
  return Flow::Next;
}

void Effects::popPrimitives(Type topmost, Type under) {
  if (topmost != kTop) pop(topmost);
  if (under != kTop) pop(under);
}

Type Effects::popReference(bool allowUninitialized) {
  const Type found = frame_.popSlot();
  if (!(allowUninitialized ? found.isReferenceOrUninitialized() : found.isReference())) {
    refuseOperand(found, allowUninitialized ? "a reference" : "an initialized reference");
  }
  return found;
}

void Effects::checkLocal(std::size_t index, Type wanted) const {
  if (frame_.local(index) != wanted) refuseLocal(index, frame_.local(index), wanted);
  if (wanted.isWide() && frame_.local(index + 1) != wanted.high()) {
    refuseLocal(index + 1, frame_.local(index + 1), wanted.high());
  }
}

void Effects::loadReference(std::size_t index) {
  const Type found = frame_.local(index);
  if (!found.isReferenceOrUninitialized()) refuseLocal(index, found, "a reference");
  frame_.pushSlot(found);
}

void Effects::storePrimitive(std::size_t index, Type type) {
  pop(type);
  frame_.setLocal(index, type);
  if (type.isWide()) frame_.setLocal(index + 1, type.high());
}

void Effects::storeReference(std::size_t index) {
  const Type found = frame_.popSlot();
  if (!found.isReferenceOrUninitialized() && found.kind() != Type::Kind::ReturnAddress) {
    refuseOperand(found, "a reference");
  }
  frame_.setLocal(index, found);
}

/// Pops an index and the array under it, which may be null.
Type Effects::popArray(std::size_t elementKind) {
  pop(kInt);
  const Type array = frame_.popSlot();
  const char letter = kElementLetters[elementKind];
  if (array == kNull) return array;
  if (letter == 'A') {
    if (!array.isArrayOfReferences()) refuseOperand(array, "an array of references");
  } else if (array != arrayOfPrimitive(letter) && (letter != 'B' || array != arrayOfPrimitive('Z'))) {
    refuseOperand(array, arrayOfPrimitive(letter));
  }
  return array;
}

void Effects::loadElement(Opcode opcode) {
  const Type array = popArray(distance(opcode, Opcode::Iaload));
  if (opcode == Opcode::Aaload) {
    frame_.pushSlot(array == kNull ? kNull : array.component());
  } else {
    frame_.push(ruleOf(opcode).pushed);
  }
}

void Effects::storeElement(Opcode opcode) {
  pop(opcode == Opcode::Aastore ? kObject : ruleOf(opcode).popped);
  popArray(distance(opcode, Opcode::Iastore));
}

/// `slots` must not end or start in the middle of a long or a double.
void Effects::checkWholeValues(Types slots) const {
  if (slots.empty()) return;
  if (slots.front().isHigh()) refuseOperand(slots.front(), "a value of one slot");
  if (context_.isInferring()) return;
  if (slots.front() == kTop || slots.back() == kTop) refuseOperand(kTop, "a value");
}

void Effects::shuffle(Opcode opcode) {
  const auto [moved, under] = kShuffles[distance(opcode, Opcode::Pop)];
  const Types popped = frame_.popSlots(moved + under);
  checkWholeValues(popped.last(moved));
  checkWholeValues(popped.first(under));
  if (opcode <= Opcode::Pop2) return;

  std::array<Type, 4> slots;
  for (std::size_t at = 0; at < popped.size(); ++at) slots[at] = popped[at];
  for (std::size_t at = 0; at < moved; ++at) frame_.pushSlot(slots[under + at]);
  const std::size_t kept = opcode == Opcode::Swap ? under : under + moved;
  for (std::size_t at = 0; at < kept; ++at) frame_.pushSlot(slots[at]);
}

void Effects::branchOnReferences(Opcode opcode) {
  const bool comparesTwo = opcode <= Opcode::IfAcmpne;
  const bool allowUninitialized = !comparesTwo || !context_.isInferring();
  popReference(allowUninitialized);
  if (comparesTwo) popReference(allowUninitialized);
}

void Effects::leave(Opcode opcode) {
  if (opcode == Opcode::Return) {
    if (result_ != kTop) refuseType("Bad return type", kTop, result_);
    if (frame_.thisIsUninitialized && context_.code.method().name == "<init>") {
      refuse("A constructor must call super() or this() before it returns");
    }
    return;
  }
  const Type found = opcode == Opcode::Areturn ? popReference(false) : pop(ruleOf(opcode).popped);
  if (result_ == kTop) refuseType("Bad return type", found, "void");
  if (!context_.subtyping.isAssignable(found, result_)) refuseType("Bad return type", found, result_);
}

void Effects::createObject(const std::uint8_t* instruction) {
  operands_.createdObject(instruction);
  const Type created(Type::Kind::Uninitialized, static_cast<std::uint32_t>(instruction - context_.code.at(0)));
  if (context_.isInferring()) {
    // An earlier iteration of a loop may have left an uninitialized object from this same `new`. That object must not
    // count as initialized when the new one's constructor runs.
    const Types stack = frame_.stack();
    context_.budget.spend(stack.size() + frame_.locals().size());
    if (std::find(stack.begin(), stack.end(), created) != stack.end()) refuseOperand(created, "no such object yet");
    frame_.replace(created, kTop);
  }
  frame_.pushSlot(created);
}

void Effects::createArray(const std::uint8_t* instruction) {
  const Type created = operands_.createdArray(instruction);
  for (int lengths = Opcode{instruction[0]} == Opcode::Multianewarray ? instruction[3] : 1; lengths > 0; --lengths) {
    pop(kInt);
  }
  frame_.pushSlot(created);
}

}  // namespace classload::vm::verify
