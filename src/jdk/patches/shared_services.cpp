// A limit runs no `finally` block. Here are the parts of the JDK that all guests share, and that would not get over
// that.

#include "jdk/boot/launcher.hpp"
#include "jdk/patches/patches.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/threads.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kForkJoinPool = "java/util/concurrent/ForkJoinPool";
constexpr std::string_view kReservation = "java/util/concurrent/ConcurrentHashMap$ReservationNode";

bool isCommonPool(Thread& thread, const NativeCall& call, Ref pool) {
  return pool == getStatic(thread, *call.self.method->owner, "common");
}

Ref newCancellation(Thread& thread) { return construct(thread, "java/util/concurrent/CancellationException", "()V"); }

/// Whoever joins the task, as a parallel stream does, would wait for ever.
void failTask(Thread& thread, const NativeCall& call, Ref task) {
  const ExemptScope exempt(thread);
  RuntimeMethod& fail = dispatch(task->type(), methodOf(*call.self.method->owner, "trySetException"));
  try {
    invoke(thread, fail, slotsFor(task, newCancellation(thread)));
  } catch (const JavaException&) {  // NOLINT(bugprone-empty-catch): from a task's own hook; the limit comes first
  }
}

/// The pool would count a worker that has gone as one of its own for ever, and start no other.
void replacePoolWorker(Thread& thread, const NativeCall& call, Ref pool) {
  if (!isCommonPool(thread, call, pool) || isProgramHalted(thread)) return;
  const ExemptScope exempt(thread);
  try {
    callVirtual(thread, pool, "deregisterWorker", {}, thread.object, newCancellation(thread));
  } catch (const JavaException&) {  // NOLINT(bugprone-empty-catch): it ends by throwing what it was given
  }
}

/// While a ConcurrentHashMap computes a value, a placeholder that is locked stands in its bin. One that stayed would
/// fail every later update of that bin as "recursive".
void dropReservations(Thread& thread, const NativeCall& /*call*/, Ref map) {
  Ref table = getField(thread, map, "table");
  if (table == nullptr) return;
  for (std::size_t index = 0; index < table->elements<Ref>().size(); ++index) {
    std::byte* bin = table->addressAt(kArrayDataOffset + index * sizeof(Ref));
    Ref node = loadVolatile<Ref>(bin);
    if (node != nullptr && node->type().name == kReservation && node->lockWord() == 0) {
      storeReference<Write::CompareAndExchange>(bin, nullptr, node);
    }
  }
}

void endMemoizing(Thread& /*thread*/, const NativeCall& /*call*/, Ref memoizer) { setField(memoizer, "inCall", false); }

/// Runs the method, and `kRepair` if it is cut short by anything that its own handlers do not see.
template <void (*kRepair)(Thread&, const NativeCall&, Ref)>
Slot repairing(Thread& thread, const NativeCall& call, Ref self) {
  thread.keep(self);
  try {
    return call.finishInBytecode(thread);
  } catch (const JavaException&) {
    throw;
  } catch (...) {
    if (!thread.world().get<Threads>().isClosing()) kRepair(thread, call, self);
    throw;
  }
}

/// This is where a proxy class is made. A limit that was passed meanwhile would strike next in that class's
/// initializer, and fail it for good.
Slot memoize(Thread& thread, const NativeCall& call, Ref memoizer) {
  const Slot result = repairing<endMemoizing>(thread, call, memoizer);
  if (!thread.hasPendingException()) thread.checkLimits();
  return result;
}

/// An idle worker cannot be taken off the pool's list, so a cancellation waits until the pool has woken it.
Slot awaitPoolWork(Thread& thread, const NativeCall& call, Ref pool) {
  if (!isCommonPool(thread, call, pool)) return call.runBytecode(thread);
  Slot result;
  {
    const ExemptScope exempt(thread);
    result = call.runBytecode(thread);
  }
  thread.checkLimits();
  return result;
}

}  // namespace

void addSharedServicePatches(NativeTable& natives) {
  natives.add(kForkJoinPool, {{"runWorker", patch<repairing<replacePoolWorker>>}, {"awaitWork", patch<awaitPoolWork>}});
  natives.add("java/util/concurrent/ForkJoinTask", {{"doExec", patch<repairing<failTask>>}});
  natives.add("java/util/concurrent/ConcurrentHashMap", {{"computeIfAbsent", patch<repairing<dropReservations>>},
                                                         {"compute", patch<repairing<dropReservations>>}});
  natives.add("jdk/internal/loader/AbstractClassLoaderValue$Memoizer", {{"get", patch<memoize>}});
  // Left so, JDK 21 guards System.out and the other streams with monitors, which a limit releases.
  natives.add("jdk/internal/misc/InternalLock", {{"<clinit>", patch<nothingToDo>, only(21)}});
}

}  // namespace classload::vm
