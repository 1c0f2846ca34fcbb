#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// Which names and descriptors are valid (JVMS 4.2 and 4.3), as HotSpot judges them. Text is modified UTF-8.
namespace classload::vm {

/// Before version 49, names had to be Java identifiers. Trusted takes any class name inside a descriptor.
enum class NameRules : std::uint8_t { Modern, JavaIdentifiers, Trusted };

/// An internal name such as "a/b/C", or an array's descriptor.
bool isValidClassName(std::string_view name, NameRules rules = NameRules::Modern);
bool isValidFieldName(std::string_view name, NameRules rules = NameRules::Modern);
bool isValidMethodName(std::string_view name, NameRules rules = NameRules::Modern);
bool isValidFieldDescriptor(std::string_view descriptor, NameRules rules = NameRules::Modern);

/// The slots that the parameters take, or nullopt if `descriptor` is not a method's.
std::optional<unsigned> checkMethodDescriptor(std::string_view descriptor, NameRules rules = NameRules::Modern);

inline bool isValidMethodDescriptor(std::string_view descriptor, NameRules rules = NameRules::Modern) {
  return checkMethodDescriptor(descriptor, rules).has_value();
}

}  // namespace classload::vm
