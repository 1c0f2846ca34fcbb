#include "jdk/memory/loan.hpp"

#include <optional>
#include <thread>

#include "heap/safepoints.hpp"
#include "jdk/jdk.hpp"
#include "jdk/memory/unsafe_ranges.hpp"
#include "runtime/calls.hpp"
#include "runtime/thread_registry.hpp"
#include "runtime/threads.hpp"

namespace classload::vm {
namespace {

/// Null unless the calling thread is inside the Runtime, as in a callback.
Thread* threadInside(ThreadRegistry& threadRegistry) {
  const AttachedThread* attachment = threadRegistry.ownAttachment();
  return attachment != nullptr && attachment->inside ? attachment->thread.get() : nullptr;
}

}  // namespace

Loan::Loan(Thread& thread, std::span<const std::byte> bytes, bool isWritable)
    : threadRegistry_(thread.world().get<Threads>().threadRegistry()),
      memory_(Jdk::of(thread).nativeMemory().weak_from_this()),
      size_(bytes.size()),
      isWritable_(isWritable) {
  static constexpr std::byte kNothing{};  // a block with no data would be one in storage
  auto* data = const_cast<std::byte*>(bytes.empty() ? &kNothing : bytes.data());
  address_ = Jdk::of(thread).nativeMemory().addLent({.data = data,
                                                     .size = size_,
                                                     .isWritable = isWritable,
                                                     .owner = {data, [isInUse = isInUse_](const void* /*unused*/) {
                                                                 *isInUse = false;
                                                                 isInUse->notify_all();
                                                               }}});
}

Loan::~Loan() {
  if (threadRegistry_->isInheritedByFork()) return;  // no Java code runs in the child
  const std::shared_ptr<NativeMemory> memory = memory_.lock();
  if (!memory) return;
  std::unique_ptr<const NativeMemory::Entry> block = memory->withdrawLent(address_);
  awaitSafepoints();
  block.reset();

  // Bulk work and system calls hold a ByteWindow across safepoints. None of them waits for long.
  if (Thread* thread = threadInside(*threadRegistry_)) {
    const RunningRegion running(*thread);
    const SafeRegion safe(*thread);
    isInUse_->wait(true);
  } else {
    isInUse_->wait(true);
  }
}

void Loan::awaitSafepoints() const noexcept {
  try {
    std::optional<HostCall> call;
    Thread* thread = threadInside(*threadRegistry_);
    if (thread == nullptr) thread = &call.emplace(threadRegistry_).thread();
    const RunningRegion running(*thread);
    thread->world().get<Heap>().stopTheWorld(*thread, [] {});
    Jdk::of(*thread).unsafeRanges().forgetBlock(address_);
    // One that waits to read into this memory, or to write from it, has to try again and fail.
    thread->world().get<Threads>().wakeAll();
  } catch (const std::exception&) {
    // The Runtime is closing, so its threads are on their way out.
    for (bool isAnyRunning = true; isAnyRunning; std::this_thread::yield()) {
      isAnyRunning = false;
      threadRegistry_->forEach([&](const Thread& each) { isAnyRunning |= Safepoints::isRunning(each); });
    }
  }
}

Ref Loan::newBuffer(Thread& thread) const {
  Ref buffer = newDirectBuffer(thread, address_, size_);
  return isWritable_ ? buffer : callVirtual<Ref>(thread, buffer, "asReadOnlyBuffer", "()Ljava/nio/ByteBuffer;");
}

Ref newDirectBuffer(Thread& thread, std::int64_t address, std::size_t size) {
  constexpr std::string_view kBuffer = "java/nio/DirectByteBuffer";
  if (initializedBootClass(thread, kBuffer).findMethod("<init>", "(JJ)V") != nullptr) {
    return construct(thread, kBuffer, "(JJ)V", address, static_cast<std::int64_t>(size));
  }
  return construct(thread, kBuffer, "(JI)V", address, static_cast<std::int32_t>(size));
}

}  // namespace classload::vm
