#pragma once

#include <atomic>
#include <cerrno>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "runtime/thread.hpp"

namespace classload::vm {

/// The result of a system call: a count, or minus an errno.
using SystemResult = std::int64_t;

/// Runs a system call in a SafeRegion, again if a signal of the host's cuts it short.
SystemResult systemCall(Thread& thread, FunctionRef<std::int64_t()> call);
/// Sleeps for as long as a blocked call may go without a look at the limits, and takes that look.
void pauseBriefly(Thread& thread);
/// What strerror() says of a failure.
std::string describeFailure(SystemResult failure);
/// Returns `result`, or throws an IOException if it is a failure.
std::int64_t orIoException(SystemResult result);

/// What a Java file descriptor stands for. Thread-safe.
class OpenFile {
 public:
  using Sink = std::function<void(std::string_view)>;

  /// Owns `descriptor`, which is non-blocking. `ticket` is its share of the limit on open files.
  OpenFile(int descriptor, std::shared_ptr<const void> ticket);
  /// Standard input: the host's, which is never closed, or an empty one.
  explicit OpenFile(bool isHostInput) : descriptor_(isHostInput ? 0 : -1) {}
  /// Standard output or error.
  explicit OpenFile(const Sink& sink) : sink_(&sink) {}
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile();

  /// The system's descriptor; -1, which every system call refuses, for a stream that has none.
  int descriptor() const { return descriptor_; }
  /// Where the file is now.
  std::string path() const;

  /// These wait only briefly for a pipe or a terminal, and then fail with EAGAIN.
  SystemResult readSome(Thread& thread, std::span<std::byte> into) const;
  SystemResult writeSome(Thread& thread, std::span<const std::byte> from) const;
  /// These wait until they are done, the file is closed, or a limit ends the call.
  SystemResult read(Thread& thread, std::span<std::byte> into) const;
  SystemResult writeAll(Thread& thread, std::span<const std::byte> from) const;

  SystemResult writeAt(Thread& thread, std::span<const std::byte> from, std::int64_t position) const;
  SystemResult resize(Thread& thread, std::int64_t size) const;
  SystemResult seek(std::int64_t offset, int whence) const;
  /// fcntl()'s lock, without waiting. It belongs to this open file, so it holds against the host and other Runtimes
  /// too.
  SystemResult setLock(Thread& thread, short type, std::int64_t position, std::int64_t length) const;
  SystemResult size() const;
  /// The bytes that can be read without waiting.
  SystemResult available() const;
  /// The S_IFMT bits; a stream with no descriptor counts as a pipe.
  unsigned kind() const;

  void markClosed() { closed_.store(true); }

 private:
  bool awaitReady(Thread& thread, short event) const;

  int descriptor_ = -1;
  bool mayBlock_ = true;
  const Sink* sink_ = nullptr;
  std::shared_ptr<const void> ticket_;
  std::atomic<bool> closed_{false};
};

}  // namespace classload::vm
