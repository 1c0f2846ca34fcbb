#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>

namespace classload::os {

/// Lets one thread of the system refer to another. By default it stands for no thread.
class ThreadId {
 public:
  static ThreadId current();

  /// The number that `ps -L` shows; 0 for no thread.
  int number() const { return number_; }
  /// The processor time that the thread has used. Nullopt if it has ended.
  std::optional<std::chrono::nanoseconds> cpuTime() const;
  /// The part of that time which was spent outside the kernel.
  std::optional<std::chrono::nanoseconds> userTime() const;
  /// Sets the name that `ps` and debuggers show, to as many whole characters as fit. The thread must not have ended.
  void rename(std::string_view utf8) const;

 private:
  std::uintptr_t handle_ = 0;
  int number_ = 0;
  int clock_ = 0;
};

}  // namespace classload::os
