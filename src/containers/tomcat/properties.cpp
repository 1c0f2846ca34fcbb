#include "containers/tomcat/properties.hpp"

#include <classload/errors.hpp>

#include <boost/algorithm/string/replace.hpp>
#include <boost/nowide/utf/convert.hpp>
#include <charconv>

#include "base/ascii.hpp"
#include "base/text.hpp"

namespace classload::vm {
namespace {

std::string_view withoutIndent(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(kBlanks), text.size()));
}

std::string unitsToUtf8(const std::u16string& units) {
  return boost::nowide::utf::convert_string<char>(units.data(), units.data() + units.size());
}

std::string latin1ToUtf8(std::string_view text) {
  std::u16string units;
  for (const char letter : text) units += static_cast<unsigned char>(letter);
  return unitsToUtf8(units);
}

/// The lines that are neither blank nor comments, each joined with its continuations.
std::vector<std::string> logicalLinesOf(std::string_view text) {
  const std::string plainEndings = boost::replace_all_copy(std::string(text), "\r\n", "\n");
  std::vector<std::string> lines;
  bool continues = false;
  for (std::string_view line : splitAtAny(plainEndings, "\r\n")) {
    line = withoutIndent(line);
    if (!continues && (line.empty() || line[0] == '#' || line[0] == '!')) continue;
    if (!continues) lines.emplace_back();
    const std::size_t backslashes = line.size() - (line.find_last_not_of('\\') + 1);
    continues = backslashes % 2 == 1;
    lines.back() += line.substr(0, line.size() - (continues ? 1 : 0));
  }
  return lines;
}

/// Takes a run of \uXXXX off the front of `text`. It is converted whole, as two may make one character.
std::string takeUnicodeEscapes(std::string_view& text) {
  constexpr int kHex = 16;
  constexpr std::size_t kLength = 6;
  std::u16string units;
  for (; text.starts_with("\\u"); text.remove_prefix(kLength)) {
    std::uint16_t unit = 0;
    if (text.size() < kLength ||
        std::from_chars(&text[2], text.data() + kLength, unit, kHex).ptr != text.data() + kLength) {
      throw Error(concat("conf/catalina.properties has a malformed escape: ", text.substr(0, kLength)));
    }
    units += static_cast<char16_t>(unit);
  }
  return unitsToUtf8(units);
}

/// Takes the text up to one of `stops` that is not escaped off the front of `text`.
std::string takeUnescaped(std::string_view& text, std::string_view stops) {
  constexpr std::string_view kEscapeLetters = "tnrf";
  std::string plain;
  while (!text.empty() && stops.find(text[0]) == std::string_view::npos) {
    if (text.starts_with("\\u")) {
      plain += takeUnicodeEscapes(text);
    } else if (text[0] == '\\' && text.size() > 1) {
      const std::size_t control = kEscapeLetters.find(text[1]);
      plain += control == std::string_view::npos ? text[1] : "\t\n\r\f"[control];
      text.remove_prefix(2);
    } else {
      plain += text[0];
      text.remove_prefix(1);
    }
  }
  return plain;
}

}  // namespace

std::map<std::string, std::string> parseCatalinaProperties(std::string_view text) {
  std::map<std::string, std::string> properties;
  for (const std::string& line : logicalLinesOf(latin1ToUtf8(text))) {
    std::string_view rest = line;
    const std::string key = takeUnescaped(rest, "=: \t\f");
    rest = withoutIndent(rest);
    if (rest.starts_with('=') || rest.starts_with(':')) rest = withoutIndent(rest.substr(1));
    properties[key] = takeUnescaped(rest, "");
  }
  return properties;
}

}  // namespace classload::vm
