// Arrays, fields, new objects and monitors. On x86-64 every load acquires and every store releases, so only a volatile
// store needs more than a move.

#include "jit/activation.hpp"
#include "jit/generate/generator.hpp"
#include "runtime/monitors.hpp"

namespace classload::vm::jit {
namespace {

/// The size class of an object, by its size in words.
constexpr auto kSizeClassOfWords = [] {
  std::array<std::uint8_t, kLargestCell / 8 + 1> classes{};
  for (std::size_t words = 0; words < classes.size(); ++words) classes[words] = sizeClassOf(words * 8);
  return classes;
}();

std::uint8_t shiftFor(unsigned bytes) { return static_cast<std::uint8_t>(std::countr_zero(bytes)); }

/// The first letter of a descriptor that is loaded or stored in the same way.
char typeAccessedBy(Op op, const Operand& operand) {
  switch (op) {
    case Op::GetAny:
    case Op::PutAny: return operand.field->type;
    case Op::PutBoolean: return 'Z';
    case Op::LoadByte:
    case Op::GetByte:
    case Op::GetStaticByte:
    case Op::PutByte: return 'B';
    case Op::LoadChar:
    case Op::GetChar: return 'C';
    case Op::LoadShort:
    case Op::Store16:
    case Op::GetShort:
    case Op::Put16: return 'S';
    case Op::Load32:
    case Op::Store32:
    case Op::Get32:
    case Op::GetVolatile32:
    case Op::GetStatic32:
    case Op::Put32:
    case Op::PutStatic32: return 'I';
    default: return 'J';
  }
}

bool accessesStatic(Op op, const Operand& operand) {
  return op == Op::GetAny || op == Op::PutAny ? operand.field->flags().isStatic() : op >= Op::GetStaticByte;
}

}  // namespace

bool Generator::requireNonNull(std::size_t slot) {
  if (values_[slot].isNonNull) return true;
  if (values_[slot].isConstant) {
    exitAlways();
    return false;
  }
  const Reg object = values_.read(slot);
  out_.emit(Test, qword(object), qword(object));
  exitIf(Equal);
  values_.learnNonNull(slot);
  return true;
}

void Generator::resultIsLoaded(Address source, char type) {
  const unsigned bytes = sizeOfType(type);
  const Mnemonic load = bytes >= 4 ? Mov : type == 'C' ? Movzx : Movsx;
  out_.emit(load, sized(std::max(bytes, 4U), result()), sized(bytes, source));
}

/// The array is not null. The address may have rcx in it.
Address Generator::requireElement(unsigned bytes) {
  constexpr std::uint32_t kLargestFoldedIndex = 1U << 24U;
  const Reg array = values_.read(b());
  const Value index = values_[c()];
  if (index.isConstant && index.as<std::uint32_t>() <= kLargestFoldedIndex) {
    out_.emit(Cmp, dword({array, kLengthOffset}), immediate(index.as<std::int32_t>()));
    exitIf(BelowOrEqual);
    return {array, kElementsOffset + index.as<std::int32_t>() * static_cast<std::int32_t>(bytes)};
  }
  // The upper half of an int's register may hold anything.
  out_.emit(Mov, dword(Rcx), dword(values_.read(c())));
  out_.emit(Cmp, dword(Rcx), dword({array, kLengthOffset}));
  exitIf(AboveOrEqual);
  return {array, kElementsOffset, Rcx, shiftFor(bytes)};
}

void Generator::writeElementAccess(Op op) {
  if (!requireNonNull(b())) return;
  if (op == Op::StoreByte) return writeByteStore();
  if (op == Op::StoreRef) return writeReferenceStore();
  if (op == Op::ArrayLength) {
    Ref array = values_[b()].object();
    return array != nullptr ? resultIs(Slot::of(array->length()))
                            : resultIsLoaded({values_.read(b()), kLengthOffset}, 'I');
  }
  const char type = typeAccessedBy(op, {});
  const unsigned bytes = sizeOfType(type);
  if (op < Op::Store32) return resultIsLoaded(requireElement(bytes), type);
  const Arg value = values_.readOperand(a(), bytes);
  out_.emit(Mov, sized(bytes, requireElement(bytes)), value);
}

// JVMS 6.5, bastore: an array of booleans takes the lowest bit.
void Generator::writeByteStore() {
  const Value& stored = values_[a()];
  const RuntimeClass* type = values_[b()].type;
  const bool fitsAsItIs = (stored.isConstant && stored.as<std::uint32_t>() <= 1) ||
                          (type != nullptr && type->isArray() && type->component->type == 'B');
  const Arg value = fitsAsItIs ? values_.readOperand(a(), 1) : dword(values_.read(a()));
  const Address element = requireElement(1);
  if (fitsAsItIs) return out_.emit(Mov, sized(1, element), value);
  const Label ofBooleans = out_.newLabel();
  const Label done = out_.newLabel();
  out_.load(Rax, {element.base});
  out_.load(Rax, {Rax, offsets_.component});
  out_.emit(Cmp, sized(1, {Rax, offsets_.typeLetter}), immediate('Z'));
  out_.jumpIf(Equal, ofBooleans);
  out_.emit(Mov, sized(1, element), sized(1, value.place.base));
  out_.bind(done);
  coldCode_.emplace_back([=, this] {
    out_.bind(ofBooleans);
    out_.emit(Mov, dword(Rax), value);
    out_.emit(And, dword(Rax), immediate(1));
    out_.emit(Mov, sized(1, element), sized(1, Rax));
    out_.jump(done);
  });
}

void Generator::writeReferenceStore() {
  const Value& arrayValue = values_[b()];
  const RuntimeClass* component = arrayValue.isExact ? arrayValue.type->component : nullptr;
  const bool isNull = values_[a()].isConstant && values_[a()].bits == 0;
  const Arg value = values_.readOperand(a(), 8);
  if (!isNull && (component == nullptr || !knownSubtype(a(), *component).value_or(false))) {
    const Reg array = values_.read(b());
    const Reg object = value.kind == Arg::Kind::Register ? value.place.base : values_.read(a());
    const Label fits = out_.newLabel();
    if (!values_[a()].isNonNull) {
      out_.emit(Test, qword(object), qword(object));
      out_.jumpIf(Equal, fits);
    }
    out_.load(Rcx, {array});
    out_.load(Rcx, {Rcx, offsets_.component});
    out_.emit(Cmp, qword({Rcx, offsets_.lineage.size}), immediate(1));  // Object
    out_.jumpIf(Equal, fits);
    out_.load(Rax, {object});
    out_.emit(Cmp, qword(Rax), qword(Rcx));
    out_.jumpIf(Equal, fits);
    out_.emit(Call, qword(inActivation(offsetof(ActivationHead, testSubtype))));
    exitIf(NotEqual);
    out_.bind(fits);
  }
  out_.emit(Mov, qword(requireElement(8)), value);
}

/// The object, if there is one, is not null. The address may have rcx in it.
Address Generator::fieldAddress(Op op) {
  const Operand& operand = at().operand;
  const bool hasField = op == Op::GetAny || op == Op::PutAny;
  if (!accessesStatic(op, operand)) {
    return {values_.read(c()), static_cast<std::int32_t>(hasField ? operand.field->offset : operand.offset)};
  }
  out_.loadConstant(Rcx, hasField ? operand.field->staticAddress() : operand.address);
  return {Rcx};
}

void Generator::writeFieldRead(Op op) {
  const Operand& operand = at().operand;
  const bool isStatic = accessesStatic(op, operand);
  if (!isStatic && !requireNonNull(c())) return;
  Ref holder = isStatic || op == Op::GetAny ? nullptr : values_[c()].object();
  const RuntimeField* constant =
      isStatic            ? constantStatics_.fieldAt(job_.thread, *scope_->method.code->method->owner, site())
      : holder != nullptr ? constantInstanceField(holder, operand.offset)
                          : nullptr;
  if (constant == nullptr) return resultIsLoaded(fieldAddress(op), typeAccessedBy(op, operand));
  const Slot value =
      loadSlot(isStatic ? constant->staticAddress() : holder->addressAt(constant->offset), constant->type);
  return constant->type == 'L' ? resultIsObject(value.as<Ref>()) : resultIs(value);
}

void Generator::writeFieldWrite(Op op) {
  const Operand& operand = at().operand;
  if (!accessesStatic(op, operand) && !requireNonNull(c())) return;
  const char type = typeAccessedBy(op, operand);
  const unsigned bytes = sizeOfType(type);
  const bool isVolatile = op == Op::PutAny && operand.field->flags().isVolatile();
  const Arg value = values_.readOperand(b(), bytes);
  const Arg field = sized(bytes, fieldAddress(op));
  if (type == 'Z' && value.kind == Arg::Kind::Immediate && !isVolatile)
    return out_.emit(Mov, field, immediate(value.number & 1));
  if (type != 'Z' && !isVolatile) return out_.emit(Mov, field, value);
  out_.emit(Mov, qword(Rax), value.kind == Arg::Kind::Immediate ? value : qword(value.place.base));
  if (type == 'Z') out_.emit(And, dword(Rax), immediate(1));
  out_.emit(isVolatile ? Xchg : Mov, field, sized(bytes, Rax));
}

/// As FreeRun::take(), into rax.
void Generator::takeCell(std::size_t bytes, Label slow) {
  if (bytes > kLargestCell) return out_.jump(slow);
  const auto run = static_cast<std::int32_t>(offsets_.freeRuns + sizeClassOf(bytes) * sizeof(FreeRun));
  const Address next{kThread, run + static_cast<std::int32_t>(offsetof(FreeRun, next))};
  const Arg bytesLeft = dword({kThread, run + static_cast<std::int32_t>(offsetof(FreeRun, bytesLeft))});
  const auto cellBytes = static_cast<std::int32_t>(cellSizeOf(sizeClassOf(bytes)));
  out_.emit(Mov, dword(Rcx), bytesLeft);
  out_.emit(Sub, dword(Rcx), immediate(cellBytes));
  out_.jumpIf(Below, slow);
  out_.emit(Mov, bytesLeft, dword(Rcx));
  out_.load(Rax, next);
  out_.emit(Lea, qword(Rcx), qword({Rax, cellBytes}));
  out_.store(next, Rcx);
}

/// The cell is in rax, where the slow path leaves a whole object.
void Generator::finishAllocation(const RuntimeClass& type, Label done) {
  out_.loadConstant(Rcx, &type);
  out_.store({Rax}, Rcx);
  out_.bind(done);
  out_.move(result(), Rax);
  values_.learnNonNull(a());
  values_.learnType(a(), type, true);
}

void Generator::writeNew() {
  const Label done = out_.newLabel();
  takeCell(at().operand.type->instanceSize, slowPath(Reason::Allocation, done));
  finishAllocation(*at().operand.type, done);
}

void Generator::writeNewArray() {
  const unsigned elementBytes = at().operand.type->elementSize;
  const Arg length = values_.readOperand(b(), 4);
  const Label done = out_.newLabel();
  const Label slow = slowPath(Reason::Allocation, done);
  if (length.kind == Arg::Kind::Immediate) {
    takeCell(kArrayDataOffset + std::size_t{elementBytes} * static_cast<std::uint32_t>(length.number), slow);
  } else {
    const auto inRun = [&](std::size_t offset) {
      return Address{kThread, offsets_.freeRuns + static_cast<std::int32_t>(offset), Rcx};
    };
    out_.emit(Cmp, length, immediate((kLargestCell - kArrayDataOffset) / elementBytes));
    out_.jumpIf(Above, slow);
    out_.emit(Imul, dword(Rcx), length, immediate(elementBytes));
    out_.emit(Add, dword(Rcx), immediate(kElementsOffset + 7));
    out_.emit(Shr, dword(Rcx), immediate(3));
    out_.loadConstant(Rax, kSizeClassOfWords.data());
    out_.emit(Movzx, dword(Rcx), sized(1, {Rax, 0, Rcx}));
    out_.emit(Imul, dword(Rcx), dword(Rcx), immediate(sizeof(FreeRun)));
    out_.emit(Cmp, dword(inRun(offsetof(FreeRun, bytesLeft))), immediate(0));
    out_.jumpIf(Equal, slow);
    out_.emit(Mov, dword(Rax), dword(inRun(offsetof(FreeRun, cellSize))));
    out_.emit(Sub, dword(inRun(offsetof(FreeRun, bytesLeft))), dword(Rax));
    out_.emit(Xadd, qword(inRun(offsetof(FreeRun, next))), qword(Rax));
  }
  out_.emit(Mov, dword({Rax, kLengthOffset}), length);
  finishAllocation(*at().operand.type, done);
}

void Generator::writeNewMultiArray() {
  const Label done = out_.newLabel();
  out_.jump(slowPath(Reason::Allocation, done));
  out_.bind(done);
  out_.move(result(), Rax);
}

// A monitor that another thread holds is left to the interpreter.
void Generator::writeMonitor(Op op) {
  const RuntimeMethod& method = *scope_->method.code->method;
  const bool locksClass = op == Op::LockMethod && method.flags().isStatic();
  Ref mirror = method.owner->mirror.load(std::memory_order_acquire);
  if (locksClass && mirror == nullptr) return exitAlways(Reason::Unexpected);
  if (!locksClass && op != Op::UnlockMethod && !requireNonNull(b())) return;
  const void* function = op == Op::UnlockMethod  ? reinterpret_cast<const void*>(Monitors::tryReleaseFrom)
                         : op == Op::MonitorExit ? reinterpret_cast<const void*>(Monitors::tryExit)
                                                 : reinterpret_cast<const void*>(Monitors::tryEnter);
  callLeaf(function, [&] {
    out_.move(Rdi, kThread);
    if (op == Op::UnlockMethod) {
      out_.loadConstant(Rsi, method.flags().isSynchronized() ? 1U : 0U);
    } else if (locksClass) {
      out_.loadConstant(Rsi, mirror);
    } else {
      out_.load(Rsi, homeOf(b()));
    }
    out_.emit(Lea, qword(Rdx), qword({kFrame, -scope_->method.depth * kFrameBytes}));
  });
  out_.emit(Test, sized(1, Rax), sized(1, Rax));
  exitIf(Equal);
}

}  // namespace classload::vm::jit
