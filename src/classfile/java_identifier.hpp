#pragma once

// The characters that names could hold before class file version 49.
namespace classload::vm {

/// As Character.isJavaIdentifierStart and isJavaIdentifierPart, for a character above 127 or U+0000.
bool isUnicodeIdentifierStart(char32_t letter);
bool isUnicodeIdentifierPart(char32_t letter);

inline bool isIdentifierStart(char32_t letter) {
  if (letter >= 0x80) return isUnicodeIdentifierStart(letter);
  return ((letter | 0x20U) >= 'a' && (letter | 0x20U) <= 'z') || letter == '_' || letter == '$';
}

inline bool isIdentifierPart(char32_t letter) {
  if (letter >= 0x80 || letter == 0) return isUnicodeIdentifierPart(letter);
  return isIdentifierStart(letter) || (letter >= '0' && letter <= '9');
}

}  // namespace classload::vm
