#include <bit>
#include <cmath>
#include <limits>

#include "jdk/intrinsics/intrinsics.hpp"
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
  natives.add("java/lang/Float", {{"floatToRawIntBits", leaf<sameBits<std::int32_t, float>>},
                                  {"intBitsToFloat", leaf<sameBits<float, std::int32_t>>}});
  natives.add("java/lang/Double", {{"doubleToRawLongBits", leaf<sameBits<std::int64_t, double>>},
                                   {"longBitsToDouble", leaf<sameBits<double, std::int64_t>>}});
  // Math may be within an ulp of the truth, which the C library is. HotSpot has its own code for these too.
  natives.add("java/lang/Math", {{"sin", asPatch(leaf<unary<std::sin>>)},
                                 {"cos", asPatch(leaf<unary<std::cos>>)},
                                 {"tan", asPatch(leaf<unary<std::tan>>)},
                                 {"exp", asPatch(leaf<unary<std::exp>>)},
                                 {"log", asPatch(leaf<unary<std::log>>)},
                                 {"log10", asPatch(leaf<unary<std::log10>>)},
                                 {"sqrt", asPatch(leaf<unary<std::sqrt>>)},
                                 {"pow", asPatch(leaf<power>)}});
  // IEEE 754 fixes these two to the bit.
  natives.add("java/lang/StrictMath", {{"sqrt", leaf<unary<std::sqrt>>, upTo(17)},
                                       {"sqrt", asPatch(leaf<unary<std::sqrt>>), since(21)},
                                       {"IEEEremainder", leaf<ieeeRemainder>, upTo(17)},
                                       {"IEEEremainder", asPatch(leaf<ieeeRemainder>), since(21)}});
  // JDK 21 has the rest in Java, which is exact.
  natives.addIfNative("java/lang/StrictMath", {{"sin", leaf<unary<strict::sin>>, upTo(17)},
                                               {"cos", leaf<unary<strict::cos>>, upTo(17)},
                                               {"tan", leaf<unary<strict::tan>>, upTo(17)},
                                               {"asin", leaf<unary<strict::asin>>, upTo(17)},
                                               {"acos", leaf<unary<strict::acos>>, upTo(17)},
                                               {"atan", leaf<unary<strict::atan>>, upTo(17)},
                                               {"atan2", leaf<binary<strict::atan2>>, upTo(17)},
                                               {"log", leaf<unary<strict::log>>, upTo(17)},
                                               {"log10", leaf<unary<strict::log10>>, upTo(17)},
                                               {"log1p", leaf<unary<strict::log1p>>, upTo(17)},
                                               {"expm1", leaf<unary<strict::expm1>>, upTo(17)},
                                               {"sinh", leaf<unary<strict::sinh>>, upTo(17)},
                                               {"cosh", leaf<unary<strict::cosh>>, upTo(17)},
                                               {"tanh", leaf<unary<strict::tanh>>, upTo(17)}});
}

}  // namespace classload::vm
