#include <cmath>

#include "jdk/math/doubles.hpp"
#include "jdk/math/strict_math.hpp"

namespace classload::vm::strict {
namespace {

/// asin(x) / x - 1, for x up to 0.5.
double arcSineExcess(double square) {
  const double above = square * polynomial(square, 0x1.5555555555555p-3, -0x1.4d61203eb6f7dp-2, 0x1.9c1550e884455p-3,
                                           -0x1.48228b5688f3bp-5, 0x1.9efe07501b288p-11, 0x1.23de10dfdf709p-15);
  return above /
         polynomial(square, 1, -0x1.33a271c8a2d4bp1, 0x1.02ae59c598ac8p1, -0x1.6066c1b8d0159p-1, 0x1.3b8c5b12e9282p-4);
}

/// Above 0.5, both functions go by acos(x) = 2 asin(root), where root² = (1 - x) / 2.
struct HalfAngle {
  explicit HalfAngle(double x) : square((1 - std::fabs(x)) * 0.5) {}

  TwoDoubles preciseRoot() const {
    const double head = shortened(root);
    return {head, (square - head * head) / (root + head)};
  }

  double square;
  double root = std::sqrt(square);
  /// asin(root) - root
  double excess = root * arcSineExcess(square);
};

/// x - atan(x), for x up to 7/16.
double arcTangentDeficit(double x) {
  const double square = x * x;
  const double fourth = square * square;
  const double odd = square * polynomial(fourth, 0x1.555555555550dp-2, 0x1.24924920083ffp-3, 0x1.745cdc54c206ep-4,
                                         0x1.10d66a0d03d51p-4, 0x1.97b4b24760debp-5, 0x1.0ad3ae322da11p-6);
  const double even = fourth * polynomial(fourth, -0x1.999999998ebc4p-3, -0x1.c71c6fe231671p-4, -0x1.3b0f2af749a6dp-4,
                                          -0x1.dde2d52defd9ap-5, -0x1.2b4442c6a6c2fp-5);
  return x * (odd + even);
}

/// `angle` + atan(x)
double plusArcTangent(TwoDoubles angle, double x) { return angle.head - ((arcTangentDeficit(x) - angle.tail) - x); }

/// Starts from the known angle of 0.5, 1, 1.5 or infinity, whichever is nearest.
double arcTangentOfLarge(double x) {
  if (x < 0.6875) return plusArcTangent({0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56}, (2 * x - 1) / (2 + x));
  if (x < 1.1875) return plusArcTangent(kQuarterPi, (x - 1) / (x + 1));
  if (x < 2.4375) return plusArcTangent({0x1.f730bd281f69bp-1, 0x1.007887af0cbbdp-56}, (x - 1.5) / (1 + 1.5 * x));
  return x < 0x1p66 ? plusArcTangent(kHalfPi, -1 / x) : kHalfPi.head;
}

/// atan2 for a `y` that is not negative.
double angleInUpperHalf(double y, double x) {
  const bool isLeft = std::signbit(x);
  if (std::isinf(x) && std::isinf(y)) return isLeft ? 3 * kQuarterPi.head : kQuarterPi.head;
  if (y == 0 || std::isinf(x)) return isLeft ? kPi.head : 0;
  if (x == 0 || std::isinf(y)) return kHalfPi.head;
  const int slopeExponent = (highWord(y) - highWord(x)) >> 20;
  const double angle = slopeExponent > 60 ? kHalfPi.head : atan(std::fabs(y / x));
  if (!isLeft) return angle;
  return slopeExponent < -60 ? kPi.head : kPi.head - (angle - kPi.tail);
}

}  // namespace

double asin(double x) {
  const double size = std::fabs(x);
  if (size < 0x1p-27) return x;
  if (size < 0.5) return x + x * arcSineExcess(x * x);
  if (size == 1) return x * kHalfPi.head;
  if (size > 1 || std::isnan(x)) return undefinedAt(x);
  const HalfAngle half(x);
  if (highWord(x) >= 0x3fef'3333) {  // 0.975
    return std::copysign(kHalfPi.head - (2 * (half.root + half.excess) - kHalfPi.tail), x);
  }
  const TwoDoubles root = half.preciseRoot();
  const double small = 2 * half.excess - (kHalfPi.tail - 2 * root.tail);
  return std::copysign(kQuarterPi.head - (small - (kQuarterPi.head - 2 * root.head)), x);
}

double acos(double x) {
  const double size = std::fabs(x);
  if (highWord(x) <= 0x3c60'0000) return kHalfPi.head;  // 2^-57
  if (size < 0.5) return kHalfPi.head - (x - (kHalfPi.tail - x * arcSineExcess(x * x)));
  if (size == 1) return x > 0 ? 0 : kPi.head;
  if (size > 1 || std::isnan(x)) return undefinedAt(x);
  const HalfAngle half(x);
  if (x < 0) return kPi.head - 2 * (half.root + (half.excess - kHalfPi.tail));
  const TwoDoubles root = half.preciseRoot();
  return 2 * (root.head + (half.excess + root.tail));
}

double atan(double x) {
  if (std::isnan(x) || std::fabs(x) < 0x1p-29) return x;
  if (std::fabs(x) < 0.4375) return x - arcTangentDeficit(x);
  return std::copysign(arcTangentOfLarge(std::fabs(x)), x);
}

double atan2(double y, double x) {
  if (std::isnan(x) || std::isnan(y)) return x + y;
  return x == 1 ? atan(y) : std::copysign(angleInUpperHalf(std::fabs(y), x), y);
}

}  // namespace classload::vm::strict
