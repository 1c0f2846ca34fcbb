#include <cmath>

#include "jdk/math/doubles.hpp"
#include "jdk/math/strict_math.hpp"

namespace classload::vm::strict {
namespace {

constexpr double kLargestForExp = 0x1.62e42fefa39efp9;
constexpr double kLargestForCosh = 0x1.633ce8fb9f87dp9;
/// From here on, e^-x is too small to count beside e^x.
constexpr double kOneSided = 22;

/// x as `doublings` times ln 2, plus `high` - `low`, which is at most half of ln 2.
struct ReducedExponent {
  explicit ReducedExponent(double x)
      : doublings(doublingsIn(x)), high(x - doublings * kLn2.head), low(doublings * kLn2.tail) {}

  static int doublingsIn(double x) {
    if (highWord(x) <= 0x3fd6'2e42) return 0;              // 0.5 ln 2
    if (highWord(x) < 0x3ff0'a2b2) return x < 0 ? -1 : 1;  // 1.5 ln 2
    return static_cast<int>(0x1.71547652b82fep0 * x + std::copysign(0.5, x));
  }

  int doublings;
  double high;
  double low;
};

/// e^x for x from half of ln 2 to kLargestForExp, which is all that the hyperbolic functions need.
double expOfLarge(double x) {
  const auto [doublings, high, low] = ReducedExponent(x);
  const double rest = high - low;
  const double square = rest * rest;
  const double series = rest - square * polynomial(square, 0x1.555555555553ep-3, -0x1.6c16c16bebd93p-9,
                                                   0x1.1566aaf25de2cp-14, -0x1.bbd41c5d26bf1p-20, 0x1.6376972bea4dp-25);
  return std::ldexp(1 - ((low - rest * series / (2 - series)) - high), doublings);
}

/// e^x / 2 for x from kOneSided on. It is finite for a little longer than e^x is.
double halfOfExp(double x) {
  if (highWord(x) < highWord(kLargestForExp)) return 0.5 * expOfLarge(x);
  if (x > kLargestForCosh) return kInfinity;
  const double root = expOfLarge(0.5 * x);
  return 0.5 * root * root;
}

/// 2^doublings (1 + rest - deficit) - 1, in the order that loses least.
double scaledMinusOne(int doublings, double rest, double deficit) {
  if (doublings == -1) return 0.5 * (rest - deficit) - 0.5;
  if (doublings == 1) return rest < -0.25 ? -2 * (deficit - (rest + 0.5)) : 1 + 2 * (rest - deficit);
  if (doublings < 0 || doublings > 56) return std::ldexp(1 - (deficit - rest), doublings) - 1;
  const double one = std::ldexp(1.0, -doublings);
  return std::ldexp(doublings < 20 ? (1 - one) - (deficit - rest) : (rest - (deficit + one)) + 1, doublings);
}

}  // namespace

double expm1(double x) {
  if (std::isnan(x) || std::fabs(x) < 0x1p-54) return x;
  if (x > kLargestForExp) return kInfinity;
  if (x < 0 && highWord(x) >= 0x4043'687a) return -1;  // 56 ln 2
  const auto [doublings, high, low] = ReducedExponent(x);
  const double rest = high - low;
  const double half = 0.5 * rest;
  const double halfSquare = rest * half;
  const double series = polynomial(halfSquare, 1, -0x1.11111111110f4p-5, 0x1.a01a019fe5585p-10, -0x1.4ce199eaadbb7p-14,
                                   0x1.0cfca86e65239p-18, -0x1.afdb76e09c32dp-23);
  const double helper = 3 - series * half;
  const double correction = halfSquare * ((series - helper) / (6 - rest * helper));
  if (doublings == 0) return rest - (rest * correction - halfSquare);
  const double lostInRest = (high - rest) - low;
  return scaledMinusOne(doublings, rest, (rest * (correction - lostInRest) - lostInRest) - halfSquare);
}

double sinh(double x) {
  const double size = std::fabs(x);
  if (std::isnan(x) || size < 0x1p-28) return x;
  if (size >= kOneSided) return std::copysign(halfOfExp(size), x);
  const double grown = expm1(size);
  const double twice = size < 1 ? 2 * grown - grown * grown / (grown + 1) : grown + grown / (grown + 1);
  return std::copysign(0.5, x) * twice;
}

double cosh(double x) {
  const double size = std::fabs(x);
  if (std::isnan(x)) return x;
  if (size >= kOneSided) return halfOfExp(size);
  if (highWord(x) > 0x3fd6'2e42) {  // 0.5 ln 2
    const double power = expOfLarge(size);
    return 0.5 * power + 0.5 / power;
  }
  const double grown = expm1(size);
  return 1 + grown * grown / (2 * (1 + grown));
}

double tanh(double x) {
  const double size = std::fabs(x);
  if (std::isnan(x) || size < 0x1p-55) return x;
  if (size >= kOneSided) return std::copysign(1.0, x);
  if (size >= 1) return std::copysign(1 - 2 / (expm1(2 * size) + 2), x);
  const double shrunk = expm1(-2 * size);
  return std::copysign(shrunk / (shrunk + 2), x);
}

}  // namespace classload::vm::strict
