#pragma once

#include <classload/detail/values.hpp>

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

/// The Java type that a C++ number counts as when an overload is chosen.
char letterOf(const detail::InputType& type);

/// Whether an array of `letter` and one of the C++ type are the same bytes.
bool hasSameBytes(detail::Kind kind, std::size_t size, char letter);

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
