// A limit runs no `finally` block. Here are the parts of the JDK that all guests share, and that would not get over
// that.

#include "interp/calls.hpp"
#include "interp/fields.hpp"
#include "interp/threads.hpp"
#include "jdk/boot/launcher.hpp"
#include "jdk/lang/lang_natives.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kForkJoinPool = "java/util/concurrent/ForkJoinPool";

bool isCommonPool(Thread& thread, const NativeCall& call, Ref pool) {
  return pool == getStatic(thread, *call.self.method->owner, "common");
}

/// The pool would count a worker that has gone as one of its own for ever, and start no other.
void runPoolWorker(Thread& thread, const NativeCall& call, Ref pool) {
  try {
    call.runBytecode(thread);
  } catch (const JavaException&) {
    throw;
  } catch (...) {
    if (!isCommonPool(thread, call, pool) || thread.world().threads->isClosing() || isProgramHalted(thread)) throw;
    const ExemptScope exempt(thread);
    try {
      callVirtual(thread, pool, "deregisterWorker", {}, thread.object,
                  construct(thread, "java/util/concurrent/CancellationException", "()V"));
    } catch (const JavaException&) {  // NOLINT(bugprone-empty-catch): it ends by throwing what it was given
    }
    throw;
  }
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

void addSharedServiceNatives(NativeTable& natives) {
  natives.add(kForkJoinPool, {{"runWorker", native<runPoolWorker>}, {"awaitWork", native<awaitPoolWork>}});
  // Left so, JDK 21 guards System.out and the other streams with monitors, which a limit releases.
  natives.add("jdk/internal/misc/InternalLock", {{"<clinit>", native<nothingToDo>}});
}

}  // namespace classload::vm
