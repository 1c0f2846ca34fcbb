#include <bit>
#include <cmath>
#include <limits>

#include "jdk/lang/lang_natives.hpp"
#include "jdk/math/strict_math.hpp"

namespace classload::vm {
namespace {

template <class To, class From>
To sameBits(Thread& /*thread*/, From value) {
  return std::bit_cast<To>(value);
}

template <double (*kFunction)(double)>
double unary(Thread& /*thread*/, double value) {
  return kFunction(value);
}

template <double (*kFunction)(double, double)>
double binary(Thread& /*thread*/, double left, double right) {
  return kFunction(left, right);
}

/// C has 1 for these, and Java NaN.
double power(Thread& /*thread*/, double base, double exponent) {
  if (std::fabs(base) == 1 && !std::isfinite(exponent)) return std::numeric_limits<double>::quiet_NaN();
  return std::pow(base, exponent);
}

/// A remainder of zero has the sign of the dividend. The C library gets that wrong for the smallest divisor.
double ieeeRemainder(Thread& /*thread*/, double dividend, double divisor) {
  const double rest = std::remainder(dividend, divisor);
  return rest == 0 ? std::copysign(0.0, dividend) : rest;
}

}  // namespace

void addNumberNatives(NativeTable& natives) {
  natives.add("java/lang/Float", {{"floatToRawIntBits", native<sameBits<std::int32_t, float>>},
                                  {"intBitsToFloat", native<sameBits<float, std::int32_t>>}});
  natives.add("java/lang/Double", {{"doubleToRawLongBits", native<sameBits<std::int64_t, double>>},
                                   {"longBitsToDouble", native<sameBits<double, std::int64_t>>}});
  // Math may be within an ulp of the truth, which the C library is. HotSpot has its own code for these too.
  natives.add("java/lang/Math", {{"sin", native<unary<std::sin>>},
                                 {"cos", native<unary<std::cos>>},
                                 {"tan", native<unary<std::tan>>},
                                 {"exp", native<unary<std::exp>>},
                                 {"log", native<unary<std::log>>},
                                 {"log10", native<unary<std::log10>>},
                                 {"sqrt", native<unary<std::sqrt>>},
                                 {"pow", native<power>}});
  // IEEE 754 fixes these two to the bit.
  natives.add("java/lang/StrictMath", {{"sqrt", native<unary<std::sqrt>>}, {"IEEEremainder", native<ieeeRemainder>}});
  // JDK 21 has the rest in Java, which is exact.
  natives.addIfNative("java/lang/StrictMath", {{"sin", native<unary<strict::sin>>},
                                               {"cos", native<unary<strict::cos>>},
                                               {"tan", native<unary<strict::tan>>},
                                               {"asin", native<unary<strict::asin>>},
                                               {"acos", native<unary<strict::acos>>},
                                               {"atan", native<unary<strict::atan>>},
                                               {"atan2", native<binary<strict::atan2>>},
                                               {"log", native<unary<strict::log>>},
                                               {"log10", native<unary<strict::log10>>},
                                               {"log1p", native<unary<strict::log1p>>},
                                               {"expm1", native<unary<strict::expm1>>},
                                               {"sinh", native<unary<strict::sinh>>},
                                               {"cosh", native<unary<strict::cosh>>},
                                               {"tanh", native<unary<strict::tanh>>}});
}

}  // namespace classload::vm
