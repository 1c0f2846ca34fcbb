#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "jdk/boot/standard_streams.hpp"
#include "os/descriptor.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

/// Copies what a child writes to an inherited stream to the plug-in's or the Runtime's `out` or `err`. Those are
/// functions, which a child cannot inherit. Thread-safe.
class OutputRelay {
 public:
  /// `pipe` is non-blocking. `ticket` is its share of the limit on open files.
  OutputRelay(os::Descriptor pipe, std::shared_ptr<const void> ticket, StandardStream target)
      : pipe_(std::move(pipe)), ticket_(std::move(ticket)), target_(target) {}

  /// Starts its thread, which ends when the pipe has no writer left, or `owner` ends. `owner` may be null.
  static void start(Thread& starter, const std::shared_ptr<OutputRelay>& relay, PluginState* owner);
  /// Waits until all that has been written so far is delivered.
  void catchUp(Thread& thread);

 private:
  void run(Thread& thread);
  /// False if the stream takes no more.
  bool deliver(Thread& thread, std::span<const std::uint8_t> bytes) const;

  /// Guards the next three. No call blocks under it.
  std::mutex mutex_;
  os::Descriptor pipe_;
  std::shared_ptr<const void> ticket_;
  std::int64_t bytesRead_ = 0;
  /// The largest number, once the thread has ended.
  std::atomic<std::int64_t> bytesDelivered_{0};
  StandardStream target_;
};

}  // namespace classload::vm
