#include "source/module/java_names.hpp"

#include <optional>

#include "base/ascii.hpp"
#include "base/errors.hpp"
#include "classfile/java_identifier.hpp"
#include "classfile/modified_utf8.hpp"

namespace classload::vm {
namespace {

/// JLS 3.9, and the three literals that look like keywords.
constexpr std::string_view kReservedWords =
    " _ abstract assert boolean break byte case catch char class const continue default do double else enum extends"
    " false final finally float for goto if implements import instanceof int interface long native new null package"
    " private protected public return short static strictfp super switch synchronized this throw throws transient true"
    " try void volatile while ";

bool isIdentifier(std::string_view word) {
  const std::u16string units = decodeModifiedUtf8(word);
  for (std::size_t at = 0; at < units.size(); ++at) {
    const bool isFirst = at == 0;
    char32_t letter = units[at];
    if ((letter & 0xFC00U) == 0xD800 && at + 1 < units.size()) {
      letter = 0x10000 + ((letter & 0x3FFU) << 10U) + (units[++at] & 0x3FFU);
    }
    if (!(isFirst ? isIdentifierStart(letter) : isIdentifierPart(letter))) return false;
  }
  return !word.empty() && kReservedWords.find(concat(' ', word, ' ')) == std::string_view::npos;
}

std::optional<std::string_view> firstBadWord(std::string_view name, char separator) {
  for (const std::string_view word : splitAtAny(name, {&separator, 1})) {
    if (!isIdentifier(word)) return word;
  }
  return std::nullopt;
}

}  // namespace

bool isJavaName(std::string_view name, char separator) { return !firstBadWord(name, separator); }

void requireJavaName(std::string_view name, std::string_view kind) {
  if (const std::optional<std::string_view> word = firstBadWord(name, '.')) {
    throwJava("java.lang.IllegalArgumentException",
              modifiedToUtf8(concat(name, ": Invalid ", kind, ": '", *word, "' is not a Java identifier")));
  }
}

}  // namespace classload::vm
