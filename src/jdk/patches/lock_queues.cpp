// A soft stop ends most waits by an interrupt. lock() ignores interrupts, so if the lock stays taken, the stop has to
// strike inside it. The JDK does not expect an Error there, and would leave the thread in the lock's queue, where no
// one behind it is ever woken.

#include "jdk/patches/patches.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"

namespace classload::vm {
namespace {

/// The node of this thread in the list from `first` on, or null.
Ref ownNode(Thread& thread, Ref first, std::string_view link) {
  Ref node = first;
  while (node != nullptr && getField(thread, node, "waiter") != thread.object) node = getField(thread, node, link);
  return node;
}

void leaveQueue(Thread& thread, Ref lock) {
  Ref node = ownNode(thread, getField(thread, lock, "tail"), "prev");
  if (node == nullptr) return;
  RuntimeMethod& cancel = methodOf(*fieldOf(lock->type(), "tail").owner, "cancelAcquire");
  // Its other parameters, which differ among the JDKs, say that there was an interrupt.
  invoke(thread, cancel, std::span<const Slot>(slotsFor(lock, node, false, false)).first(cancel.argumentSlots()));
}

void leaveCondition(Thread& thread, Ref condition) {
  constexpr std::int32_t kWaitsForSignal = 2;
  if (Ref node = ownNode(thread, getField(thread, condition, "firstWaiter"), "nextWaiter")) {
    callVirtual<std::int32_t>(thread, node, "getAndUnsetStatus", "(I)I", kWaitsForSignal);
  }
  leaveQueue(thread, getField(thread, condition, "this$0"));  // a signal may have moved it there
}

template <void (*kLeave)(Thread&, Ref)>
Slot waitInQueue(Thread& thread, const NativeCall& call, Ref self) {
  const Slot result = call.finishInBytecode(thread);
  if (!thread.hasPendingException() || !thread.isStopping()) return result;
  Ref error = thread.keep(thread.takePendingException());
  {
    const ExemptScope exempt(thread);
    kLeave(thread, self);
  }
  thread.setPendingException(error);
  return result;
}

Slot contend(Thread& thread, const NativeCall& call, Ref lock) {
  const Contention contention(thread);
  return waitInQueue<leaveQueue>(thread, call, lock);
}

/// A thread that waits for a latch or a semaphore is idle, while one that waits for a lock is busy.
template <class State>
Slot acquire(Thread& thread, const NativeCall& call, Ref self, Ref /*node*/, State /*amount*/, bool isShared) {
  const bool isLock = !isShared || self->type().name.starts_with("java/util/concurrent/locks/");
  return isLock ? contend(thread, call, self) : waitInQueue<leaveQueue>(thread, call, self);
}

}  // namespace

void addLockQueuePatches(NativeTable& natives) {
  natives.add("java/util/concurrent/locks/AbstractQueuedSynchronizer", {{"acquire", patch<acquire<std::int32_t>>}});
  natives.add("java/util/concurrent/locks/AbstractQueuedLongSynchronizer", {{"acquire", patch<acquire<std::int64_t>>}});
  natives.add("java/util/concurrent/locks/AbstractQueuedSynchronizer$ConditionObject",
              {{"awaitUninterruptibly", patch<waitInQueue<leaveCondition>>}});
  natives.add("java/util/concurrent/locks/AbstractQueuedLongSynchronizer$ConditionObject",
              {{"awaitUninterruptibly", patch<waitInQueue<leaveCondition>>}});
  natives.add("java/util/concurrent/locks/StampedLock",
              {{"acquireRead", patch<contend>}, {"acquireWrite", patch<contend>}});
}

}  // namespace classload::vm
