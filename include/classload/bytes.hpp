#pragma once

#include <classload/export.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace classload {

namespace vm {
struct Access;
struct SourceLabel;
}  // namespace vm

/// An immutable buffer. Copies share the memory, and any thread may read it. Only slice() throws an Error.
class CLASSLOAD_API Bytes {
 public:
  /// An empty buffer.
  Bytes() = default;
  /// Takes over `content`.
  Bytes(std::vector<std::uint8_t> content);  // NOLINT(google-explicit-constructor)
  /// Views `content`, which must stay valid and unchanged for as long as `owner` lives.
  Bytes(std::shared_ptr<const void> owner, std::span<const std::uint8_t> content) noexcept
      : owner_(std::move(owner)), content_(content) {}
  /// Shares the memory of `other`.
  Bytes(const Bytes& other) = default;
  /// Takes over the memory of `other`, which becomes empty.
  Bytes(Bytes&& other) noexcept : owner_(std::move(other.owner_)), content_(std::exchange(other.content_, {})) {}
  /// Copies or moves, as the two constructors do.
  Bytes& operator=(Bytes other) noexcept {
    owner_.swap(other.owner_);
    content_ = other.content_;
    return *this;
  }

  /// A copy of the bytes of `text`.
  static Bytes copyOf(std::string_view text);

  /// The first byte's address.
  const std::uint8_t* data() const noexcept { return content_.data(); }
  /// The number of bytes.
  std::size_t size() const noexcept { return content_.size(); }
  /// Whether there are no bytes.
  bool empty() const noexcept { return content_.empty(); }
  /// The start of the range.
  const std::uint8_t* begin() const noexcept { return data(); }
  /// The end of the range.
  const std::uint8_t* end() const noexcept { return data() + size(); }
  /// The bytes, valid while any copy of this buffer lives.
  std::span<const std::uint8_t> span() const noexcept { return content_; }
  /// The bytes as characters, not decoded.
  std::string_view text() const noexcept { return {reinterpret_cast<const char*>(data()), size()}; }
  /// A part of this buffer that shares its memory. Throws Error if it is out of range.
  Bytes slice(std::size_t offset, std::size_t length) const;

  /// Compares the contents.
  friend bool operator==(const Bytes& left, const Bytes& right) noexcept { return left.text() == right.text(); }

 private:
  friend struct vm::Access;
  friend struct vm::SourceLabel;

  std::shared_ptr<const void> owner_;
  std::span<const std::uint8_t> content_;
};

}  // namespace classload
