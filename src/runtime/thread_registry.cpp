#include "runtime/thread_registry.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "runtime/class_library.hpp"

namespace classload::vm {
namespace {

// This lives outside any Runtime, because a call from the host has to find its Thread by the system thread
// alone. It is a plain pointer, so that it can still be used while thread-local objects are destroyed.
thread_local AttachedThread* ownAttachments = nullptr;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

}  // namespace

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
  const bool wasInside = attachment.depth++ != 0;
  attachment.inside = true;
  if (!wasInside && !threadRegistry.isClosing() && attachment.thread != nullptr && attachment.thread->prepared_) {
    Thread& thread = *attachment.thread;
    try {
      const RunningRegion running(thread);
      const LocalScope scope(thread);
      thread.budget_.beginCall();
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
  attachment->nextOfThisThread = ownAttachments;
  ownAttachments = attachment.release();
}

void ThreadRegistry::forgetDismissed() {
  const auto isDismissed = [](const AttachedThread& attachment) {
    const std::lock_guard guard(attachment.threadRegistry->mutex_);
    return attachment.depth == 0 && attachment.thread == nullptr;
  };
  for (AttachedThread** link = &ownAttachments; *link != nullptr;) {
    if (isDismissed(**link)) {
      delete std::exchange(*link, (*link)->nextOfThisThread);
    } else {
      link = &(*link)->nextOfThisThread;
    }
  }
}

void ThreadRegistry::admit(AttachedThread& attachment, Thread::Role role, std::size_t leastStackBytes) {
  std::unique_lock guard(mutex_);
  if (isClosing()) throw RuntimeClosed();
  if (role == Thread::Role::Guest && limits_.threads != 0 && countedThreads_ >= limits_.threads) {
    throwJava("java.lang.OutOfMemoryError",
              concat("unable to create native thread: over the limit of ", limits_.threads, " threads"));
  }
  attachment.countsAsThread = role == Thread::Role::Guest;
  countedThreads_ += attachment.countsAsThread ? 1 : 0;
  attachments_.push_back(&attachment);
  lastId_ = lastId_ % INT32_MAX + 1;
  const std::uint32_t id = lastId_;
  guard.unlock();  // joining the heap may wait for a collection, which may ask this registry for its threads
  try {
    ThreadLimits limits = limits_;
    limits.stackBytes = std::max(limits.stackBytes, leastStackBytes);
    auto thread = std::make_unique<Thread>(world_, id, role, limits);
    guard.lock();
    attachment.thread = std::move(thread);
  } catch (...) {
    dismiss(attachment);
    throw;
  }
}

void ThreadRegistry::dismiss(AttachedThread& attachment) {
  std::unique_lock guard(mutex_);
  std::unique_ptr<Thread> thread = std::move(attachment.thread);
  if (thread != nullptr && thread->object != nullptr) thread->object->setPeer(nullptr);
  guard.unlock();
  thread.reset();
  guard.lock();
  std::erase(attachments_, &attachment);
  countedThreads_ -= std::exchange(attachment.countsAsThread, false) ? 1 : 0;
  if (attachment.holdsUpExit) {
    for (const AttachedThread* other : attachments_) {
      if (other->thread != nullptr && other->thread->role() == Thread::Role::Host) other->thread->wake();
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
  for (AttachedThread* attachment : attachments_) attachment->thread.reset();
  attachments_.clear();
}

void ThreadRegistry::withThread(Ref object, FunctionRef<void(Thread&)> action) {
  const std::lock_guard guard(mutex_);
  if (auto* thread = object->peer<Thread>()) action(*thread);
}

void ThreadRegistry::forEach(FunctionRef<void(Thread&)> action) {
  const std::lock_guard guard(mutex_);
  for (const AttachedThread* attachment : attachments_) {
    if (attachment->thread != nullptr) action(*attachment->thread);
  }
}

bool ThreadRegistry::hasNonDaemons() {
  const std::lock_guard guard(mutex_);
  return std::any_of(attachments_.begin(), attachments_.end(),
                     [](const AttachedThread* each) { return each->holdsUpExit; });
}

HostCall::Entry::Entry(const std::shared_ptr<ThreadRegistry>& threadRegistry)
    : attachment(threadRegistry->ownAttachment()) {
  if (attachment == nullptr) {
    std::unique_ptr<AttachedThread> made(new AttachedThread{threadRegistry});
    threadRegistry->admit(*made, Thread::Role::Host);
    attachment = made.get();
    ThreadRegistry::adopt(std::move(made));
  }
  const bool isOutermost = attachment->depth == 0;
  if (isOutermost) attachment->inside = true;
  if (threadRegistry->isClosing()) {
    if (isOutermost) threadRegistry->leave(*attachment);
    throw RuntimeClosed();
  }
  ++attachment->depth;
  thread = attachment->thread.get();
  if (isOutermost) thread->budget_.beginCall();
}

HostCall::Entry::~Entry() {
  if (--attachment->depth == 0) attachment->threadRegistry->leave(*attachment);
}

}  // namespace classload::vm
