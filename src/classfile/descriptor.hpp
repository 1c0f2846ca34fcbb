#pragma once

#include <cstddef>
#include <iterator>
#include <string>
#include <string_view>

#include "classfile/names.hpp"

// Reading descriptors (JVMS 4.3). All of it needs descriptors that are valid; names.hpp tells which are.
namespace classload::vm {

inline constexpr std::size_t kMaxArrayDimensions = 255;
/// Of a method, with its receiver (JVMS 4.3.3).
inline constexpr unsigned kMaxSlotsOfArguments = 255;

/// The locals or stack slots taken by the type whose descriptor starts with `letter`.
constexpr unsigned slotsOf(char letter) {
  if (letter == 'J' || letter == 'D') return 2;
  return letter == 'V' ? 0 : 1;
}

constexpr bool isReference(char letter) { return letter == 'L' || letter == '['; }

/// The field descriptor that `text` starts with.
constexpr std::string_view leadingType(std::string_view text) {
  std::size_t last = 0;
  while (text[last] == '[') ++last;
  if (text[last] == 'L') last = text.find(';', last);
  return {text.data(), last + 1};
}

/// The field descriptors of a method's parameters, in order.
class ParameterTypes {
 public:
  class Iterator {
   public:
    constexpr explicit Iterator(std::string_view rest) : rest_(rest) { ++*this; }

    constexpr std::string_view operator*() const { return current_; }
    constexpr Iterator& operator++() {
      current_ = rest_[0] == ')' ? std::string_view() : leadingType(rest_);
      rest_.remove_prefix(current_.size());
      return *this;
    }
    constexpr bool operator==(std::default_sentinel_t /*end*/) const { return current_.empty(); }
    /// What follows the current parameter; at the end, ")" and the return type.
    constexpr std::string_view rest() const { return rest_; }

   private:
    std::string_view current_;
    std::string_view rest_;
  };

  constexpr explicit ParameterTypes(std::string_view methodDescriptor) : descriptor_(methodDescriptor) {}

  constexpr Iterator begin() const { return Iterator(descriptor_.substr(1)); }
  static constexpr std::default_sentinel_t end() { return {}; }
  std::size_t size() const;

 private:
  std::string_view descriptor_;
};

constexpr ParameterTypes parameterTypes(std::string_view methodDescriptor) { return ParameterTypes(methodDescriptor); }

/// A field descriptor, or "V".
std::string_view returnType(std::string_view methodDescriptor);

/// Without the receiver.
unsigned parameterSlots(std::string_view methodDescriptor);

/// "a/B" for "La/B;". An array's name is its descriptor.
constexpr std::string_view classNameOf(std::string_view fieldDescriptor) {
  return fieldDescriptor[0] == 'L' ? fieldDescriptor.substr(1, fieldDescriptor.size() - 2) : fieldDescriptor;
}

/// "La/B;" for "a/B". An array's descriptor is its name.
std::string descriptorOf(std::string_view className);

/// The number of leading '['.
constexpr std::size_t dimensionsOf(std::string_view descriptor) {
  std::size_t count = 0;
  while (count < descriptor.size() && descriptor[count] == '[') ++count;
  return count;
}

/// "int" for 'I', "void" for 'V'; empty for a letter that is no primitive type.
std::string_view primitiveName(char letter);

/// "java.lang.String[]" for "[Ljava/lang/String;", in UTF-8. Takes "V" too.
std::string sourceName(std::string_view fieldDescriptor);

}  // namespace classload::vm
