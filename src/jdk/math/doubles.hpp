#pragma once

#include <bit>
#include <cstdint>
#include <limits>

// What the strict functions share: the parts of a double, polynomials and constants.
namespace classload::vm::strict {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// A number with more precision than a double has. Its value is the sum of the two.
struct TwoDoubles {
  double head;
  double tail;
};

inline constexpr TwoDoubles kHalfPi{0x1.921fb54442d18p0, 0x1.1a62633145c07p-54};
inline constexpr TwoDoubles kQuarterPi{kHalfPi.head / 2, kHalfPi.tail / 2};
inline constexpr TwoDoubles kPi{kHalfPi.head * 2, kHalfPi.tail * 2};
/// The head is so short that its product with any exponent is exact.
inline constexpr TwoDoubles kLn2{0x1.62e42feep-1, 0x1.a39ef35793c76p-33};

/// The upper 32 bits of |x|: the exponent, and 20 bits of the fraction. fdlibm picks its ranges by these alone.
inline std::int32_t highWord(double x) {
  return static_cast<std::int32_t>(std::bit_cast<std::uint64_t>(x) >> 32 & 0x7fff'ffff);
}

/// The exponent of a normal number.
inline int exponentOf(double x) { return (highWord(x) >> 20) - 1023; }

/// `x` with its lower 32 bits cleared. The product of two such numbers is exact.
inline double shortened(double x) { return std::bit_cast<double>(std::bit_cast<std::uint64_t>(x) >> 32 << 32); }

/// The processor's own NaN, as the result for an argument outside a function's domain.
inline double undefinedAt(double x) { return x * 0 * kInfinity; }

/// Horner's rule. The constant term comes first.
template <class... Higher>
double polynomial([[maybe_unused]] double x, double constant, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return constant;
  } else {
    return constant + x * polynomial(x, higher...);
  }
}

}  // namespace classload::vm::strict
