#pragma once

#include <cstdint>
#include <optional>

#include "classfile/scanned_text.hpp"

// Which names and descriptors are valid (JVMS 4.2 and 4.3), as HotSpot judges them. Text is modified UTF-8.
namespace classload::vm {

/// Before version 49, names had to be Java identifiers.
enum class NameRules : std::uint8_t { Modern, JavaIdentifiers };

// What the modern rules forbid, in terms of scanText().
inline constexpr unsigned kNotInDescriptors = holds::kNothing | holds::kDot | holds::kTwoSlashes;
inline constexpr unsigned kNotInClassNames = kNotInDescriptors | holds::kSemicolon | holds::kBracket;
inline constexpr unsigned kNotInFieldNames = kNotInClassNames | holds::kSlash;
inline constexpr unsigned kNotInMethodNames = kNotInFieldNames | holds::kAngle;

/// An internal name such as "a/b/C", or an array's descriptor.
bool isValidClassName(ScannedText name, NameRules rules = NameRules::Modern);
bool isValidFieldName(ScannedText name, NameRules rules = NameRules::Modern);
bool isValidMethodName(ScannedText name, NameRules rules = NameRules::Modern);
bool isValidFieldDescriptor(ScannedText descriptor, NameRules rules = NameRules::Modern);

/// The slots that the parameters take, or nullopt if `descriptor` is not a method's.
std::optional<unsigned> checkMethodDescriptor(ScannedText descriptor, NameRules rules = NameRules::Modern);

inline bool isValidMethodDescriptor(ScannedText descriptor, NameRules rules = NameRules::Modern) {
  return checkMethodDescriptor(descriptor, rules).has_value();
}

}  // namespace classload::vm
