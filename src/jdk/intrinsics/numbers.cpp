#include <algorithm>
#include <bit>
#include <cmath>

#include "jdk/intrinsics/intrinsics.hpp"

namespace classload::vm {
namespace {

using Int = std::int32_t;
using Word = std::uint32_t;

template <class T>
std::optional<T> smaller(Thread& /*thread*/, T left, T right) {
  return std::min(left, right);
}
template <class T>
std::optional<T> larger(Thread& /*thread*/, T left, T right) {
  return std::max(left, right);
}
template <class T>
std::optional<Int> leadingZeros(Thread& /*thread*/, T bits) {
  return std::countl_zero(bits);
}
template <class T>
std::optional<Int> trailingZeros(Thread& /*thread*/, T bits) {
  return std::countr_zero(bits);
}
template <class T>
std::optional<Int> bitCount(Thread& /*thread*/, T bits) {
  return std::popcount(bits);
}
template <class T>
std::optional<T> rotateLeft(Thread& /*thread*/, T bits, Int by) {
  return std::rotl(bits, by & 63);
}
template <class T>
std::optional<T> rotateRight(Thread& /*thread*/, T bits, Int by) {
  return std::rotr(bits, by & 63);
}

template <class T>
std::optional<T> reverseBytes(Thread& /*thread*/, T bits) {
  return static_cast<T>(__builtin_bswap64(bits) >> (64 - 8 * sizeof(T)));
}

// Which NaN comes out is left to the JDK.
template <double (*kRound)(double)>
std::optional<double> rounded(Thread& /*thread*/, double value) {
  return std::isnan(value) ? std::nullopt : std::optional(kRound(value));
}

/// The JDK's own version computes with BigDecimal.
template <class T>
std::optional<T> fusedMultiplyAdd(Thread& /*thread*/, T left, T right, T added) {
  const T result = std::fma(left, right, added);
  return std::isnormal(result) ? std::optional(result) : std::nullopt;
}

template <class Unsigned>
void addBitMethods(NativeTable& natives, std::string_view className) {
  natives.add(className, {{"numberOfLeadingZeros", shortcut<leadingZeros<Unsigned>>},
                          {"numberOfTrailingZeros", shortcut<trailingZeros<Unsigned>>},
                          {"bitCount", shortcut<bitCount<Unsigned>>},
                          {"rotateLeft", shortcut<rotateLeft<Unsigned>>},
                          {"rotateRight", shortcut<rotateRight<Unsigned>>},
                          {"reverseBytes", shortcut<reverseBytes<Unsigned>>}});
}

/// Adds `factor` times `digits` to as many digits of `sum`, and returns the carry. The last digit is the lowest.
Word multiplyAndAdd(Word* sum, std::span<const Word> digits, Word factor) {
  std::uint64_t carry = 0;
  for (std::size_t i = digits.size(); i-- > 0; carry >>= 32U) {
    carry += std::uint64_t{digits[i]} * factor + sum[i];
    sum[i] = static_cast<Word>(carry);
  }
  return static_cast<Word>(carry);
}

/// `skipped` counts the lowest digits of `sum` that are left alone.
std::optional<Word> mulAdd(Thread& thread, Ref sum, Ref digits, Int skipped, Int length, Word factor) {
  if (!hasRange(sum, skipped, length) || !hasRange(digits, 0, length)) return std::nullopt;
  thread.countWork(length);
  return multiplyAndAdd(sum->elements<Word>().data() + (sum->length() - skipped - length),
                        digits->elements<Word>().first(length), factor);
}

}  // namespace

void addNumberIntrinsics(NativeTable& natives) {
  natives.add("java/lang/Math", {{"min", shortcut<smaller<Int>>},
                                 {"max", shortcut<larger<Int>>},
                                 {"min", shortcut<smaller<std::int64_t>>},
                                 {"max", shortcut<larger<std::int64_t>>},
                                 {"floor", shortcut<rounded<std::floor>>},
                                 {"ceil", shortcut<rounded<std::ceil>>},
                                 {"fma", shortcut<fusedMultiplyAdd<float>>},
                                 {"fma", shortcut<fusedMultiplyAdd<double>>}});
  addBitMethods<std::uint32_t>(natives, "java/lang/Integer");
  addBitMethods<std::uint64_t>(natives, "java/lang/Long");
  natives.add("java/math/BigInteger", {{"mulAdd([I[IIII)I", shortcut<mulAdd>}});
}

}  // namespace classload::vm
