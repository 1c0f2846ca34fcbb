#pragma once

#include <array>
#include <atomic>
#include <span>

#include "os/result.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

/// Takes the bytes of standard output and error to the acting plug-in's callback or the Runtime's, and counts them.
/// Thread-safe.
class StandardOutput {
 public:
  /// Writes as much as the limits allow, and fails with ENOSPC if that is nothing.
  os::Result write(Thread& thread, bool isError, std::span<const std::byte> bytes);

 private:
  void writeInTurn(Thread& thread, bool isError, FunctionRef<void()> write);

  std::atomic<std::uint64_t> written_{0};
  /// The threads that are in the Runtime's `out` and `err`.
  std::array<std::atomic<const Thread*>, 2> writers_{};
};

}  // namespace classload::vm
