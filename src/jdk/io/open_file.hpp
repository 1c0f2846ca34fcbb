#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <string>

#include "jdk/blocking.hpp"
#include "jdk/io/standard_output.hpp"
#include "os/attributes.hpp"
#include "os/descriptor.hpp"
#include "os/descriptor_io.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

using SystemResult = os::Result;

/// Sleeps for as long as a blocked call may go without a look at the limits, and takes that look.
void pauseBriefly(Thread& thread);
/// What strerror() says of a failure.
std::string describeFailure(SystemResult failure);
/// Returns `result`, or throws an IOException if it is a failure.
std::int64_t orIoException(SystemResult result);
/// The errno of a failure, or else 0.
inline std::int32_t errnoOf(SystemResult result) { return result < 0 ? static_cast<std::int32_t>(-result) : 0; }

/// What a Java file descriptor stands for. Opening and closing it may block: hold it in an InUse. Thread-safe.
class OpenFile {
 public:
  /// `descriptor` is non-blocking. `ticket` is its share of the limit on open files.
  OpenFile(os::Descriptor descriptor, std::shared_ptr<const void> ticket);
  /// Standard input: the host's, which is never closed, or an empty one.
  explicit OpenFile(bool isHostInput) : descriptor_(isHostInput ? 0 : -1) {}
  /// Standard output or error.
  OpenFile(StandardOutput& output, bool isError) : output_(&output), isError_(isError) {}
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;

  /// The system's descriptor; -1, which every system call refuses, for a stream that has none.
  int descriptor() const { return descriptor_; }
  /// Where the file is now.
  std::string path(Thread& thread) const;

  /// These wait only briefly for a pipe or a terminal, and then fail with EAGAIN.
  SystemResult readSome(Thread& thread, std::span<std::byte> into) const;
  SystemResult writeSome(Thread& thread, std::span<const std::byte> from) const;
  /// These wait until they are done, the file is closed, or a limit ends the call.
  SystemResult read(Thread& thread, std::span<std::byte> into) const;
  SystemResult writeAll(Thread& thread, std::span<const std::byte> from) const;

  SystemResult writeAt(Thread& thread, std::span<const std::byte> from, std::int64_t position) const;
  SystemResult resize(Thread& thread, std::int64_t size) const;
  SystemResult seek(Thread& thread, std::int64_t offset, os::SeekFrom from) const;
  /// Never waits. The lock belongs to this open file, so it holds against the host and other Runtimes too.
  SystemResult setLock(Thread& thread, os::RangeLock lock, std::int64_t position, std::int64_t length) const;
  SystemResult size(Thread& thread) const;
  /// The bytes that can be read without waiting.
  SystemResult available(Thread& thread) const;
  /// A stream with no descriptor counts as a pipe.
  os::FileKind kind(Thread& thread) const;

  /// False if it was marked before.
  bool markClosed() { return !closed_.exchange(true); }

 private:
  bool awaitReady(Thread& thread, os::Readiness wanted) const;

  int descriptor_ = -1;
  bool mayBlock_ = true;
  StandardOutput* output_ = nullptr;
  bool isError_ = false;
  std::shared_ptr<const void> ticket_;
  /// None for a standard stream.
  os::Descriptor owned_;
  std::atomic<bool> closed_{false};
};

}  // namespace classload::vm
