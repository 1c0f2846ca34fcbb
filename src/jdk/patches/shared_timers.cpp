#include "jdk/patches/patches.hpp"
#include "runtime/stopper.hpp"

namespace classload::vm {
namespace {

/// Any Error cancels a java.util.Timer. One that serves everyone must outlive the stop of one guest's task.
void runTimerTasks(Thread& thread, const NativeCall& call) {
  while (true) {
    const LocalScope scope(thread);
    call.finishInBytecode(thread);
    Ref thrown = thread.takePendingException();
    if (thrown == nullptr) return;
    if (!thread.isShared() || !thread.stopper().isSpentError(thrown)) return thread.setPendingException(thrown);
  }
}

}  // namespace

void addSharedTimerPatches(NativeTable& natives) {
  natives.add("java/util/TimerThread", {{"mainLoop", patch<runTimerTasks>}});
}

}  // namespace classload::vm
