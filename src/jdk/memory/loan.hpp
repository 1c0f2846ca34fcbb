#pragma once

#include <atomic>
#include <memory>
#include <span>

#include "jdk/memory/native_memory.hpp"
#include "runtime/threads.hpp"

namespace classload::vm {

/// Memory of the host's that Java code can reach for as long as this lives. It may outlive the Runtime.
class Loan {
 public:
  /// `bytes` has at most INT32_MAX elements. Throws OutOfMemoryError.
  Loan(Thread& thread, std::span<const std::byte> bytes, bool isWritable);
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  /// Waits until no thread uses the memory. Any thread may call it, in any state.
  ~Loan();

  /// A new direct ByteBuffer for all of it.
  Ref newBuffer(Thread& thread) const;

 private:
  void awaitSafepoints() const noexcept;

  std::shared_ptr<ThreadRegistry> threadRegistry_;
  std::weak_ptr<NativeMemory> memory_;
  /// False once the block and all ByteWindows on it have gone.
  std::shared_ptr<std::atomic<bool>> isInUse_ = std::make_shared<std::atomic<bool>>(true);
  std::int64_t address_ = 0;
  std::size_t size_;
  bool isWritable_;
};

/// A direct ByteBuffer that does not own its memory.
Ref newDirectBuffer(Thread& thread, std::int64_t address, std::size_t size);

}  // namespace classload::vm
