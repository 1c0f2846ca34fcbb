#include "jdk/lang/reference_handler.hpp"

#include <classload/errors.hpp>

#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/threads.hpp"

namespace classload::vm {
namespace {

Ref queueOf(Ref reference) { return reference->load<Ref>(fieldOf(*reference->type().lineage[1], "queue").offset); }

bool hasQueue(Ref reference) {
  Ref queue = queueOf(reference);
  return queue != nullptr && queue->type().name != "java/lang/ref/ReferenceQueue$Null";
}

}  // namespace

bool ReferenceHandler::isIdle() const {
  const std::lock_guard guard(mutex_);
  return work_.empty() && busy_ == nullptr;
}

bool ReferenceHandler::awaitIdle(Thread& thread) {
  if (const std::lock_guard guard(mutex_); busy_ == &thread || (work_.empty() && busy_ == nullptr)) return false;
  const Contention contention(thread);
  // Bounded, as the daemon may need a lock that this thread holds.
  return thread.waitUntil(
      this, [&] { return isIdle(); }, Clock::now() + std::chrono::seconds(2));
}

void ReferenceHandler::traceWaiting(Tracer& tracer) {
  const std::lock_guard guard(mutex_);
  tracer.nameRoots("a reference that waits to be enqueued");
  std::erase_if(work_, [&](Ref reference) { return tracer.wouldKeepEndedPlugin(reference); });
  for (Ref reference : work_) tracer.mark(reference);
}

void ReferenceHandler::afterCollection(Mutator& mutator) {
  const LocalScope scope(mutator);
  while (Ref reference = mutator.world().get<Heap>().takePendingReference(mutator)) {
    if (!hasQueue(reference)) continue;
    const std::lock_guard guard(mutex_);
    work_.push_back(reference);
  }
  if (isIdle()) return;
  if (!started_.exchange(true)) startDaemon(Thread::of(mutator));
  mutator.wakeAll(this);
}

void ReferenceHandler::startDaemon(Thread& starter) {
  try {
    starter.world().get<Threads>().start(starter, {.isDaemon = true,
                                                   .kind = {.role = Thread::Role::JdkService},
                                                   .body = [this](Thread& thread) { serve(thread); }});
  } catch (const std::exception&) {
    started_ = false;  // the next collection tries again
  }
}

void ReferenceHandler::serve(Thread& thread) {
  try {
    while (thread.waitUntil(this, [&] { return !isIdle(); })) handleNext(thread);
  } catch (...) {
    // A limit or an exception of the host's ends this thread as it would any other, and the host hears of it.
    if (!thread.world().get<Threads>().isClosing()) startDaemon(thread);
    throw;
  }
}

void ReferenceHandler::handleNext(Thread& thread) {
  const LocalScope scope(thread);
  std::unique_lock lock(mutex_);
  Ref reference = thread.keep(work_.front());
  work_.pop_front();
  busy_ = &thread;
  lock.unlock();
  const ScopeExit finish([&] {
    lock.lock();
    busy_ = nullptr;
    lock.unlock();
    if (isIdle()) thread.wakeAll(this);
  });
  handle(thread, reference);
}

void ReferenceHandler::handle(Thread& thread, Ref reference) const {
  const ExemptScope exempt(thread);
  const RuntimeClass& type = reference->type();
  const bool isCleaner =
      type.isJdkCode && (type.name == "jdk/internal/ref/Cleaner" || queueOf(reference) == commonCleanerQueue_.load());
  try {
    if (isCleaner) {
      callVirtual(thread, reference, "clean", "()V");
    } else {
      call(thread, methodOf(*type.lineage[1], "enqueueFromPending"), reference);
    }
  } catch (const JavaException&) {  // NOLINT(bugprone-empty-catch): Cleaner specifies that they are ignored
  }
}

}  // namespace classload::vm
