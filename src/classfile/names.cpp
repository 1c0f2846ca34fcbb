#include "classfile/names.hpp"

#include <algorithm>
#include <array>

#include "classfile/descriptor.hpp"
#include "classfile/java_identifier.hpp"
#include "classfile/modified_utf8.hpp"

namespace classload::vm {
namespace {

constexpr std::size_t kInvalid = std::string_view::npos;

// What a byte is to a name, as bits, so that one pass without branches learns all that a name holds.
constexpr unsigned kSlash = 1;
constexpr unsigned kAngle = 2;
constexpr unsigned kForbidden = 4;
constexpr unsigned kTwoSlashes = 8;

constexpr std::array<std::uint8_t, 256> kByteKinds = [] {
  std::array<std::uint8_t, 256> kinds{};
  kinds['/'] = kSlash;
  kinds['<'] = kinds['>'] = kAngle;
  kinds['.'] = kinds[';'] = kinds['['] = kForbidden;
  return kinds;
}();

unsigned kindsIn(std::string_view name) {
  unsigned seen = 0;
  unsigned repeated = 0;
  unsigned previous = 0;
  for (const char letter : name) {
    const unsigned kind = kByteKinds[static_cast<std::uint8_t>(letter)];
    seen |= kind;
    repeated |= kind & previous;
    previous = kind;
  }
  return seen | ((repeated & kSlash) != 0 ? kTwoSlashes : 0);
}

/// HotSpot asks for an identifier's start only of the very first character, and lets a slash lead or trail.
template <class Text>
bool isIdentifierPath(const Text& name, bool allowSlashes) {
  for (std::size_t at = 0; at < name.size(); ++at) {
    auto letter = static_cast<char32_t>(name[at]);
    if (letter == '/' && allowSlashes && (at == 0 || name[at - 1] != '/')) continue;
    const bool isStart = at == 0;
    if ((letter & 0xFC00) == 0xD800 && at + 1 < name.size() && (name[at + 1] & 0xFC00) == 0xDC00) {
      letter = 0x10000 + ((letter & 0x3FF) << 10) + (name[++at] & 0x3FF);
    }
    if (!(isStart ? isIdentifierStart(letter) : isIdentifierPart(letter))) return false;
  }
  return !name.empty();
}

bool isOldName(std::string_view name, bool allowSlashes) {
  return isPlainAscii(name) ? isIdentifierPath(name, allowSlashes)
                            : isIdentifierPath(decodeModifiedUtf8(name), allowSlashes);
}

bool isNonArrayName(std::string_view name, NameRules rules) {
  if (rules != NameRules::Modern) return rules == NameRules::Trusted || isOldName(name, true);
  return !name.empty() && name.front() != '/' && name.back() != '/' &&
         (kindsIn(name) & (kForbidden | kTwoSlashes)) == 0;
}

/// The end of the field descriptor that starts at `at`, or kInvalid.
std::size_t skipFieldDescriptor(std::string_view text, std::size_t at, NameRules rules) {
  const std::size_t dimensions = dimensionsOf(text.substr(at));
  at += dimensions;
  if (dimensions > kMaxArrayDimensions || at == text.size()) return kInvalid;
  if (text[at] != 'L') return text[at] != 'V' && !primitiveName(text[at]).empty() ? at + 1 : kInvalid;
  const std::size_t end = text.find(';', at);
  return end != kInvalid && isNonArrayName(text.substr(at + 1, end - at - 1), rules) ? end + 1 : kInvalid;
}

}  // namespace

bool isValidClassName(std::string_view name, NameRules rules) {
  return name.starts_with('[') ? isValidFieldDescriptor(name, rules) : isNonArrayName(name, rules);
}

bool isValidFieldName(std::string_view name, NameRules rules) {
  if (rules == NameRules::JavaIdentifiers) return isOldName(name, false);
  return !name.empty() && (kindsIn(name) & (kForbidden | kSlash)) == 0;
}

bool isValidMethodName(std::string_view name, NameRules rules) {
  if (name.starts_with('<')) return name == "<init>" || name == "<clinit>";
  if (rules == NameRules::JavaIdentifiers) return isOldName(name, false);
  return !name.empty() && kindsIn(name) == 0;
}

bool isValidFieldDescriptor(std::string_view descriptor, NameRules rules) {
  return skipFieldDescriptor(descriptor, 0, rules) == descriptor.size();
}

std::optional<unsigned> checkMethodDescriptor(std::string_view descriptor, NameRules rules) {
  if (!descriptor.starts_with('(')) return std::nullopt;
  unsigned slots = 0;
  std::size_t at = 1;
  while (at < descriptor.size() && descriptor[at] != ')') {
    slots += slotsOf(descriptor[at]);
    at = skipFieldDescriptor(descriptor, at, rules);
  }
  if (at >= descriptor.size()) return std::nullopt;
  const std::string_view result = descriptor.substr(at + 1);
  if (result != "V" && !isValidFieldDescriptor(result, rules)) return std::nullopt;
  return slots;
}

}  // namespace classload::vm
