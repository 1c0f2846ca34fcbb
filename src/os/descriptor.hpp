#pragma once

#include <cstdint>
#include <utility>

namespace classload::os {

/// Owns a file descriptor, and closes it. A negative number stands for none.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  explicit operator bool() const { return number_ >= 0; }
  int get() const { return number_; }
  /// Leaves the closing to the caller.
  int release() { return std::exchange(number_, -1); }

 private:
  int number_ = -1;
};

/// socket(2), for a socket that an exec closes. -1 on failure.
int openSocket(int family, int type, int protocol);

/// How many descriptors the process may have open now. With no limit, it is the largest number.
std::uint64_t openFileLimit();

}  // namespace classload::os
