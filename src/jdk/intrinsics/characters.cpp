// For ASCII, the JDK's tables of Unicode are not needed.

#include "base/ascii.hpp"
#include "jdk/intrinsics/intrinsics.hpp"

namespace classload::vm {
namespace {

bool isLowerLetter(char letter) { return letter >= 'a' && letter <= 'z'; }
bool isUpperLetter(char letter) { return letter >= 'A' && letter <= 'Z'; }
bool isLetterOrDigit(char letter) { return isAsciiLetter(letter) || isAsciiDigit(letter); }
bool isJavaWhitespace(char letter) { return (letter >= '\t' && letter <= '\r') || (letter >= 0x1C && letter <= ' '); }
bool startsIdentifier(char letter) { return isAsciiLetter(letter) || letter == '$' || letter == '_'; }

/// The control characters that are not white space are "ignorable", and so allowed.
bool continuesIdentifier(char letter) {
  const bool isIgnorable = (letter < ' ' && !isJavaWhitespace(letter)) || letter == 0x7F;
  return startsIdentifier(letter) || isAsciiDigit(letter) || isIgnorable;
}

char upperAscii(char letter) { return isLowerLetter(letter) ? static_cast<char>(letter - 'a' + 'A') : letter; }

/// It serves the overloads for a char and for a code point.
template <auto kFunction>
std::optional<std::int32_t> ifAscii(Thread& /*thread*/, std::uint32_t codePoint) {
  if (codePoint > 0x7F) return std::nullopt;
  return static_cast<unsigned char>(kFunction(static_cast<char>(codePoint)));
}

std::optional<std::int32_t> digitInRadix(Thread& /*thread*/, std::uint32_t codePoint, std::int32_t radix) {
  if (codePoint > 0x7F) return std::nullopt;
  const char letter = lowerAscii(static_cast<char>(codePoint));
  if (radix < 2 || radix > 36 || !isLetterOrDigit(letter)) return -1;
  const std::int32_t value = isAsciiDigit(letter) ? letter - '0' : letter - 'a' + 10;
  return value < radix ? value : -1;
}

}  // namespace

void addCharacterIntrinsics(NativeTable& natives) {
  natives.add("java/lang/Character", {{"isDigit", shortcut<ifAscii<isAsciiDigit>>},
                                      {"isLetter", shortcut<ifAscii<isAsciiLetter>>},
                                      {"isLetterOrDigit", shortcut<ifAscii<isLetterOrDigit>>},
                                      {"isLowerCase", shortcut<ifAscii<isLowerLetter>>},
                                      {"isUpperCase", shortcut<ifAscii<isUpperLetter>>},
                                      {"isWhitespace", shortcut<ifAscii<isJavaWhitespace>>},
                                      {"isJavaIdentifierStart", shortcut<ifAscii<startsIdentifier>>},
                                      {"isJavaIdentifierPart", shortcut<ifAscii<continuesIdentifier>>},
                                      {"toLowerCase", shortcut<ifAscii<lowerAscii>>},
                                      {"toUpperCase", shortcut<ifAscii<upperAscii>>},
                                      {"digit", shortcut<digitInRadix>}});
}

}  // namespace classload::vm
