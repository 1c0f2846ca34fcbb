#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

// Text in manifests, URLs and file names, where the host's locale must have no say.
namespace classload::vm {

inline constexpr std::string_view kBlanks = " \t\n\r\f";

inline bool isAsciiDigit(char letter) { return letter >= '0' && letter <= '9'; }
inline char lowerAscii(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}
inline bool isAsciiLetter(char letter) { return lowerAscii(letter) >= 'a' && lowerAscii(letter) <= 'z'; }

inline bool equalsIgnoringCase(std::string_view left, std::string_view right) {
  return std::equal(left.begin(), left.end(), right.begin(), right.end(),
                    [](char one, char other) { return lowerAscii(one) == lowerAscii(other); });
}
inline bool startsIgnoringCase(std::string_view text, std::string_view prefix) {
  return equalsIgnoringCase(text.substr(0, prefix.size()), prefix);
}
inline bool endsIgnoringCase(std::string_view text, std::string_view suffix) {
  return text.size() >= suffix.size() && equalsIgnoringCase(text.substr(text.size() - suffix.size()), suffix);
}

inline std::string_view trimmed(std::string_view text, std::string_view padding = kBlanks) {
  const std::size_t first = text.find_first_not_of(padding);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(padding) - first + 1);
}

/// The parts between any of `separators`, empty ones too.
inline std::vector<std::string_view> splitAtAny(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find_first_of(separators);
    parts.push_back(text.substr(0, end));
  }
  return parts;
}

}  // namespace classload::vm
