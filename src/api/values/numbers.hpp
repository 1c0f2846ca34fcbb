#pragma once

#include <classload/detail/values.hpp>

#include <cstring>

#include "model/value.hpp"

// C++'s arithmetic types to and from Java's primitive types, which are named by their descriptor letters.
namespace classload::vm {

/// How well a value fits a parameter, the best last. Overloads are tried in this order backwards, as in JLS 15.12.2.
enum class Fit : std::uint8_t {
  None,
  Narrowed,  // a smaller type that holds this value
  Boxed,
  Strict,
};

constexpr bool isNumber(detail::Kind kind) { return kind >= detail::Kind::Boolean && kind <= detail::Kind::Floating; }

constexpr bool isText(detail::Kind kind) { return kind == detail::Kind::Utf8 || kind == detail::Kind::Utf16; }

/// The Java type that a C++ number counts as when an overload is chosen.
char letterOf(const detail::InputType& type);

/// Whether an array of `letter` and one of the C++ type are the same bytes.
bool hasSameBytes(detail::Kind kind, std::size_t size, char letter);

/// Whether a C++ number is an int, a long, a float or a double as `letter` is, so that it needs no conversion.
template <class Type>
bool crossesAsItIs(const Type& type, char letter) {
  if (type.kind == detail::Kind::Signed) return letter == (type.size == 4 ? 'I' : 'J') && type.size >= 4;
  return type.kind == detail::Kind::Floating && letter == (type.size == 4 ? 'F' : 'D');
}

/// For such a number, of 4 or 8 bytes.
inline Slot slotOfNumber(const void* address, std::size_t size) {
  const auto read = [&](auto bits) {
    std::memcpy(&bits, address, sizeof bits);
    return Slot::of(bits);
  };
  return size == 4 ? read(std::uint32_t{}) : read(std::uint64_t{});
}
inline void storeNumber(void* address, std::size_t size, Slot value) {
  const auto write = [&](auto bits) { std::memcpy(address, &bits, sizeof bits); };
  size == 4 ? write(value.as<std::uint32_t>()) : write(value.as<std::uint64_t>());
}

/// A primitive value that is being converted between C++ and Java.
class Number {
 public:
  explicit Number(const detail::Input& value);
  Number(Slot value, char letter);

  char letter() const { return letter_; }
  Fit fit(char target) const;
  /// It must fit.
  Slot as(char target) const;

  /// Whether some values of `letter` can be stored in `type`.
  static bool mayStore(char letter, const detail::OutputType& type);
  /// False if `output` cannot hold it.
  bool store(detail::Output output) const;

  std::string text() const;

 private:
  bool isFloating() const { return letter_ == 'F' || letter_ == 'D'; }
  bool isWithin(char target) const;

  char letter_;
  /// A `char` or an `unsigned char`, whose bits become a Java byte as they are.
  bool isOctet_ = false;
  /// An unsigned number past the range of long, or a `char` that is not ASCII.
  bool isOutOfRange_ = false;
  std::int64_t integer_ = 0;
  double real_ = 0;
};

}  // namespace classload::vm
