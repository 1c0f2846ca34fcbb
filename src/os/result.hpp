#pragma once

#include <cerrno>
#include <cstdint>

namespace classload::os {

/// What a system call gave: a count or zero, or minus an errno.
using Result = std::int64_t;

/// The outcome of a call that gives more than a number. `value` is empty or zero if `result` is a failure.
template <class T>
struct Answer {
  Result result = 0;
  T value{};

  bool succeeded() const { return result >= 0; }
};

/// Makes a call that fails with a negative number and errno. It is made again if a signal cuts it short.
template <class Call>
Result retrying(const Call& call) {
  while (true) {
    const std::int64_t returned = call();
    if (returned >= 0) return returned;
    if (errno != EINTR) return -errno;
  }
}

}  // namespace classload::os
