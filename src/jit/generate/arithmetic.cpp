// Arithmetic, conversions and comparisons, with the results of runtime/arithmetic.hpp.

#include "runtime/arithmetic.hpp"

#include "jit/generate/generator.hpp"

namespace classload::vm::jit {
namespace {

std::size_t placeAfter(Op first, Op op) { return static_cast<std::size_t>(op) - static_cast<std::size_t>(first); }

bool isShift(Mnemonic mnemonic) {
  return mnemonic == Mnemonic::Shl || mnemonic == Mnemonic::Sar || mnemonic == Mnemonic::Shr;
}

template <class T>
Slot folded(Mnemonic mnemonic, Slot leftSlot, Slot rightSlot) {
  const T left = leftSlot.as<T>();
  const T right = rightSlot.as<T>();
  switch (mnemonic) {
    case Mnemonic::Add: return Slot::of(math::add(left, right));
    case Mnemonic::Sub: return Slot::of(math::subtract(left, right));
    case Mnemonic::Imul: return Slot::of(math::multiply(left, right));
    case Mnemonic::Shl: return Slot::of(math::shiftLeft(left, right));
    case Mnemonic::Sar: return Slot::of(math::shiftRight(left, right));
    case Mnemonic::Shr: return Slot::of(math::shiftRightUnsigned(left, right));
    case Mnemonic::And: return Slot::of(left & right);
    case Mnemonic::Or: return Slot::of(left | right);
    default: return Slot::of(left ^ right);
  }
}

template <class T>
std::uint64_t remainderOfBits(std::uint64_t left, std::uint64_t right) {
  return Slot::of(math::remainder(Slot{left}.as<T>(), Slot{right}.as<T>())).bits;
}

}  // namespace

void Generator::writeArithmetic(Op op) {
  // In the order of the ops, where int and long take turns, or int, long, float and double.
  constexpr std::array kWithConstant{Shl, Sar, Shr, And, Or, Xor, Add, Imul};
  constexpr std::array kBasic{Add, Add, Addss, Addsd, Sub, Sub, Subss, Subsd, Imul, Imul, Mulss, Mulsd};
  if (op >= Op::LCmp) return writeComparison(op);
  if (op >= Op::I2L) return writeConversion(op);
  const unsigned bytes = placeAfter(Op::IAdd, op) % 2 == 0 ? 4 : 8;
  if (op >= Op::IShlK) return writeInteger(kWithConstant[placeAfter(Op::IShlK, op) / 2], bytes, at().operand.constant);
  if (op >= Op::IShl) return writeInteger(kWithConstant[placeAfter(Op::IShl, op) / 2], bytes, std::nullopt);

  const bool isInteger = placeAfter(Op::IAdd, op) % 4 < 2;
  if (op >= Op::INeg) {
    const Arg target = sized(bytes, resultFrom(values_.read(b())));
    return isInteger ? out_.emit(Neg, target) : out_.emit(Btc, target, immediate(bytes * 8 - 1));
  }
  if (op >= Op::IRem) return isInteger ? writeDivision(bytes, true) : writeFloatingRemainder(bytes == 8);
  if (op >= Op::IDiv) return isInteger ? writeDivision(bytes, false) : writeFloating(bytes == 8 ? Divsd : Divss);
  const Mnemonic mnemonic = kBasic[placeAfter(Op::IAdd, op)];
  return isInteger ? writeInteger(mnemonic, bytes, std::nullopt) : writeFloating(mnemonic);
}

/// The right operand is `constant`, or else `c`.
void Generator::writeInteger(Mnemonic mnemonic, unsigned bytes, std::optional<Slot> constant) {
  if (!constant && values_[c()].isConstant) constant = Slot{values_[c()].bits};
  if (constant && values_[b()].isConstant) {
    return resultIs(
        (bytes == 4 ? folded<std::int32_t> : folded<std::int64_t>)(mnemonic, {values_[b()].bits}, *constant));
  }
  const Reg left = values_.read(b());
  Arg right = sized(bytes, constant ? Rcx : values_.read(c()));
  if (constant) {
    const std::int64_t number = bytes == 4 ? constant->as<std::int32_t>() : constant->as<std::int64_t>();
    if (isShift(mnemonic) || fitsImmediate(number)) {
      right = immediate(isShift(mnemonic) ? number & (bytes * 8 - 1) : number);
    } else {
      out_.loadConstant(Rcx, constant->bits);
    }
  } else if (isShift(mnemonic)) {
    out_.move(Rcx, right.place.base);
    right = sized(1, Rcx);
  }

  const bool isImmediate = right.kind == Arg::Kind::Immediate;
  if (mnemonic == Add) {
    const Address sum =
        isImmediate ? Address{left, static_cast<std::int32_t>(right.number)} : Address{left, 0, right.place.base};
    out_.emit(Lea, sized(bytes, result(RegisterKind::General, left)), qword(sum));
  } else if (mnemonic == Imul && isImmediate) {
    out_.emit(Imul, sized(bytes, result(RegisterKind::General, left)), sized(bytes, left), right);
  } else {
    out_.emit(mnemonic, sized(bytes, resultFrom(left)), right);
  }
}

void Generator::writeDivision(unsigned bytes, bool wantsRemainder) {
  const Value divisor = values_[c()];
  const std::int64_t known = bytes == 4 ? divisor.as<std::int32_t>() : divisor.as<std::int64_t>();
  const bool isPlain = divisor.isConstant && known != 0 && known != -1;
  values_.take(Rdx);
  const Arg by = sized(bytes, values_.read(c()));
  const Reg dividend = values_.read(b());
  const Label done = out_.newLabel();
  if (!isPlain) {
    out_.emit(Test, by, by);
    exitIf(Equal);
    // The lowest number by -1 would trap.
    const Label byMinusOne = out_.newLabel();
    out_.emit(Cmp, by, immediate(-1));
    out_.jumpIf(Equal, byMinusOne);
    coldCode_.emplace_back([=, this] {
      out_.bind(byMinusOne);
      out_.move(Rax, dividend);
      out_.emit(Neg, sized(bytes, Rax));
      out_.loadConstant(Rdx, nullptr);
      out_.jump(done);
    });
  }
  out_.move(Rax, dividend);
  out_.emit(bytes == 4 ? Cdq : Cqo, sized(bytes, Rdx), sized(bytes, Rax));
  out_.emit(Idiv, sized(bytes, Rdx), sized(bytes, Rax), by);
  out_.bind(done);
  if (!wantsRemainder) out_.move(Rdx, Rax);
  resultFrom(Rdx);
}

void Generator::writeFloating(Mnemonic mnemonic) {
  const Reg left = values_.read(b(), RegisterKind::Floating);
  const Reg right = values_.read(c(), RegisterKind::Floating);
  out_.emit(mnemonic, qword(resultFrom(left)), qword(right));
}

void Generator::writeFloatingRemainder(bool isDouble) {
  callLeaf(reinterpret_cast<const void*>(isDouble ? remainderOfBits<double> : remainderOfBits<float>), [&] {
    out_.load(Rdi, homeOf(b()));
    out_.load(Rsi, homeOf(c()));
  });
  out_.move(result(), Rax);
}

void Generator::writeConversion(Op op) {
  const Value operand = values_[b()];
  if (operand.isConstant && op == Op::I2L) return resultIs(Slot::of<std::int64_t>(operand.as<std::int32_t>()));
  if (operand.isConstant && op == Op::L2I) return resultIs(Slot::of(operand.as<std::int32_t>()));
  const auto extend = [&](Mnemonic mnemonic, unsigned from, unsigned to) {
    const Reg source = values_.read(b());
    out_.emit(mnemonic, sized(to, result(RegisterKind::General, source)), sized(from, source));
  };
  const auto toFloating = [&](Mnemonic mnemonic, unsigned from) {
    const Reg source = values_.read(b());
    const Arg target = qword(result(RegisterKind::Floating));
    out_.emit(Xorps, target, target);  // or it would wait for the register's old value
    out_.emit(mnemonic, target, sized(from, source));
  };
  switch (op) {
    case Op::I2L: return extend(Movsxd, 4, 8);
    case Op::L2I: return extend(Mov, 4, 4);
    case Op::I2B: return extend(Movsx, 1, 4);
    case Op::I2C: return extend(Movzx, 2, 4);
    case Op::I2S: return extend(Movsx, 2, 4);
    case Op::I2F: return toFloating(Cvtsi2ss, 4);
    case Op::I2D: return toFloating(Cvtsi2sd, 4);
    case Op::L2F: return toFloating(Cvtsi2ss, 8);
    case Op::L2D: return toFloating(Cvtsi2sd, 8);
    case Op::F2I: return writeTruncation(false, 4);
    case Op::F2L: return writeTruncation(false, 8);
    case Op::D2I: return writeTruncation(true, 4);
    case Op::D2L: return writeTruncation(true, 8);
    default: {
      const Arg target = qword(resultFrom(values_.read(b(), RegisterKind::Floating)));
      return out_.emit(op == Op::F2D ? Cvtss2sd : Cvtsd2ss, target, target);
    }
  }
}

// The processor gives the lowest integer for NaN, and for all that is out of range.
void Generator::writeTruncation(bool fromDouble, unsigned bytes) {
  const Arg source = qword(values_.read(b(), RegisterKind::Floating));
  const Arg target = sized(bytes, result());
  const Label lowest = out_.newLabel();
  const Label done = out_.newLabel();
  out_.emit(fromDouble ? Cvttsd2si : Cvttss2si, target, source);
  out_.emit(Cmp, target, immediate(1));
  out_.jumpIf(Overflow, lowest);
  out_.bind(done);
  coldCode_.emplace_back([=, this] {
    const Label notANumber = out_.newLabel();
    out_.bind(lowest);
    out_.emit(Xorps, qword(Xmm15), qword(Xmm15));
    out_.emit(fromDouble ? Ucomisd : Ucomiss, source, qword(Xmm15));
    out_.jumpIf(Unordered, notANumber);
    out_.jumpIf(Below, done);
    out_.emit(Not, target);
    out_.jump(done);
    out_.bind(notANumber);
    out_.emit(Xor, target, target);
    out_.jump(done);
  });
}

void Generator::writeComparison(Op op) {
  const RegisterKind kind = op == Op::LCmp ? RegisterKind::General : RegisterKind::Floating;
  const Arg left = qword(values_.read(b(), kind));
  const Arg right = qword(values_.read(c(), kind));
  out_.emit(Xor, dword(Rax), dword(Rax));
  out_.emit(Xor, dword(Rcx), dword(Rcx));
  // With a NaN, Below holds.
  const bool isNaNGreater = op == Op::FCmpG || op == Op::DCmpG;
  const Mnemonic compare = op == Op::LCmp ? Cmp : op <= Op::FCmpG ? Ucomiss : Ucomisd;
  out_.emit(compare, isNaNGreater ? right : left, isNaNGreater ? left : right);
  out_.setIf(op == Op::LCmp ? Greater : isNaNGreater ? Below : Above, Rax);
  out_.setIf(op == Op::LCmp ? Less : isNaNGreater ? Above : Below, Rcx);
  out_.emit(Sub, dword(Rax), dword(Rcx));
  out_.move(result(), Rax);
}

}  // namespace classload::vm::jit
