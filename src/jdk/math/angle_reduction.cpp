#include "jdk/math/angle_reduction.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace classload::vm::strict {
namespace {

/// π/2 to 33, 66 and 99 bits. Each head holds the next 33 bits, and its tail is what is then still missing.
constexpr std::array<TwoDoubles, 3> kHalfPiSteps{{{0x1.921fb544p0, 0x1.0b4611a626331p-34},
                                                  {0x1.0b4611a6p-34, 0x1.3198a2e037073p-69},
                                                  {0x1.3198a2ep-69, 0x1.b839a252049c1p-104}}};

TwoDoubles differenceOf(double larger, double smaller) {
  const double head = larger - smaller;
  return {head, (larger - head) - smaller};
}

ReducedAngle reduceByOneQuarter(double angle) {
  const double rest = angle - kHalfPiSteps[0].head;
  if (highWord(angle) != highWord(kHalfPi.head)) return {1, differenceOf(rest, kHalfPiSteps[0].tail)};
  return {1, differenceOf(rest - kHalfPiSteps[1].head, kHalfPiSteps[1].tail)};
}

/// Cody and Waite's method. The nearer the angle is to a multiple of π/2, the more bits of π it takes.
ReducedAngle reduceBySubtraction(double angle) {
  const int turns = static_cast<int>(angle * 0x1.45f306dc9c883p-1 + 0.5);  // NOLINT(bugprone-incorrect-roundings)
  double rest = angle - turns * kHalfPiSteps[0].head;
  double excess = turns * kHalfPiSteps[0].tail;
  const auto cancelledBits = [&] { return exponentOf(angle) - exponentOf(rest - excess); };
  const auto refine = [&](const TwoDoubles& step) {
    const TwoDoubles finer = differenceOf(rest, turns * step.head);
    rest = finer.head;
    excess = turns * step.tail - finer.tail;
  };
  const bool isFarFromMultiple = turns < 32 && highWord(angle) != highWord(turns * kHalfPi.head);
  if (!isFarFromMultiple && cancelledBits() > 16) {
    refine(kHalfPiSteps[1]);
    if (cancelledBits() > 49) refine(kHalfPiSteps[2]);
  }
  return {turns, differenceOf(rest, excess)};
}

// Huge angles are multiplied by 2/π in long arithmetic, with digits of 24 bits.
constexpr int kDigitBits = 24;
constexpr std::int64_t kDigitMask = (1 << kDigitBits) - 1;
/// How many digits of the fraction must be left after its leading zeros.
constexpr int kGuardDigits = 4;
/// No double is near enough to a multiple of π/2 to need more.
constexpr int kMostDigits = 20;

constexpr std::array<std::int32_t, 66> kDigitsOfTwoOverPi{
    0xa2f983, 0x6e4e44, 0x1529fc, 0x2757d1, 0xf534dd, 0xc0db62, 0x95993c, 0x439041, 0xfe5163, 0xabdebb, 0xc561b7,
    0x246e3a, 0x424dd2, 0xe00649, 0x2eea09, 0xd1921c, 0xfe1deb, 0x1cb129, 0xa73ee8, 0x8235f5, 0x2ebb44, 0x84e99c,
    0x7026b4, 0x5f7e41, 0x3991d6, 0x398353, 0x39f49c, 0x845f8b, 0xbdf928, 0x3b1ff8, 0x97ffde, 0x05980f, 0xef2f11,
    0x8b5a0a, 0x6d1f6d, 0x367ecf, 0x27cb09, 0xb74f46, 0x3f669e, 0x5fea2d, 0x7527ba, 0xc7ebe5, 0xf17b3d, 0x0739f7,
    0x8a5292, 0xea6bfb, 0x5fb11f, 0x8d5d08, 0x560330, 0x46fc7b, 0x6babf0, 0xcfbc20, 0x9af436, 0x1da9e3, 0x91615e,
    0xe61b08, 0x659985, 0x5f14a0, 0x68408d, 0xffd880, 0x4d7327, 0x310606, 0x1556ca, 0x73a8c9, 0x60e27b, 0xc08c6b};

constexpr std::array<double, kGuardDigits + 1> kDigitsOfHalfPi{0x1.921fb4p0, 0x1.4442dp-24, 0x1.846988p-48,
                                                               0x1.8cc516p-72, 0x1.01b838p-96};

/// Payne and Hanek's method: an angle times 2/π, without the leading digits, which only make whole turns.
class QuarterTurns {
 public:
  explicit QuarterTurns(double angle) {
    const int scale = exponentOf(angle) - (kDigitBits - 1);
    skipped_ = std::max(0, (scale - 3) / kDigitBits);
    scale_ = scale - kDigitBits * (skipped_ + 1);
    double rest = std::ldexp(angle, -scale);
    for (std::int64_t& digit : angle_) {
      digit = static_cast<std::int64_t>(rest);
      rest = std::ldexp(rest - static_cast<double>(digit), kDigitBits);
    }
    multiply();
    while (leadingZeros() + kGuardDigits > last_) {
      last_ = leadingZeros() + kGuardDigits;
      multiply();
    }
  }

  /// The fraction is turned back into radians.
  ReducedAngle reduced() const {
    std::array<double, kMostDigits> digits{};
    int count = 0;
    const auto append = [&](std::int64_t digit, int place) {
      if (count > 0 || digit != 0)
        digits[count++] = std::ldexp(static_cast<double>(digit), scale_ - kDigitBits * place);
    };
    append(digits_[0] >> kDigitBits, -1);
    for (int place = 0; place <= last_; ++place) append(digits_[place] & kDigitMask, place);

    std::array<double, kMostDigits> terms{};
    for (int place = 0; place < count; ++place) {
      for (int of = 0; of <= std::min(place, kGuardDigits); ++of)
        terms[place] += kDigitsOfHalfPi[of] * digits[place - of];
    }
    double head = 0;
    for (int place = count - 1; place >= 0; --place) head += terms[place];
    double tail = -head;
    for (int place = 0; place < count; ++place) tail += terms[place];
    return {whole_, isRoundedUp_ ? TwoDoubles{-head, -tail} : TwoDoubles{head, tail}};
  }

 private:
  /// Leaves the nearest whole number in `whole_`, and the distance from it in `digits_`.
  void multiply() {
    for (int place = 0; place <= last_; ++place) {
      digits_[place] = 0;
      for (int of = 0; of < std::ssize(angle_) && of <= skipped_ + place; ++of) {
        digits_[place] += angle_[of] * kDigitsOfTwoOverPi[skipped_ + place - of];
      }
    }
    carry();
    // The two first digits hold the binary point, and the bit after it.
    const int point = kDigitBits - scale_;
    const std::uint64_t leading = static_cast<std::uint64_t>(digits_[0]) << kDigitBits | digits_[1];
    isRoundedUp_ = (leading >> (point - 1) & 1) != 0;
    whole_ = static_cast<int>(leading >> point & 3) + (isRoundedUp_ ? 1 : 0);
    if (isRoundedUp_) {
      for (std::int64_t& digit : digits_) digit = -digit;
      carry();
    }
    digits_[0] &= (std::int64_t{1} << std::max(0, -scale_)) - 1;
    digits_[1] &= kDigitMask >> std::max(0, scale_);
  }

  void carry() {
    for (int place = last_; place > 0; --place) {
      digits_[place - 1] += digits_[place] >> kDigitBits;
      digits_[place] &= kDigitMask;
    }
  }

  int leadingZeros() const {
    int count = 0;
    while (count <= last_ && digits_[count] == 0) ++count;
    return count;
  }

  std::array<std::int64_t, 3> angle_{};
  /// How many digits of 2/π are left out.
  int skipped_ = 0;
  /// digits_[n] counts units of 2^(scale_ - 24n).
  std::array<std::int64_t, kMostDigits> digits_{};
  int scale_ = 0;
  int last_ = kGuardDigits;
  int whole_ = 0;
  bool isRoundedUp_ = false;
};

}  // namespace

ReducedAngle reduceAngle(double angle) {
  if (highWord(angle) < 0x4002'd97c) return reduceByOneQuarter(angle);    // 3π/4
  if (highWord(angle) <= 0x4139'21fb) return reduceBySubtraction(angle);  // 2^19 π
  return QuarterTurns(angle).reduced();
}

}  // namespace classload::vm::strict
