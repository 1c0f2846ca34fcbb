#pragma once

#include <cstddef>
#include <span>
#include <utility>

namespace classload::os {

/// 4 KiB on x86-64. On ARM64 it is 4, 16 or 64 KiB, as the kernel was built.
std::size_t pageSize();

/// Owns zeroed memory that starts at a page. A page costs nothing until it is touched.
class Pages {
 public:
  /// Empty if the system has no memory.
  static Pages allocate(std::size_t bytes);

  Pages() = default;
  Pages(Pages&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}
  Pages& operator=(Pages other) noexcept {
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~Pages();

  explicit operator bool() const { return !bytes_.empty(); }
  std::span<std::byte> bytes() const { return bytes_; }

 private:
  std::span<std::byte> bytes_;
};

/// Gives the system back the pages that lie wholly within `range`, which is part of some Pages. Returns those, which
/// now read as zeros. All other bytes keep their values. `pageBytes` is a multiple of pageSize().
std::span<std::byte> discardWholePages(std::span<std::byte> range, std::size_t pageBytes = pageSize());

/// Asks for huge pages behind `range`, which starts at a page. The system is free to refuse.
void preferHugePages(std::span<std::byte> range);

}  // namespace classload::os
