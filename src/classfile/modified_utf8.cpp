#include "classfile/modified_utf8.hpp"

#include <cstdint>

#include "base/text.hpp"
#include "classfile/scanned_text.hpp"

namespace classload::vm {
namespace {

constexpr char32_t kReplacement = 0xFFFD;
constexpr char32_t kMalformed = 0xFFFFFFFF;

bool isHighSurrogate(char32_t unit) { return unit >= 0xD800 && unit <= 0xDBFF; }
bool isLowSurrogate(char32_t unit) { return unit >= 0xDC00 && unit <= 0xDFFF; }
bool isSurrogate(char32_t unit) { return isHighSurrogate(unit) || isLowSurrogate(unit); }

std::size_t shortestLength(char32_t value) {
  if (value < 0x80) return 1;
  if (value < 0x800) return 2;
  return value < 0x10000 ? 3 : 4;
}

struct Sequence {
  char32_t value;
  std::size_t length;
};

/// The bit patterns that both encodings share, in at most `longest` bytes.
Sequence readSequence(std::string_view text, std::size_t at, std::size_t longest) {
  const auto lead = static_cast<std::uint8_t>(text[at]);
  if (lead < 0x80) return {lead, 1};
  const std::size_t length = 2 + (lead >= 0xE0 ? 1 : 0) + (lead >= 0xF0 ? 1 : 0);
  if (lead < 0xC0 || lead >= 0xF8 || length > longest) return {kMalformed, 1};
  char32_t value = lead & (0x7FU >> length);
  for (std::size_t next = 1; next < length; ++next) {
    if (at + next == text.size() || (text[at + next] & 0xC0) != 0x80) return {kMalformed, next};
    value = value << 6 | (text[at + next] & 0x3F);
  }
  return {value, length};
}

void appendSequence(std::string& text, char32_t value, std::size_t length) {
  const unsigned lead = length == 1 ? 0 : 0xF00U >> length;
  text += static_cast<char>(lead | value >> 6 * (length - 1));
  while (--length > 0) text += static_cast<char>(0x80 | (value >> 6 * (length - 1) & 0x3F));
}

/// Joins a surrogate pair, and moves `at` past what it read.
char32_t readCodePoint(std::u16string_view text, std::size_t& at) {
  const char32_t unit = text[at++];
  if (!isHighSurrogate(unit) || at == text.size() || !isLowSurrogate(text[at])) return unit;
  return 0x10000 + ((unit - 0xD800) << 10) + (text[at++] - 0xDC00);
}

}  // namespace

bool isPlainAscii(std::string_view text) { return (scanText(text) & holds::kNonAscii) == 0; }

bool isValidModifiedUtf8(std::string_view text, bool allowOverlong) {
  for (std::size_t at = 0; at < text.size();) {
    const auto [value, length] = readSequence(text, at, 3);
    if (value == kMalformed || text[at] == 0) return false;
    if (!allowOverlong && length != (value == 0 ? 2 : shortestLength(value))) return false;
    at += length;
  }
  return true;
}

std::u16string decodeModifiedUtf8(std::string_view text) {
  std::u16string units;
  units.reserve(text.size());
  for (std::size_t at = 0; at < text.size();) {
    const auto [value, length] = readSequence(text, at, 3);
    units += static_cast<char16_t>(value == kMalformed ? kReplacement : value);
    at += length;
  }
  return units;
}

std::string encodeModifiedUtf8(std::u16string_view text) {
  std::string bytes;
  bytes.reserve(text.size());
  for (const char16_t unit : text) appendSequence(bytes, unit, unit == 0 ? 2 : shortestLength(unit));
  return bytes;
}

std::u16string utf8ToUtf16(std::string_view text) {
  std::u16string units;
  units.reserve(text.size());
  for (std::size_t at = 0; at < text.size();) {
    auto [value, length] = readSequence(text, at, 4);
    if (value > 0x10FFFF || isSurrogate(value) || length != shortestLength(value)) value = kReplacement;
    if (value >= 0x10000) {
      units += static_cast<char16_t>(0xD800 + ((value - 0x10000) >> 10));
      value = 0xDC00 + (value & 0x3FF);
    }
    units += static_cast<char16_t>(value);
    at += length;
  }
  return units;
}

std::string utf16ToUtf8(std::u16string_view text) {
  std::string bytes;
  bytes.reserve(text.size());
  for (std::size_t at = 0; at < text.size();) {
    char32_t value = readCodePoint(text, at);
    if (isSurrogate(value)) value = kReplacement;
    appendSequence(bytes, value, shortestLength(value));
  }
  return bytes;
}

std::string modifiedToUtf8(std::string_view text) {
  return isPlainAscii(text) ? std::string(text) : utf16ToUtf8(decodeModifiedUtf8(text));
}

std::string utf8ToModified(std::string_view text) {
  return isPlainAscii(text) ? std::string(text) : encodeModifiedUtf8(utf8ToUtf16(text));
}

std::string binaryName(std::string_view internalName) {
  std::string name = modifiedToUtf8(internalName);
  replaceAll(name, '/', '.');
  return name;
}

std::string internalName(std::string_view binaryName) {
  std::string name = utf8ToModified(binaryName);
  replaceAll(name, '.', '/');
  return name;
}

std::string printable(std::string_view text) {
  constexpr std::u32string_view kEscaped = U"\\\n\r\t";
  const std::u16string units = decodeModifiedUtf8(text);
  std::string shown;
  for (std::size_t at = 0; at < units.size();) {
    const char32_t value = readCodePoint(units, at);
    if (const std::size_t which = kEscaped.find(value); which != std::u32string_view::npos) {
      shown += {'\\', "\\nrt"[which]};
    } else if (isUnsafeToShow(value) || isSurrogate(value)) {
      shown += "\\u";
      for (int shift = 12; shift >= 0; shift -= 4) shown += "0123456789abcdef"[value >> shift & 0xF];
    } else {
      appendSequence(shown, value, shortestLength(value));
    }
  }
  return shown;
}

}  // namespace classload::vm
