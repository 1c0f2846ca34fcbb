#include "interp/plain_bytecodes.hpp"

#include <optional>

#include "classfile/descriptor.hpp"
#include "runtime/finalization.hpp"

namespace classload::vm {
namespace {

using Value = CodeBuilder::Value;

constexpr std::uint8_t kReadsBoth = use::kReadsB | use::kReadsC;

static_assert(opAfter(Op::IAdd, Opcode::Lxor, Opcode::Iadd) == Op::LXor);
static_assert(opAfter(Op::IShlK, Opcode::Lxor, Opcode::Ishl) == Op::LXorK);
static_assert(opAfter(Op::I2L, Opcode::Dcmpg, Opcode::I2l) == Op::DCmpG);

void pushLiteral(CodeBuilder& builder, Opcode opcode, const std::uint8_t* at) {
  if (opcode == Opcode::AconstNull) return builder.pushConstant({}, 1);
  if (opcode <= Opcode::Iconst5) return builder.pushConstant(Slot::of(distance(opcode, Opcode::Iconst0)), 1);
  if (opcode <= Opcode::Lconst1)
    return builder.pushConstant(Slot::of<std::int64_t>(distance(opcode, Opcode::Lconst0)), 2);
  if (opcode <= Opcode::Fconst2)
    return builder.pushConstant(Slot::of(static_cast<float>(distance(opcode, Opcode::Fconst0))), 1);
  if (opcode <= Opcode::Dconst1) return builder.pushConstant(Slot::of<double>(distance(opcode, Opcode::Dconst0)), 2);
  builder.pushConstant(opcode == Opcode::Bipush ? Slot::of(static_cast<std::int8_t>(at[1])) : Slot::of(readS2(at + 1)),
                       1);
}

void pushPoolConstant(CodeBuilder& builder, const ConstantPool& pool, Opcode opcode, const std::uint8_t* at) {
  const std::uint16_t index = opcode == Opcode::Ldc ? at[1] : readU2(at + 1);
  switch (pool.tag(index)) {
    case Tag::Integer:
    case Tag::Float: return builder.pushConstant({pool.bits32(index)}, 1);
    case Tag::Long:
    case Tag::Double: return builder.pushConstant({pool.bits64(index)}, 2);
    default: break;
  }
  builder.emitResult({Op::Link}, 0, opcode == Opcode::Ldc2W ? 2 : 1);
  builder.linkTo(opcode, index);
}

std::optional<Op> constantFormOf(Opcode opcode) {
  if (isBetween(opcode, Opcode::Ishl, Opcode::Lxor)) return opAfter(Op::IShlK, opcode, Opcode::Ishl);
  for (const auto& [first, op] :
       {std::pair{Opcode::Iadd, Op::IAddK}, {Opcode::Isub, Op::IAddK}, {Opcode::Imul, Op::IMulK}}) {
    if (opcode == first || distance(opcode, first) == 1) return opAfter(op, opcode, first);
  }
  return std::nullopt;
}

bool commutes(Opcode opcode) {
  return isBetween(opcode, Opcode::Iadd, Opcode::Ladd) || isBetween(opcode, Opcode::Imul, Opcode::Lmul) ||
         isBetween(opcode, Opcode::Iand, Opcode::Lxor);
}

void compute(CodeBuilder& builder, Opcode opcode) {
  const OpcodeInfo& info = opcodeInfo(opcode);
  const Op op =
      opcode <= Opcode::Lxor ? opAfter(Op::IAdd, opcode, Opcode::Iadd) : opAfter(Op::I2L, opcode, Opcode::I2l);
  const std::size_t width = slotsOf(info.pushes[0]);
  Value right = builder.pop(slotsOf(info.pops.back()));
  if (info.pops.size() == 1) return builder.emitResult({op, 0, builder.slotOf(right)}, use::kReadsB, width);

  Value left = builder.pop(slotsOf(info.pops[0]));
  if (left.isConstant() && commutes(opcode)) std::swap(left, right);
  if (const std::optional<Op> constantForm = constantFormOf(opcode); constantForm && right.isConstant()) {
    if (isBetween(opcode, Opcode::Isub, Opcode::Lsub)) right.constant.bits = 0 - right.constant.bits;
    return builder.emitResult({*constantForm, 0, builder.slotOf(left), 0, {right.constant}}, use::kReadsB, width);
  }
  builder.emitResult({op, 0, builder.slotOf(left), builder.slotOf(right)}, kReadsBoth, width);
}

void increment(CodeBuilder& builder, const std::uint8_t* at) {
  const std::uint16_t local = localOperand(at);
  const Slot amount =
      Opcode{*at} == Opcode::Wide ? Slot::of(readS2(at + 4)) : Slot::of(static_cast<std::int8_t>(at[2]));
  builder.releaseLocal(local);
  builder.emit({Op::IAddK, local, local, 0, {amount}}, use::kWritesA | use::kReadsB);
}

void loadElement(CodeBuilder& builder, Opcode opcode) {
  constexpr std::array kOps{Op::Load32, Op::Load64,   Op::Load32,   Op::Load64,
                            Op::Load64, Op::LoadByte, Op::LoadChar, Op::LoadShort};
  const Value index = builder.pop(1);
  const Value array = builder.pop(1);
  builder.emitResult({kOps[distance(opcode, Opcode::Iaload)], 0, builder.slotOf(array), builder.slotOf(index)},
                     kReadsBoth, slotsOf(opcodeInfo(opcode).pushes[0]));
}

void storeElement(CodeBuilder& builder, Opcode opcode) {
  constexpr std::array kOps{Op::Store32,  Op::Store64,   Op::Store32, Op::Store64,
                            Op::StoreRef, Op::StoreByte, Op::Store16, Op::Store16};
  const Value value = builder.pop(slotsOf(opcodeInfo(opcode).pops.back()));
  const Value index = builder.pop(1);
  const Value array = builder.pop(1);
  builder.emit(
      {kOps[distance(opcode, Opcode::Iastore)], builder.slotOf(value), builder.slotOf(array), builder.slotOf(index)},
      use::kReadsA | kReadsBoth);
}

void shuffle(CodeBuilder& builder, Opcode opcode) {
  if (opcode <= Opcode::Pop2) {
    builder.pop(opcode == Opcode::Pop ? 1 : 2);
  } else if (opcode == Opcode::Swap) {
    builder.duplicate(1, 1);
    builder.pop(1);
  } else {
    builder.duplicate(distance(opcode, Opcode::Dup) / 3 + 1, distance(opcode, Opcode::Dup) % 3);
  }
}

void accessField(CodeBuilder& builder, const ConstantPool& pool, Opcode opcode, std::uint16_t index) {
  if (pool.tag(index) != Tag::Fieldref) throw CodeBuilder::Inconsistent();
  const std::size_t width = slotsOf(pool.member(index).descriptor[0]);
  if (opcode == Opcode::Getstatic) {
    builder.emitResult({Op::Link}, 0, width);
  } else if (opcode == Opcode::Getfield) {
    builder.emitResult({Op::Link, 0, 0, builder.slotOf(builder.pop(1))}, use::kReadsC, width);
  } else {
    const std::uint16_t value = builder.slotOf(builder.pop(width));
    const bool isStatic = opcode == Opcode::Putstatic;
    builder.emit({Op::Link, 0, value, isStatic ? value : builder.slotOf(builder.pop(1))}, kReadsBoth);
  }
  builder.linkTo(opcode, index);
}

void invoke(CodeBuilder& builder, const RuntimeMethod& caller, const ConstantPool& pool, Opcode opcode,
            std::uint16_t index) {
  const Tag tag = pool.tag(index);
  if (tag != Tag::Methodref && tag != Tag::InterfaceMethodref && tag != Tag::InvokeDynamic)
    throw CodeBuilder::Inconsistent();
  const NameAndType called = pool.nameAndType(pool.second(index));
  // Object's constructor does nothing, and cannot fail to resolve. Its call may have a finalizer to register.
  if (tag == Tag::Methodref && called.name == "<init>" && called.descriptor == "()V" &&
      pool.className(pool.first(index)) == "java/lang/Object" && !registersFinalizer(caller)) {
    builder.pop(1);
    return;
  }
  const bool hasReceiver = opcode != Opcode::Invokestatic && opcode != Opcode::Invokedynamic;
  std::size_t argumentSlots = hasReceiver ? 1 : 0;
  auto parameter = parameterTypes(called.descriptor).begin();
  for (; parameter != ParameterTypes::end(); ++parameter) argumentSlots += slotsOf((*parameter)[0]);
  builder.emitCall(Op::Link, argumentSlots, slotsOf(parameter.rest()[1]));
  builder.linkTo(opcode, index);
}

void useObject(CodeBuilder& builder, Opcode opcode, const std::uint8_t* at) {
  switch (opcode) {
    case Opcode::Monitorenter:
    case Opcode::Monitorexit:
      builder.emit({opAfter(Op::MonitorEnter, opcode, Opcode::Monitorenter), 0, builder.slotOf(builder.pop(1))},
                   use::kReadsB);
      return;
    case Opcode::Arraylength:
      return builder.emitResult({Op::ArrayLength, 0, builder.slotOf(builder.pop(1))}, use::kReadsB, 1);
    case Opcode::New: builder.emitResult({Op::Link}, 0, 1); break;
    case Opcode::Multianewarray: builder.emitCall(Op::Link, at[3], 1); break;
    case Opcode::Checkcast: builder.emit({Op::Link, 0, builder.peek()}, use::kReadsB); break;
    default:  // newarray, anewarray and instanceof
      builder.emitResult({Op::Link, 0, builder.slotOf(builder.pop(1))}, use::kReadsB, 1);
  }
  builder.linkTo(opcode, opcode == Opcode::Newarray ? at[1] : readU2(at + 1));
}

enum class Family : std::uint8_t {
  Nop,
  Literal,
  PoolConstant,
  LoadLocal,
  LoadElement,
  StoreLocal,
  StoreElement,
  Shuffle,
  Increment,
  Compute,
  Field,
  Call,
  Object,
};

constexpr Family familyOf(Opcode opcode) {
  if (opcode == Opcode::Nop) return Family::Nop;
  if (opcode <= Opcode::Sipush) return Family::Literal;
  if (opcode <= Opcode::Ldc2W) return Family::PoolConstant;
  if (opcode <= Opcode::Aload3) return Family::LoadLocal;
  if (opcode <= Opcode::Saload) return Family::LoadElement;
  if (opcode <= Opcode::Astore3) return Family::StoreLocal;
  if (opcode <= Opcode::Sastore) return Family::StoreElement;
  if (opcode <= Opcode::Swap) return Family::Shuffle;
  if (opcode == Opcode::Iinc) return Family::Increment;
  if (opcode <= Opcode::Dcmpg) return Family::Compute;
  if (opcode <= Opcode::Putfield) return Family::Field;
  return opcode <= Opcode::Invokedynamic ? Family::Call : Family::Object;
}

/// With a table, a bytecode takes one jump that the processor may guess wrong, and not several.
constexpr auto kFamilies = [] {
  std::array<Family, 256> families{};
  for (std::size_t code = 0; code < families.size(); ++code) families[code] = familyOf(static_cast<Opcode>(code));
  return families;
}();

}  // namespace

void translatePlain(CodeBuilder& builder, const RuntimeMethod& method, const ConstantPool& pool,
                    const std::uint8_t* at) {
  const Opcode opcode{Opcode{*at} == Opcode::Wide ? at[1] : at[0]};
  const OpcodeInfo& info = opcodeInfo(opcode);
  switch (kFamilies[static_cast<std::size_t>(opcode)]) {
    case Family::Nop: return;
    case Family::Literal: return pushLiteral(builder, opcode, at);
    case Family::PoolConstant: return pushPoolConstant(builder, pool, opcode, at);
    case Family::LoadLocal: return builder.pushLocal(localOperand(at), slotsOf(info.pushes[0]));
    case Family::LoadElement: return loadElement(builder, opcode);
    case Family::StoreLocal: return builder.storeLocal(localOperand(at), slotsOf(info.pops[0]));
    case Family::StoreElement: return storeElement(builder, opcode);
    case Family::Shuffle: return shuffle(builder, opcode);
    case Family::Increment: return increment(builder, at);
    case Family::Compute: return compute(builder, opcode);
    case Family::Field: return accessField(builder, pool, opcode, readU2(at + 1));
    case Family::Call: return invoke(builder, method, pool, opcode, readU2(at + 1));
    case Family::Object: return useObject(builder, opcode, at);
  }
}

}  // namespace classload::vm
