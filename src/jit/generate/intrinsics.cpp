// The JDK's methods that take fewer instructions than a call of them would.

#include "jdk/invoke/lambda_factory.hpp"
#include "jit/generate/generator.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/strings.hpp"

namespace classload::vm::jit {
namespace {

constexpr std::int32_t kStringBytes = StringView::kValueOffset;
constexpr std::int32_t kStringCoder = StringView::kCoderOffset;

}  // namespace

bool Generator::writeIntrinsic(const Executable& callee) {
  const RuntimeMethod& method = *callee.method;
  if (method.owner->isHidden) return writeLambda(callee);
  // A call through a method handle has one more argument.
  if (!method.owner->isJdkCode || !method.owner->loader().isBootstrap() ||
      method.argumentSlots() > site().argumentSlots) {
    return false;
  }
  const auto is = [&](std::string_view owner, std::string_view name, std::string_view descriptor) {
    return method.name() == name && method.descriptor() == descriptor && method.owner->name == owner;
  };
  const auto done = [](auto write) {
    write();
    return true;
  };

  if (is("java/lang/invoke/MethodHandleImpl", "isCompileConstant", "(Ljava/lang/Object;)Z")) {
    return done([&] { resultIs(Slot::of(values_[c()].object() != nullptr)); });
  }
  if (callee.body != nullptr) return false;
  // A String has the layout that StringView assumes if it has been given its shortcuts.
  if (callee.binding.shortcut != nullptr) {
    if (is("java/lang/String", "length", "()I")) return done([&] { writeStringLength(); });
    if (is("java/lang/String", "charAt", "(I)C")) return done([&] { writeCharAt(); });
  }
  if (is("java/lang/StringUTF16", "getChar", "([BI)C")) return done([&] { writeUtf16Char(); });
  if (is("java/lang/Object", "getClass", "()Ljava/lang/Class;")) return done([&] { writeGetClass(); });
  if (is("java/lang/Class", "isInstance", "(Ljava/lang/Object;)Z") && values_[c()].object() != nullptr) {
    const RuntimeClass& type = classOf(values_[c()].object());
    return !type.isPrimitive() && done([&] { writeInstanceTest(argument(1), type); });
  }
  if (is("java/util/Objects", "checkIndex", "(II)I") ||
      is("jdk/internal/util/Preconditions", "checkIndex", "(IILjava/util/function/BiFunction;)I")) {
    return done([&] { writeIndexCheck(); });
  }
  if (is("java/lang/Math", "min", "(II)I")) return done([&] { writeSelection(Greater, 4); });
  if (is("java/lang/Math", "max", "(II)I")) return done([&] { writeSelection(Less, 4); });
  if (is("java/lang/Math", "min", "(JJ)J")) return done([&] { writeSelection(Greater, 8); });
  if (is("java/lang/Math", "max", "(JJ)J")) return done([&] { writeSelection(Less, 8); });
  if (is("java/lang/Integer", "rotateLeft", "(II)I")) return done([&] { writeRotation(Rol, 4); });
  if (is("java/lang/Integer", "rotateRight", "(II)I")) return done([&] { writeRotation(Ror, 4); });
  if (is("java/lang/Long", "rotateLeft", "(JI)J")) return done([&] { writeRotation(Rol, 8); });
  if (is("java/lang/Long", "rotateRight", "(JI)J")) return done([&] { writeRotation(Ror, 8); });
  if (is("java/lang/Integer", "reverseBytes", "(I)I") || is("java/lang/Long", "reverseBytes", "(J)J")) {
    return done([&] { out_.emit(Bswap, sized(4 * method.argumentSlots(), resultFrom(values_.read(c())))); });
  }
  if (is("java/lang/Float", "floatToRawIntBits", "(F)I") || is("java/lang/Float", "intBitsToFloat", "(I)F") ||
      is("java/lang/Double", "doubleToRawLongBits", "(D)J") || is("java/lang/Double", "longBitsToDouble", "(J)D")) {
    return done([&] { values_.copy(a(), c()); });
  }
  if (is("java/lang/StrictMath", "sqrt", "(D)D") || is("java/lang/Math", "sqrt", "(D)D")) {
    const Arg root = qword(resultFrom(values_.read(c(), RegisterKind::Floating)));
    return done([&] { out_.emit(Sqrtsd, root, root); });
  }
  return false;
}

bool Generator::writeLambda(const Executable& factory) {
  const RuntimeClass& type = *factory.method->owner;
  if (!isLambdaFactory(factory)) return false;
  if (type.fields.empty()) {
    defineObject(a(), soleInstanceOf(factory));
    return true;
  }
  // Where the thread has no cell at hand, the factory is called after all.
  const Label noCell = out_.newLabel();
  const Reg lambda = values_.take();
  FrameState before = values_.state;
  takeCell(type.instanceSize, noCell);
  out_.move(lambda, Rax);
  out_.loadConstant(Rcx, &type);
  out_.store({lambda}, Rcx);
  for (std::size_t place = 0; const RuntimeField& field : type.fields) {
    const std::size_t slot = argument(place);
    if (values_[slot].isConstant) {
      out_.loadConstant(Rax, values_[slot].bits);
    } else if (values_[slot].reg != None) {
      out_.move(Rax, values_[slot].reg);
    } else {
      out_.load(Rax, homeOf(slot));
    }
    if (field.type == 'Z') out_.emit(And, dword(Rax), immediate(1));
    const unsigned bytes = sizeOfType(field.type);
    out_.emit(Mov, sized(bytes, {lambda, static_cast<std::int32_t>(field.offset)}), sized(bytes, Rax));
    place += slotsOf(field.type);
  }
  resultFrom(lambda);
  const auto learn = [&] {
    values_.learnNonNull(a());
    values_.learnType(a(), type, true);
  };
  learn();
  goTo({scope_, index_ + 1});
  continueAt(noCell, std::move(before));
  callDirectly(factory);
  learn();
  return true;
}

/// Loads them into rax, and returns the String. One that no constructor has run on has none.
Reg Generator::requireStringBytes() {
  const Reg string = values_.read(c());
  out_.load(Rax, {string, kStringBytes});
  out_.emit(Test, qword(Rax), qword(Rax));
  exitIf(Equal);
  return string;
}

void Generator::writeStringLength() {
  const Reg string = requireStringBytes();
  out_.emit(Movzx, dword(Rcx), sized(1, {string, kStringCoder}));
  const Arg length = dword(result());
  out_.emit(Mov, length, dword({Rax, kLengthOffset}));
  out_.emit(Shr, length, sized(1, Rcx));
}

void Generator::writeCharAt() {
  const Reg index = values_.read(argument(1));
  const Reg string = requireStringBytes();
  const Label outside = exit();
  const Label utf16 = out_.newLabel();
  const Label done = out_.newLabel();
  out_.emit(Mov, dword(Rcx), dword(index));
  out_.emit(Cmp, sized(1, {string, kStringCoder}), immediate(0));
  out_.jumpIf(NotEqual, utf16);
  out_.emit(Cmp, dword(Rcx), dword({Rax, kLengthOffset}));
  out_.jumpIf(AboveOrEqual, outside);
  out_.emit(Movzx, dword(Rax), sized(1, {Rax, kElementsOffset, Rcx}));
  out_.bind(done);
  out_.move(result(), Rax);
  coldCode_.emplace_back([=, this] {
    out_.bind(utf16);
    emitUtf16Load(outside);
    out_.jump(done);
  });
}

/// From the bytes in rax, at the index in rcx, into rax.
void Generator::emitUtf16Load(Label outside) {
  out_.emit(Lea, qword(Rcx), qword({Rcx, 1, Rcx}));
  // A length is followed by four bytes of zeros.
  out_.emit(Cmp, qword(Rcx), qword({Rax, kLengthOffset}));
  out_.jumpIf(AboveOrEqual, outside);
  out_.emit(Movzx, dword(Rax), sized(2, {Rax, kElementsOffset - 1, Rcx}));
}

void Generator::writeUtf16Char() {
  if (!requireNonNull(c())) return;
  const Reg bytes = values_.read(c());
  out_.emit(Mov, dword(Rcx), dword(values_.read(argument(1))));
  out_.move(Rax, bytes);
  emitUtf16Load(exit());
  out_.move(result(), Rax);
}

void Generator::writeGetClass() {
  const Value& object = values_[c()];
  if (Ref mirror = object.isExact ? object.type->mirror.load(std::memory_order_acquire) : nullptr) {
    return resultIsObject(mirror);
  }
  out_.load(Rax, {values_.read(c())});
  out_.load(Rax, {Rax, offsets_.mirror});
  out_.emit(Test, qword(Rax), qword(Rax));
  exitIf(Equal);
  out_.move(result(), Rax);
  values_.learnNonNull(a());
}

void Generator::writeSelection(Condition takesSecond, unsigned bytes) {
  const Arg second = sized(bytes, values_.read(argument(bytes / 4)));
  const Arg first = sized(bytes, resultFrom(values_.read(c())));
  out_.emit(Cmp, first, second);
  out_.moveIf(takesSecond, first, second);
}

void Generator::writeIndexCheck() {
  const Arg index = dword(values_.read(c()));
  const Arg length = dword(values_.read(argument(1)));
  out_.emit(Test, index, index);
  exitIf(Negative);
  out_.emit(Cmp, index, length);
  exitIf(GreaterOrEqual);
  values_.copy(a(), c());
}

void Generator::writeRotation(Mnemonic mnemonic, unsigned bytes) {
  Arg distance = values_.readOperand(argument(bytes / 4), 1);
  if (distance.kind == Arg::Kind::Immediate) {
    distance.number &= bytes * 8 - 1;
  } else {
    out_.move(Rcx, std::exchange(distance.place.base, Rcx));
  }
  out_.emit(mnemonic, sized(bytes, resultFrom(values_.read(c()))), distance);
}

}  // namespace classload::vm::jit
