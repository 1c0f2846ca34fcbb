#pragma once

#include <string>
#include <string_view>

// Class files hold modified UTF-8 (JVMS 4.4.7), Java strings UTF-16, and hosts UTF-8.
// No conversion fails: what is malformed becomes U+FFFD.
namespace classload::vm {

std::u16string decodeModifiedUtf8(std::string_view text);
std::string encodeModifiedUtf8(std::u16string_view text);

std::u16string utf8ToUtf16(std::string_view text);
/// A surrogate without its partner becomes U+FFFD.
std::string utf16ToUtf8(std::u16string_view text);

std::string modifiedToUtf8(std::string_view text);
std::string utf8ToModified(std::string_view text);

/// "a.b.C" in UTF-8 for "a/b/C" in modified UTF-8, and back.
std::string binaryName(std::string_view internalName);
std::string internalName(std::string_view binaryName);

/// Whether all bytes are 1 to 127: such text is the same in UTF-8, modified UTF-8 and Latin-1.
bool isPlainAscii(std::string_view text);

/// Up to version 47, class files may spend more bytes on a character than it needs.
bool isValidModifiedUtf8(std::string_view text, bool allowOverlong = false);

/// Control characters, line breaks, bidirectional formatting characters, and characters that XML forbids.
constexpr bool isUnsafeToShow(char32_t value) {
  return value < 0x20 || (value >= 0x7F && value < 0xA0) || (value >= 0x2028 && value <= 0x202E) ||
         (value >= 0x2066 && value <= 0x2069) || value == 0xFFFE || value == 0xFFFF;
}

/// `text` in UTF-8 for a terminal: those characters, lone surrogates and backslashes are escaped as in Java.
std::string printable(std::string_view text);

}  // namespace classload::vm
