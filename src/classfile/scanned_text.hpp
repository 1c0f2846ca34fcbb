#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace classload::vm {

/// Bits for the kinds of character that matter to the rules for names.
namespace holds {
inline constexpr std::uint8_t kNonAscii = 1;  // or a zero byte
inline constexpr std::uint8_t kSlash = 2;
inline constexpr std::uint8_t kTwoSlashes = 4;  // may also be reported for a slash at the very end
inline constexpr std::uint8_t kDot = 8;
inline constexpr std::uint8_t kSemicolon = 16;
inline constexpr std::uint8_t kBracket = 32;
inline constexpr std::uint8_t kAngle = 64;
inline constexpr std::uint8_t kNothing = 128;  // the text is empty
}  // namespace holds

/// Returns the `holds` bits of `text`. It is fastest when `spareBytes`, the readable bytes after the text, is 16 or
/// more.
std::uint8_t scanText(std::string_view text, std::size_t spareBytes = 0);

/// A text with the result of scanText(), so that the parser reads each constant once, whatever roles it has.
struct ScannedText {
  ScannedText(std::string_view scanned, std::uint8_t found) : text(scanned), contents(found) {}
  template <std::convertible_to<std::string_view> Text>
  ScannedText(const Text& unscanned)  // NOLINT(google-explicit-constructor)
      : text(unscanned), contents(scanText(text)) {}

  bool has(unsigned anyOf) const { return (contents & anyOf) != 0; }

  std::string_view text;
  std::uint8_t contents;
};

}  // namespace classload::vm
