#include <cmath>

#include "jdk/math/angle_reduction.hpp"
#include "jdk/math/strict_math.hpp"

namespace classload::vm::strict {
namespace {

bool needsReduction(double x) { return highWord(x) > highWord(kQuarterPi.head); }

// sin(x) is about x + x³ (kSineCubic + x² sineSeries(x²)).
constexpr double kSineCubic = -0x1.5555555555549p-3;

double sineSeries(double square) {
  return polynomial(square, 0x1.111111110f8a6p-7, -0x1.a01a019c161d5p-13, 0x1.71de357b1fe7dp-19, -0x1.ae5e68a2b9cebp-26,
                    0x1.5d93a5acfd57cp-33);
}

double sineOfRest(TwoDoubles angle) {
  const auto [x, tail] = angle;
  if (std::fabs(x) < 0x1p-27) return x;
  const double square = x * x;
  const double cube = square * x;
  return x - ((square * (0.5 * tail - cube * sineSeries(square)) - tail) - cube * kSineCubic);
}

double cosineOfRest(TwoDoubles angle) {
  const auto [x, tail] = angle;
  if (std::fabs(x) < 0x1p-27) return 1;
  const double square = x * x;
  const double series = square * polynomial(square, 0x1.555555555554cp-5, -0x1.6c16c16c15177p-10, 0x1.a01a019cb159p-16,
                                            -0x1.27e4f809c52adp-22, 0x1.1ee9ebdb4b1c4p-29, -0x1.8fae9be8838d4p-37);
  // From 0.3 on, both sides of 1 - x²/2 give up the same exact amount, so that the subtraction loses less.
  double shift = 0;
  if (highWord(x) >= 0x3fd3'3333) shift = highWord(x) > 0x3fe9'0000 ? 0.28125 : shortened(std::fabs(x)) / 4;
  return (1 - shift) - ((0.5 * square - shift) - (square * series - x * tail));
}

double sineOf(ReducedAngle angle) {
  const double size = (angle.quarterTurns & 1) == 0 ? sineOfRest(angle.rest) : cosineOfRest(angle.rest);
  return (angle.quarterTurns & 2) == 0 ? size : -size;
}

/// -1 / (head + tail), with one step of Newton's method.
double negativeReciprocal(double head, double tail) {
  const double sum = head + tail;
  const double shortSum = shortened(sum);
  const double estimate = -1 / sum;
  const double shortEstimate = shortened(estimate);
  return shortEstimate + estimate * ((1 + shortEstimate * shortSum) + shortEstimate * (tail - (shortSum - head)));
}

/// tan(x + tail) - x
double tangentExcess(double x, double tail) {
  const double square = x * x;
  const double cube = square * x;
  const double fourth = square * square;
  const double even = polynomial(fourth, 0x1.111111110fe7ap-3, 0x1.664f48406d637p-6, 0x1.d6d22c9560328p-9,
                                 0x1.344d8f2f26501p-11, 0x1.47e88a03792a6p-14, -0x1.375cbdb605373p-16);
  const double odd = square * polynomial(fourth, 0x1.ba1ba1bb341fep-5, 0x1.226e3e96e8493p-7, 0x1.7dbc8fee08315p-10,
                                         0x1.026f71a8d1068p-12, 0x1.2b80f32f0a7e9p-14, 0x1.b2a7074bf7ad4p-16);
  return (tail + square * (cube * (even + odd) + tail)) + 0x1.5555555555563p-2 * cube;
}

double tangentOf(ReducedAngle angle) {
  const auto [x, tail] = angle.rest;
  const bool isOdd = (angle.quarterTurns & 1) != 0;
  if (std::fabs(x) < 0x1p-28) return isOdd ? negativeReciprocal(x, tail) : x;
  if (highWord(x) < 0x3fe5'9428) {  // 0.6744
    const double excess = tangentExcess(x, tail);
    return isOdd ? negativeReciprocal(x, excess) : x + excess;
  }
  // The series converges too slowly here, so it is taken of the distance from π/4.
  const double sign = std::copysign(1.0, x);
  const double distance = (kQuarterPi.head - sign * x) + (kQuarterPi.tail - sign * tail);
  const double excess = tangentExcess(distance, 0);
  const double tangent = distance + excess;
  const double unit = isOdd ? -1 : 1;
  return sign * (unit - 2 * (distance - (tangent * tangent / (tangent + unit) - excess)));
}

}  // namespace

double sin(double x) {
  if (!std::isfinite(x)) return undefinedAt(x);
  if (needsReduction(x)) return std::copysign(1.0, x) * sineOf(reduceAngle(std::fabs(x)));
  if (std::fabs(x) < 0x1p-27) return x;
  const double square = x * x;
  return x + square * x * (kSineCubic + square * sineSeries(square));
}

double cos(double x) {
  if (!std::isfinite(x)) return undefinedAt(x);
  if (!needsReduction(x)) return cosineOfRest({x, 0});
  const ReducedAngle angle = reduceAngle(std::fabs(x));
  return sineOf({angle.quarterTurns + 1, angle.rest});
}

double tan(double x) {
  if (!std::isfinite(x)) return undefinedAt(x);
  return needsReduction(x) ? std::copysign(1.0, x) * tangentOf(reduceAngle(std::fabs(x))) : tangentOf({0, {x, 0}});
}

}  // namespace classload::vm::strict
