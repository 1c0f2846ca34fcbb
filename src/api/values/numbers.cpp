#include "api/values/numbers.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "jdk/reflect/boxing.hpp"

namespace classload::vm {
namespace {

using detail::Kind;

constexpr std::string_view kIntegersByWidth = "BSIJ";
constexpr std::int64_t kLastAscii = 0x7F;

template <class T>
T readAs(const void* address) {
  T value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

template <class T, class From>
bool write(detail::Output output, From value) {
  const auto converted = static_cast<T>(value);
  std::memcpy(output.value, &converted, sizeof converted);
  return true;
}

template <class Signed>
std::int64_t readInteger(const detail::Input& value) {
  if (value.type->kind == Kind::Signed) return readAs<Signed>(value.data);
  return static_cast<std::int64_t>(readAs<std::make_unsigned_t<Signed>>(value.data));
}

template <class Signed>
bool writeInteger(detail::Output output, std::int64_t value) {
  const bool holds = output.type->kind == Kind::Signed ? std::in_range<Signed>(value)
                                                       : std::in_range<std::make_unsigned_t<Signed>>(value);
  return holds && write<Signed>(output, value);
}

bool isWithinFloat(double value) {
  return !std::isfinite(value) || std::abs(value) <= std::numeric_limits<float>::max();
}

}  // namespace

char letterOf(const detail::InputType& type) {
  switch (type.kind) {
    case Kind::Boolean: return 'Z';
    case Kind::Character: return 'C';
    case Kind::Floating: return type.size == 4 ? 'F' : 'D';
    case Kind::Unsigned: return type.size == 1 ? 'B' : type.size == 2 ? 'I' : 'J';
    default: return kIntegersByWidth[std::countr_zero(type.size)];
  }
}

bool hasSameBytes(Kind kind, std::size_t size, char letter) {
  if (size != sizeOfType(letter)) return false;
  switch (letter) {
    case 'B': return kind == Kind::Signed || kind == Kind::Unsigned || kind == Kind::Character;
    case 'C': return kind == Kind::Character;
    case 'S':
    case 'I':
    case 'J': return kind == Kind::Signed;
    case 'F':
    case 'D': return kind == Kind::Floating;
    default: return false;
  }
}

Number::Number(const detail::Input& value) : letter_(letterOf(*value.type)) {
  const detail::InputType& type = *value.type;
  if (type.kind == Kind::Floating) {
    real_ = type.size == 4 ? readAs<float>(value.data) : readAs<double>(value.data);
    return;
  }
  switch (type.size) {
    case 1: integer_ = readInteger<std::int8_t>(value); break;
    case 2: integer_ = readInteger<std::int16_t>(value); break;
    case 4: integer_ = readInteger<std::int32_t>(value); break;
    default: integer_ = readInteger<std::int64_t>(value);
  }
  if (type.kind == Kind::Signed || type.kind == Kind::Boolean) return;
  isOctet_ = type.size == 1;
  isOutOfRange_ = integer_ < 0 || (isOctet_ && letter_ == 'C' && integer_ > kLastAscii);
}

Number::Number(Slot value, char letter) : letter_(letter) {
  switch (letter) {
    case 'F': real_ = value.as<float>(); break;
    case 'D': real_ = value.as<double>(); break;
    case 'J': integer_ = value.as<std::int64_t>(); break;
    default: integer_ = value.as<std::int32_t>();
  }
}

bool Number::isWithin(char target) const {
  if (letter_ == 'Z' || letter_ == 'C') return false;
  if (isFloating()) return target == 'F' && isWithinFloat(real_);
  switch (target) {
    case 'B': return std::in_range<std::int8_t>(integer_);
    case 'S': return std::in_range<std::int16_t>(integer_);
    case 'I': return std::in_range<std::int32_t>(integer_);
    default: return false;
  }
}

Fit Number::fit(char target) const {
  if (!isOutOfRange_ && widens(letter_, target)) return Fit::Strict;
  if (isOctet_ && target == 'B') return Fit::Narrowed;
  return !isOutOfRange_ && isWithin(target) ? Fit::Narrowed : Fit::None;
}

Slot Number::as(char target) const {
  switch (target) {
    case 'B': return Slot::of(static_cast<std::int8_t>(integer_));
    case 'J': return Slot::of(integer_);
    case 'F': return Slot::of(isFloating() ? static_cast<float>(real_) : static_cast<float>(integer_));
    case 'D': return Slot::of(isFloating() ? real_ : static_cast<double>(integer_));
    default: return Slot::of(static_cast<std::int32_t>(integer_));
  }
}

bool Number::mayStore(char letter, const detail::OutputType& type) {
  switch (type.kind) {
    case Kind::Boolean: return letter == 'Z';
    case Kind::Character: return letter == 'C' || (letter == 'B' && type.size == 1);
    case Kind::Signed:
    case Kind::Unsigned: return letter != 'Z' && letter != 'F' && letter != 'D';
    case Kind::Floating: return letter != 'Z' && letter != 'C';
    default: return false;
  }
}

bool Number::store(detail::Output output) const {
  const detail::OutputType& type = *output.type;
  if (!mayStore(letter_, type)) return false;
  if (type.kind == Kind::Boolean) return write<bool>(output, integer_ != 0);
  if (type.kind == Kind::Floating) {
    if (type.size == 8) return write<double>(output, as('D').as<double>());
    return isWithinFloat(real_) && write<float>(output, as('F').as<float>());
  }
  if (letter_ == 'B' && type.size == 1) return write<std::int8_t>(output, integer_);
  if (type.kind == Kind::Character) {
    return type.size == 2 ? write<char16_t>(output, integer_) : integer_ <= kLastAscii && write<char>(output, integer_);
  }
  switch (type.size) {
    case 1: return writeInteger<std::int8_t>(output, integer_);
    case 2: return writeInteger<std::int16_t>(output, integer_);
    case 4: return writeInteger<std::int32_t>(output, integer_);
    default: return writeInteger<std::int64_t>(output, integer_);
  }
}

std::string Number::text() const {
  if (isFloating()) {
    std::array<char, 32> digits{};
    char* const first = digits.data();
    char* const last = first + digits.size();
    return {first,
            (letter_ == 'F' ? std::to_chars(first, last, static_cast<float>(real_)) : std::to_chars(first, last, real_))
                .ptr};
  }
  if (letter_ == 'Z') return integer_ != 0 ? "true" : "false";
  return isOutOfRange_ ? std::to_string(static_cast<std::uint64_t>(integer_)) : std::to_string(integer_);
}

}  // namespace classload::vm
