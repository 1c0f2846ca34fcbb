#include "classfile/names.hpp"

#include "classfile/descriptor.hpp"
#include "classfile/java_identifier.hpp"
#include "classfile/modified_utf8.hpp"

namespace classload::vm {
namespace {

constexpr std::size_t kInvalid = std::string_view::npos;

/// HotSpot applies the rule for an identifier's start only to the first character. It allows a leading or trailing
/// slash.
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

[[gnu::noinline]] bool isOldName(std::string_view name, bool allowSlashes) {
  return isPlainAscii(name) ? isIdentifierPath(name, allowSlashes)
                            : isIdentifierPath(decodeModifiedUtf8(name), allowSlashes);
}

/// The rest of the rules for a class's name, once it is known to hold nothing that is forbidden.
bool hasValidParts(std::string_view name, NameRules rules) {
  if (rules == NameRules::JavaIdentifiers) return isOldName(name, true);
  return !name.empty() && name.front() != '/' && name.back() != '/';
}

bool isValidMemberName(ScannedText name, unsigned forbidden, NameRules rules) {
  return rules == NameRules::JavaIdentifiers ? isOldName(name.text, false) : !name.has(forbidden);
}

bool isPrimitive(char letter) {
  switch (letter) {
    case 'B':
    case 'C':
    case 'D':
    case 'F':
    case 'I':
    case 'J':
    case 'S':
    case 'Z': return true;
    default: return false;
  }
}

/// The end of the field descriptor that starts at `at`, or kInvalid.
std::size_t skipFieldDescriptor(ScannedText descriptor, std::size_t at, NameRules rules) {
  const std::string_view text = descriptor.text;
  const std::size_t dimensions = dimensionsOf({text.data() + at, text.size() - at});
  at += dimensions;
  if (dimensions > kMaxArrayDimensions || at == text.size()) return kInvalid;
  if (text[at] != 'L') return isPrimitive(text[at]) ? at + 1 : kInvalid;
  const std::size_t end = text.find(';', at);
  if (end == kInvalid) return kInvalid;
  const std::string_view name(text.data() + at + 1, end - at - 1);
  if (descriptor.has(holds::kBracket) && name.find('[') != kInvalid) return kInvalid;
  return hasValidParts(name, rules) ? end + 1 : kInvalid;
}

}  // namespace

bool isValidClassName(ScannedText name, NameRules rules) {
  if (name.text.starts_with('[')) return isValidFieldDescriptor(name, rules);
  return (rules == NameRules::JavaIdentifiers || !name.has(kNotInClassNames)) && hasValidParts(name.text, rules);
}

bool isValidFieldName(ScannedText name, NameRules rules) { return isValidMemberName(name, kNotInFieldNames, rules); }

bool isValidMethodName(ScannedText name, NameRules rules) {
  return isValidMemberName(name, kNotInMethodNames, rules) || name.text == "<init>" || name.text == "<clinit>";
}

bool isValidFieldDescriptor(ScannedText descriptor, NameRules rules) {
  return !descriptor.has(kNotInDescriptors) && skipFieldDescriptor(descriptor, 0, rules) == descriptor.text.size();
}

std::optional<unsigned> checkMethodDescriptor(ScannedText descriptor, NameRules rules) {
  const std::string_view text = descriptor.text;
  if (!text.starts_with('(') || descriptor.has(kNotInDescriptors)) return std::nullopt;
  unsigned slots = 0;
  std::size_t at = 1;
  while (at < text.size() && text[at] != ')') {
    slots += slotsOf(text[at]);
    at = skipFieldDescriptor(descriptor, at, rules);
  }
  if (at >= text.size() - 1) return std::nullopt;
  const std::size_t end = text[at + 1] == 'V' ? at + 2 : skipFieldDescriptor(descriptor, at + 1, rules);
  return end == text.size() ? std::optional(slots) : std::nullopt;
}

}  // namespace classload::vm
