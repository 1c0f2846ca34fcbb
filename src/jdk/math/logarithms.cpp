#include <array>
#include <cmath>

#include "jdk/math/doubles.hpp"
#include "jdk/math/strict_math.hpp"

// A logarithm is taken of 2^k (1 + f), with 1 + f between √2/2 and √2. With s = f / (2 + f), log(1 + f) is
// 2s + s R(s²), for a polynomial R.
namespace classload::vm::strict {
namespace {

constexpr std::array<double, 7> kLogSeries{0x1.5555555555593p-1, 0x1.999999997fa04p-2, 0x1.2492494229359p-2,
                                           0x1.c71c51d8e78afp-3, 0x1.7466496cb03dep-3, 0x1.39a09d078c69fp-3,
                                           0x1.2f112df3e5244p-3};

/// A positive number as `mantissa` times 2^`exponent`. The mantissa starts between 1 and 2.
struct Factored {
  explicit Factored(double x) {
    mantissa = 2 * std::frexp(x, &exponent);
    --exponent;
  }

  /// The first 20 bits after the binary point.
  std::int32_t leadingBits() const { return highWord(mantissa) & 0xf'ffff; }

  void halveMantissa() {
    mantissa /= 2;
    ++exponent;
  }

  double mantissa = 0;
  int exponent = 0;
};

bool hasFiniteLog(double x) { return x > 0 && x < kInfinity; }

double nonFiniteLog(double x) {
  if (x == 0) return -kInfinity;
  return x > 0 ? x : undefinedAt(x);
}

/// R(s²) for log1p(). log() adds the same terms in another order.
double logSeriesInOrder(double square) {
  const auto& c = kLogSeries;
  return square * polynomial(square, c[0], c[1], c[2], c[3], c[4], c[5], c[6]);
}

double logSeriesInHalves(double square) {
  const auto& c = kLogSeries;
  const double fourth = square * square;
  return square * polynomial(fourth, c[0], c[2], c[4], c[6]) + fourth * polynomial(fourth, c[1], c[3], c[5]);
}

}  // namespace

double log(double x) {
  if (!hasFiniteLog(x)) return nonFiniteLog(x);
  Factored parts(x);
  const std::int32_t bits = parts.leadingBits();
  if (bits >= 0x6'a09c) parts.halveMantissa();  // √2
  const double f = parts.mantissa - 1;
  const double head = parts.exponent * kLn2.head;
  const double tail = parts.exponent * kLn2.tail;
  if (bits == 0 || bits >= 0xf'fffe) return head - ((f * f * (0.5 - 1.0 / 3 * f) - tail) - f);
  const double s = f / (2 + f);
  const double series = logSeriesInHalves(s * s);
  if (bits < 0x6'147a || bits > 0x6'b851) return head - ((s * (f - series) - tail) - f);
  // Near √2, f is so large that its square needs a term of its own.
  const double halfSquare = 0.5 * f * f;
  return head - ((halfSquare - (s * (halfSquare + series) + tail)) - f);
}

double log10(double x) {
  constexpr TwoDoubles kLog10Of2{0x1.34413509f6p-2, 0x1.9fef311f12b36p-42};
  constexpr double kLog10OfE = 0x1.bcb7b1526e50ep-2;
  if (!hasFiniteLog(x)) return nonFiniteLog(x);
  Factored parts(x);
  if (parts.exponent < 0) parts.halveMantissa();
  return (parts.exponent * kLog10Of2.tail + kLog10OfE * log(parts.mantissa)) + parts.exponent * kLog10Of2.head;
}

double log1p(double x) {
  const double sum = x < 0x1p53 ? 1 + x : x;
  if (!hasFiniteLog(sum)) return nonFiniteLog(sum);
  if (std::fabs(x) < 0x1p-54) return x;
  if (std::fabs(x) < 0x1p-29) return x - x * x * 0.5;

  double f = x;
  double head = 0;
  double tail = 0;
  bool isNearPowerOfTwo = false;
  if (x > 0 ? highWord(x) >= 0x3fda'827a : highWord(x) > 0x3fd2'bec3) {  // 1 + x is beyond √2 or √2/2
    Factored parts(sum);
    const double lostInSum = parts.exponent > 0 ? 1 - (sum - x) : x - (sum - 1);
    const std::int32_t bits = parts.leadingBits();
    isNearPowerOfTwo = bits == 0 || bits > 0xf'fffc;
    if (bits >= 0x6'a09e) parts.halveMantissa();
    f = parts.mantissa - 1;
    head = parts.exponent * kLn2.head;
    if (parts.exponent != 0) tail = parts.exponent * kLn2.tail + (x < 0x1p53 ? lostInSum / sum : 0);
  }
  const double halfSquare = 0.5 * f * f;
  if (isNearPowerOfTwo) return head - ((halfSquare * (1 - 2.0 / 3 * f) - tail) - f);
  const double s = f / (2 + f);
  return head - ((halfSquare - (s * (halfSquare + logSeriesInOrder(s * s)) + tail)) - f);
}

}  // namespace classload::vm::strict
