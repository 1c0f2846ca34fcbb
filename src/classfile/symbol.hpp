#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace classload::vm {

/// A member's name or descriptor: a view of text as a Utf8 constant has it, after two bytes of length (JVMS 4.4.7).
/// So it is one word, and a parsed file needs no copy of its names.
class Symbol {
 public:
  static constexpr std::size_t kLongest = UINT16_MAX;

  Symbol() = default;
  explicit Symbol(const std::uint8_t* stored) : stored_(stored) {}

  /// The room that `text` takes as a Symbol.
  static constexpr std::size_t bytesFor(std::string_view text) { return kLengthBytes + text.size(); }
  /// Writes `text`, which is no longer than kLongest, to `room`.
  static Symbol store(std::string_view text, std::uint8_t* room) {
    room[0] = static_cast<std::uint8_t>(text.size() >> 8U);
    room[1] = static_cast<std::uint8_t>(text.size());
    text.copy(reinterpret_cast<char*>(room + kLengthBytes), text.size());
    return Symbol(room);
  }

  const std::uint8_t* stored() const { return stored_; }
  std::string_view text() const {
    return {reinterpret_cast<const char*>(stored_ + kLengthBytes), std::size_t{stored_[0]} << 8U | stored_[1]};
  }
  operator std::string_view() const { return text(); }  // NOLINT(google-explicit-constructor)

  friend bool operator==(Symbol left, Symbol right) { return left.text() == right.text(); }
  friend bool operator==(Symbol symbol, std::string_view text) { return symbol.text() == text; }

 private:
  static constexpr std::size_t kLengthBytes = 2;

  const std::uint8_t* stored_ = nullptr;
};

}  // namespace classload::vm
