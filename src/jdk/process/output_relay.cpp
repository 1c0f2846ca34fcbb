#include "jdk/process/output_relay.hpp"

#include <algorithm>

#include "jdk/boot/start_up.hpp"
#include "jdk/java_values.hpp"
#include "jdk/process/child_processes.hpp"
#include "model/plugin_state.hpp"
#include "os/descriptor_io.hpp"
#include "runtime/calls.hpp"
#include "runtime/threads.hpp"

namespace classload::vm {

void OutputRelay::start(Thread& starter, const std::shared_ptr<OutputRelay>& relay, PluginState* owner) {
  if (owner != nullptr) ChildProcesses::of(starter).noteRelayFor(*owner);
  const Thread::Kind kind{.role = Thread::Role::JdkService,
                          .owner = owner != nullptr ? owner->shared_from_this() : nullptr};
  starter.world().get<Threads>().start(starter, {.isDaemon = true,
                                                 .kind = kind,
                                                 .body = [relay](Thread& thread) { relay->run(thread); },
                                                 .epilogue =
                                                     [](Thread& thread) {
                                                       if (thread.object != nullptr) endThreadObject(thread);
                                                     }});
}

void OutputRelay::run(Thread& thread) {
  // Closing the pipe tells a child that writes on.
  const ScopeExit finish([&] {
    const std::lock_guard lock(mutex_);
    pipe_ = {};
    ticket_.reset();
    bytesDelivered_ = INT64_MAX;
    thread.wakeAll(this);
  });
  const auto hasOwnerEnded = [&] { return thread.owner() != nullptr && thread.owner()->hasEnded(); };
  std::vector<std::uint8_t> buffer(std::size_t{8} << 10);
  while (!hasOwnerEnded()) {
    if (!thread.waitForDescriptor({.descriptor = pipe_.get(), .wantsInput = true}, nullptr, hasOwnerEnded)) continue;
    std::unique_lock lock(mutex_);
    const os::Result count = os::readSome(pipe_.get(), std::as_writable_bytes(std::span(buffer)));
    if (count == -EAGAIN) continue;
    if (count <= 0) return;
    bytesRead_ += count;
    lock.unlock();
    if (!deliver(thread, std::span(buffer).first(count))) return;
    bytesDelivered_ += count;
    thread.wakeAll(this);
  }
}

// It goes through the PrintStream, whose lock lets one thread at a time into the host's function.
bool OutputRelay::deliver(Thread& thread, std::span<const std::uint8_t> bytes) const {
  bool isDelivered = false;
  thread.world().get<Threads>().runTask(thread, [&] {
    thread.prepare();
    Ref stream = StartUp::of(thread).streams.initial(thread, target_);
    callVirtual(thread, stream, "write", "([BII)V", newByteArray(thread, bytes), 0,
                static_cast<std::int32_t>(bytes.size()));
    isDelivered = !callVirtual<bool>(thread, stream, "checkError", "()Z");
  });
  return isDelivered;
}

void OutputRelay::catchUp(Thread& thread) {
  std::unique_lock lock(mutex_);
  const std::int64_t written = bytesRead_ + std::max<std::int64_t>(os::bytesWaiting(pipe_.get()), 0);
  lock.unlock();
  thread.waitUntil(this, [&] { return bytesDelivered_ >= written; });
}

}  // namespace classload::vm
