#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "jdk/blocking.hpp"
#include "jdk/io/standard_output.hpp"
#include "os/attributes.hpp"
#include "os/descriptor.hpp"
#include "os/descriptor_io.hpp"
#include "os/file_identity.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

using SystemResult = os::Result;

/// The time between two attempts at something for which the system has no wake-up, such as a file lock. A limit, an
/// interrupt or any other wake-up ends it early.
void pauseBriefly(Thread& thread);
/// Whether the thread's interrupt status is set.
bool hasInterruptStatus(Thread& thread);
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
  /// A socket, a pipe or the like, which is not opened by a path. `owner` may be null.
  OpenFile(os::Descriptor descriptor, std::shared_ptr<const void> ticket, std::string description, PluginState* owner);
  /// Standard input: the host's, which is never closed, or an empty one.
  explicit OpenFile(bool isHostInput) : descriptor_(isHostInput ? 0 : -1) {}
  /// Standard output or error.
  OpenFile(StandardOutput& output, bool isError) : output_(&output), isError_(isError) {}
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile();

  /// The system's descriptor; -1, which every system call refuses, for a stream that has none.
  int descriptor() const { return descriptor_; }
  /// Zero unless it was opened by a path.
  os::FileIdentity identity() const { return identity_; }
  /// Where the file is now.
  std::string path(Thread& thread) const;

  /// Whether it came from OpenFiles::adopt(). Only such a file has a description and knows its owner.
  bool isAdopted() const { return isAdopted_; }
  bool isSocket() const { return isSocket_; }
  const std::string& description() const { return description_; }
  /// It may be null. The ticket keeps it alive.
  PluginState* owner() const { return owner_; }
  /// The mode that Java code has asked for. The system's descriptor never blocks.
  bool isBlocking() const { return isBlocking_; }
  void setBlocking(bool isBlocking) { isBlocking_ = isBlocking; }

  /// Whether the descriptor has become ready. They give up at the deadline, when the file is closed and after any
  /// wake-up of the thread, so call them in a loop. They throw what checkLimits() throws.
  bool awaitInput(Thread& thread, Deadline deadline = kNever) const { return await(thread, true, false, deadline); }
  bool awaitOutput(Thread& thread, Deadline deadline = kNever) const { return await(thread, false, true, deadline); }
  bool await(Thread& thread, bool wantsInput, bool wantsOutput, Deadline deadline) const;
  /// Call it before a wait that the JDK lets ignore interrupts. It throws an IOException, once for each thread, if the
  /// thread was interrupted because its plug-in stops. Otherwise an idle connection would use up the grace period.
  void failIfAskedToEnd(Thread& thread) const;

  /// These never wait for a pipe, a socket or a terminal: they fail with EAGAIN.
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

  /// Ends every wait for the file, now and later. False if it was marked before.
  bool markClosed(Thread& thread);
  bool isClosed() const { return closed_; }

 private:
  /// Tells the read-only mappings of this file that it has changed, and returns `result`.
  SystemResult afterChange(const Thread& thread, SystemResult result) const;

  int descriptor_ = -1;
  os::FileIdentity identity_;
  bool mayBlock_ = true;
  bool isAdopted_ = false;
  bool isSocket_ = false;
  std::string description_;
  PluginState* owner_ = nullptr;
  StandardOutput* output_ = nullptr;
  bool isError_ = false;
  std::shared_ptr<const void> ticket_;
  /// None for a standard stream.
  os::Descriptor owned_;
  std::atomic<bool> closed_{false};
  std::atomic<bool> isBlocking_{true};
  mutable std::mutex failedMutex_;
  /// The ids of the threads for which failIfAskedToEnd() has thrown.
  mutable std::vector<std::int64_t> failedThreads_;
};

}  // namespace classload::vm
