#include "jdk/patches/patches.hpp"
#include "loader/loading.hpp"
#include "runtime/fields.hpp"
#include "runtime/monitors.hpp"
#include "runtime/stopper.hpp"

namespace classload::vm {
namespace {

/// On a Timer's thread: the task that it has taken last, if that one repeats. It is only compared, so it is no root.
thread_local const void* repeatingTask = nullptr;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

void takeRepeatingTask(Thread& thread, const NativeCall& call, Ref queue) {
  repeatingTask = getField(thread, queue, "queue")->element<Ref>(1);
  call.finishInBytecode(thread);
}

void takeSingleTask(Thread& thread, const NativeCall& call) {
  repeatingTask = nullptr;
  call.finishInBytecode(thread);
}

/// As in a scheduled pool, a task that has failed does not run again.
void cancelRepeatingTask(Thread& thread, Ref timerThread) {
  constexpr std::int32_t kCancelledTask = 3;
  Ref queue = getField(thread, timerThread, "queue");
  const MonitorGuard lock(thread, queue);
  for (Ref task : getField(thread, queue, "queue")->elements<Ref>()) {
    if (task == nullptr || task != repeatingTask) continue;
    storeVolatile(task->addressAt(fieldOf(bootClass(thread, "java/util/TimerTask"), "state").offset), kCancelledTask);
  }
}

/// Any Error cancels a java.util.Timer. Its other tasks, which may be other guests', must outlive the stop of one.
void runTimerTasks(Thread& thread, const NativeCall& call, Ref self) {
  while (true) {
    const LocalScope scope(thread);
    call.finishInBytecode(thread);
    Ref thrown = thread.takePendingException();
    if (thrown == nullptr) return;
    if (!thread.stopper().isSpentError(thrown)) return thread.setPendingException(thrown);
    cancelRepeatingTask(thread, self);
  }
}

}  // namespace

void addSharedTimerPatches(NativeTable& natives) {
  natives.add("java/util/TimerThread", {{"mainLoop", patch<runTimerTasks>}});
  natives.add("java/util/TaskQueue",
              {{"rescheduleMin", patch<takeRepeatingTask>}, {"removeMin", patch<takeSingleTask>}});
}

}  // namespace classload::vm
