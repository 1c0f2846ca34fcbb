#pragma once

#include <chrono>
#include <optional>

#include "os/descriptor.hpp"

namespace classload::os {

/// What a thread waits for on a descriptor. An error or a hang-up always ends the wait.
struct DescriptorWatch {
  int descriptor = -1;
  bool wantsInput = false;
  bool wantsOutput = false;
};

/// Lets one thread end another's wait for a descriptor, with no signal. It holds a descriptor of its own.
class WakeUp {
 public:
  WakeUp();

  /// Any thread may call it, also before the wait has begun.
  void send() const;
  /// Whether the descriptor is ready. False after send(), or once `time` has passed.
  bool await(DescriptorWatch watch, std::optional<std::chrono::nanoseconds> time) const;

 private:
  Descriptor event_;
};

/// Whether the descriptor is ready now.
bool isReady(DescriptorWatch watch);

}  // namespace classload::os
