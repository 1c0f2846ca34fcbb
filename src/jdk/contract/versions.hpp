#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace classload::vm {

/// The JDKs on which the tests resolve the whole contract. On any other, a Runtime checks it before Java code runs.
inline constexpr std::array kTestedVersions{17, 21, 25};

constexpr bool isTestedVersion(int version) {
  return std::ranges::find(kTestedVersions, version) != kTestedVersions.end();
}

/// The JDKs that are known to have a member; all of them by default.
/// The bounds are what has been seen, so `since(21)` and `upTo(17)` both leave open whether JDK 19 has the member.
struct Versions {
  std::uint8_t first = 0;
  std::uint8_t last = UINT8_MAX;
  bool isBackported = false;

  constexpr bool has(int version) const { return first <= version && (version <= last || last == UINT8_MAX); }
  constexpr bool mayHave(int version) const { return has(version) || (isBackported && version < first); }
  /// For a member that some update releases of older JDKs have too.
  constexpr Versions orBackported() const { return {first, last, true}; }
};

constexpr Versions since(std::uint8_t first) { return {.first = first}; }
constexpr Versions upTo(std::uint8_t last) { return {.last = last}; }
constexpr Versions only(std::uint8_t version) { return {.first = version, .last = version}; }

}  // namespace classload::vm
