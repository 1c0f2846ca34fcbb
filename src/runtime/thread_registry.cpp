#include "runtime/thread_registry.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "model/plugin_state.hpp"
#include "runtime/class_library.hpp"
#include "runtime/stopper.hpp"

namespace classload::vm {
namespace {

// This lives outside any Runtime, because a call from the host has to find its Thread by the system thread
// alone. It is a plain pointer, so that it can still be used while thread-local objects are destroyed.
thread_local AttachedThread* ownAttachments = nullptr;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

/// A forked child forgets the attachments that it has inherited. So its exit() leaves them alone, and its calls into
/// those Runtimes reach admit(), which refuses them.
[[maybe_unused]] const bool kChildrenForgetAttachments = os::callInForkedChildren([] { ownAttachments = nullptr; });

}  // namespace

void nameSystemThread(Thread& thread) {
  if (thread.role() == Thread::Role::Host) return;
  thread.systemThread.rename(thread.world().get<ClassLibrary>().threadName(thread));
}

std::unique_lock<std::mutex> ThreadRegistry::lock() {
  if (isInheritedByFork()) throw InheritedRuntime();
  return std::unique_lock(mutex_);
}

void ThreadRegistry::nameOwnThread(Thread& thread) {
  const std::lock_guard guard(mutex_);
  nameSystemThread(thread);
}

struct ThreadRegistry::ThreadEnd {
  ~ThreadEnd() {
    while (AttachedThread* attachment = ownAttachments) {
      releaseHostThread(*attachment);
      AttachedThread** link = &ownAttachments;
      while (*link != attachment) link = &(*link)->nextOfThisThread;
      *link = attachment->nextOfThisThread;
      delete attachment;
    }
  }
};

void ThreadRegistry::releaseHostThread(AttachedThread& attachment) {
  ThreadRegistry& threadRegistry = *attachment.threadRegistry;
  // A thread that is inside already is calling exit() from a callback, and runs no more Java code.
  const bool wasInside = attachment.inside.exchange(true);
  if (!wasInside && !threadRegistry.isClosing() && attachment.thread != nullptr && attachment.thread->prepared_) {
    Thread& thread = *attachment.thread;
    try {
      const RunningRegion running(thread);
      const LocalScope scope(thread);
      thread.callDepth_ = 1;
      thread.cancellation_ = Thread::Cancellation::None;
      thread.restartLimits();
      threadRegistry.world_.get<ClassLibrary>().releaseThread(thread);
    } catch (...) {  // NOLINT(bugprone-empty-catch): the thread has no caller left to tell
    }
  }
  threadRegistry.dismiss(attachment);
}

AttachedThread* ThreadRegistry::ownAttachment() const {
  AttachedThread* attachment = ownAttachments;
  while (attachment != nullptr && attachment->threadRegistry.get() != this) attachment = attachment->nextOfThisThread;
  return attachment;
}

void ThreadRegistry::adopt(std::unique_ptr<AttachedThread> attachment) {
  thread_local const ThreadEnd atThreadEnd;
  forgetDismissed();
  {
    const os::ThreadId self = os::ThreadId::current();
    const std::lock_guard guard(attachment->threadRegistry->mutex_);
    attachment->thread->systemThread = self;
  }
  attachment->nextOfThisThread = ownAttachments;
  ownAttachments = attachment.release();
}

void ThreadRegistry::forgetDismissed() {
  const auto isDismissed = [](const AttachedThread& attachment) {
    const std::lock_guard guard(attachment.threadRegistry->mutex_);
    return !attachment.inside && attachment.thread == nullptr;
  };
  for (AttachedThread** link = &ownAttachments; *link != nullptr;) {
    if (isDismissed(**link)) {
      delete std::exchange(*link, (*link)->nextOfThisThread);
    } else {
      link = &(*link)->nextOfThisThread;
    }
  }
}

void ThreadRegistry::count(AttachedThread& attachment, const Thread::Kind& kind) {
  const auto refuse = [](std::string_view reason) {
    throwJava("java.lang.OutOfMemoryError", concat("unable to create native thread: ", reason));
  };
  if (mostThreads_ != 0 && countedThreads_ >= mostThreads_)
    refuse(concat("over the limit of ", mostThreads_, " threads"));
  if (PluginState* owner = kind.owner.get()) {
    const std::size_t most = owner->options.limits.threads;
    if (owner->hasEnded()) refuse(concat("the plug-in \"", owner->name, "\" has been stopped"));
    if (most != 0 && owner->threads >= most) {
      refuse(concat("over the limit of ", most, " threads of the plug-in \"", owner->name, '"'));
    }
    ++owner->threads;
    attachment.owner = kind.owner;
  }
  attachment.countsAsThread = true;
  ++countedThreads_;
}

void ThreadRegistry::admit(AttachedThread& attachment, const Thread::Kind& kind, std::size_t leastStackBytes) {
  std::unique_lock guard = lock();
  if (isClosing()) throw RuntimeClosed();
  // The entries are made first, so that nothing can fail once the thread counts.
  std::list<AttachedThread*> entry{&attachment};
  std::list<AttachedThread*> hostEntry(kind.role == Thread::Role::Host ? 1 : 0, &attachment);
  if (kind.role == Thread::Role::Guest) count(attachment, kind);
  attachment.place = entry.begin();
  if (!hostEntry.empty()) attachment.placeAmongHosts = hostEntry.begin();
  attachments_.splice(attachments_.end(), entry);
  hosts_.splice(hosts_.end(), hostEntry);
  nonDaemons_ += attachment.holdsUpExit ? 1 : 0;
  lastId_ = lastId_ % INT32_MAX + 1;
  const std::uint32_t id = lastId_;
  guard.unlock();  // joining the heap may wait for a collection, which may ask this registry for its threads
  try {
    CallLimits limits = kind.owner ? callLimitsOf(kind.owner->options.limits) : limits_;
    if (leastStackBytes > JavaStack::kUsualBytes) limits.stackBytes = std::max(limits.stackBytes, leastStackBytes);
    auto thread = std::make_unique<Thread>(world_, id, kind, limits);
    thread->callDepth_ = kind.role == Thread::Role::Host ? 0 : 1;
    guard.lock();
    attachment.thread = std::move(thread);
  } catch (...) {
    dismiss(attachment);
    throw;
  }
}

void ThreadRegistry::inherit(Thread& started, const Thread& starter, bool isPartOfCall) {
  const std::lock_guard guard(mutex_);
  if (starter.isHalted() && started.role() == Thread::Role::Guest) started.cancel(Thread::Cancellation::Halt);
  if (!isPartOfCall) return;
  started.startedBy_ = starter.isInHostCall() ? StartingCall{starter.id(), starter.callNumber_} : starter.startedBy_;
  if (starter.isCancelled()) started.cancel();
}

void ThreadRegistry::cancelStartedByLocked(StartingCall call, const PluginState* plugin) {
  for (const AttachedThread* attachment : attachments_) {
    Thread* thread = attachment->thread.get();
    if (thread == nullptr || (plugin != nullptr && thread->owner() != plugin)) continue;
    // The calls that a call makes have higher numbers.
    if (thread->startedBy_.threadId == call.threadId && thread->startedBy_.number >= call.number) thread->cancel();
  }
}

void ThreadRegistry::cancelStartedBy(StartingCall call, const PluginState* plugin) {
  const std::lock_guard guard(mutex_);
  cancelStartedByLocked(call, plugin);
}

void ThreadRegistry::cancelCalls(const PluginState* plugin) {
  const std::unique_lock guard = lock();
  for (const AttachedThread* attachment : attachments_) {
    Thread* thread = attachment->thread.get();
    const std::uint64_t number = attachment->outermostCall;
    if (thread == nullptr || number == 0) continue;
    if (plugin == nullptr) thread->cancel();
    cancelStartedByLocked({thread->id(), number}, plugin);
  }
}

void ThreadRegistry::dismiss(AttachedThread& attachment) {
  // The host's functions in it must not end under the lock.
  const std::shared_ptr<PluginState> owner = attachment.owner;
  std::unique_lock guard(mutex_);
  std::unique_ptr<Thread> thread = std::move(attachment.thread);
  if (thread != nullptr && thread->object != nullptr) thread->object->setPeer(nullptr);
  guard.unlock();
  thread.reset();
  guard.lock();
  if (const auto place = std::exchange(attachment.place, std::nullopt)) attachments_.erase(*place);
  if (const auto place = std::exchange(attachment.placeAmongHosts, std::nullopt)) hosts_.erase(*place);
  const bool wasLastNonDaemon = std::exchange(attachment.holdsUpExit, false) && --nonDaemons_ == 0;
  countedThreads_ -= std::exchange(attachment.countsAsThread, false) ? 1 : 0;
  if (attachment.owner) --attachment.owner->threads;
  if (std::exchange(attachment.owner, nullptr) || wasLastNonDaemon) {
    for (const AttachedThread* host : hosts_) {
      if (host->thread != nullptr) host->thread->wake();
    }
  }
  someoneLeft_.notify_all();
}

void ThreadRegistry::leave(AttachedThread& attachment) {
  attachment.inside.store(false, std::memory_order_release);
  if (!isClosing()) return;
  const std::shared_ptr<void> runtime = std::move(attachment.dropWhenOutside);
  const std::lock_guard guard(mutex_);
  someoneLeft_.notify_all();
}

void ThreadRegistry::beginClosing() {
  closing_ = true;
  forEach([](Thread& thread) { thread.wake(); });
}

void ThreadRegistry::close() {
  beginClosing();
  std::unique_lock guard(mutex_);
  // leave() has no memory fence, so a thread may miss `closing_` and not notify us. Hence the polling.
  while (std::any_of(attachments_.begin(), attachments_.end(),
                     [](const AttachedThread* each) { return each->inside.load(); })) {
    someoneLeft_.wait_for(guard, std::chrono::milliseconds(1));
  }
  for (AttachedThread* host : hosts_) host->placeAmongHosts.reset();
  hosts_.clear();
  // A Thread leaves the heap under the lock of the safepoints, which comes before this one.
  while (!attachments_.empty()) {
    AttachedThread& attachment = *attachments_.back();
    if (attachment.inside) {  // its system thread is ending, and may be taking its Thread out of the heap
      someoneLeft_.wait_for(guard, std::chrono::milliseconds(1));
      continue;
    }
    std::unique_ptr<Thread> thread = std::move(attachment.thread);
    attachment.place.reset();
    attachments_.pop_back();
    guard.unlock();
    thread.reset();
    guard.lock();
  }
}

void ThreadRegistry::withThread(Ref object, FunctionRef<void(Thread&)> action) {
  const std::lock_guard guard(mutex_);
  if (auto* thread = object->peer<Thread>()) action(*thread);
}

void ThreadRegistry::forEach(FunctionRef<void(Thread&)> action) {
  if (isInheritedByFork()) return;  // the child has none of the threads
  const std::lock_guard guard(mutex_);
  for (const AttachedThread* attachment : attachments_) {
    if (attachment->thread != nullptr) action(*attachment->thread);
  }
}

bool ThreadRegistry::hasNonDaemons() {
  const std::lock_guard guard(mutex_);
  return nonDaemons_ != 0;
}

}  // namespace classload::vm
