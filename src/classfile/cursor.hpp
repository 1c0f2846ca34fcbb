#pragma once

#include <cstddef>
#include <exception>
#include <string>
#include <string_view>
#include <utility>

#include "base/text.hpp"
#include "classfile/class_file.hpp"

namespace classload::vm {

/// What is wrong with a class file, and where. A caller that knows the class's name turns it into a ClassFormatError.
struct FormatFault : std::exception {
  FormatFault(std::size_t at, std::string what) : offset(at), text(std::move(what)) {}
  const char* what() const noexcept override { return text.c_str(); }

  std::size_t offset;
  std::string text;  // in modified UTF-8
};

template <class... Pieces>
[[noreturn, gnu::cold, gnu::noinline]] void faultAt(std::size_t offset, Pieces... pieces) {
  throw FormatFault(offset, concat(pieces...));
}

inline constexpr std::string_view kTruncated = "Truncated class file";
inline constexpr std::string_view kExtraBytes = "Extra bytes at the end";

/// Throws the ClassFormatError for `fault` in the class with this internal name. Its account gives the offset.
[[noreturn]] void throwFormatError(const FormatFault& fault, std::string_view className);

/// Reads a class file, or one attribute of it, front to back. Throws FormatFault rather than read past the end.
class Cursor {
 public:
  explicit Cursor(ByteSpan file) : file_(file.data()), at_(file_), end_(file_ + file.size()) {}
  /// Over `body`, a part of `file` that holds the attribute `name`.
  Cursor(ByteSpan file, ByteSpan body, std::string_view name)
      : file_(file.data()), at_(body.data()), end_(at_ + body.size()), attributeName_(name) {}

  /// Counts from the start of the file.
  std::uint32_t offset() const { return static_cast<std::uint32_t>(at_ - file_); }
  std::size_t left() const { return static_cast<std::size_t>(end_ - at_); }

  ByteSpan take(std::size_t count) {
    if (count > left()) faultInLength(offset(), attributeName_);
    return {std::exchange(at_, at_ + count), count};
  }
  std::uint8_t u1() { return take(1)[0]; }
  std::uint16_t u2() { return readU2(take(2).data()); }
  std::uint32_t u4() { return readU4(take(4).data()); }

  /// Reads an attribute's length and skips its body, which the result reads.
  Cursor attributeBody(std::string_view name) { return {{file_, 0}, take(u4()), name}; }

  /// An attribute must be as long as what it holds.
  void expectEnd() const {
    if (at_ != end_) faultInLength(offset(), attributeName_);
  }

 private:
  [[noreturn]] static void faultInLength(std::size_t offset, std::string_view attributeName);

  const std::uint8_t* file_;
  const std::uint8_t* at_;
  const std::uint8_t* end_;
  std::string_view attributeName_;
};

/// Reads the four bytes that every class file starts with.
void readMagic(Cursor& in);

}  // namespace classload::vm
