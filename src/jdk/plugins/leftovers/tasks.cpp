// A plug-in's work that waits in a timer, a pool, a future or a Cleaner.

#include <algorithm>

#include "jdk/plugins/leftovers/removal.hpp"
#include "model/inheritance.hpp"
#include "runtime/monitors.hpp"

namespace classload::vm {
namespace {

/// Whoever waits for `future` gets a CancellationException, instead of waiting for good.
void cancelFuture(Removal& removal, Ref future) {
  removal.attempt([&] { callVirtual<bool>(removal.thread, future, "cancel", "(Z)Z", false); });
}

bool removeFromPool(Removal& removal, Ref pool, Ref task) {
  bool wasThere = false;
  removal.attempt(
      [&] { wasThere = callVirtual<bool>(removal.thread, pool, "remove", "(Ljava/lang/Runnable;)Z", task); });
  return wasThere;
}

/// Cancels a future whose `work` is the plug-in's. Returns whether it is.
bool cancelIfOwn(Removal& removal, Ref task, Ref work) {
  Ref own = removal.belongings().ownIn(work);
  if (own == nullptr) return false;
  // A task that has finished drops its work a moment after it has woken its waiters.
  bool hasFinished = false;
  removal.attempt([&] {
    hasFinished = !callVirtual<bool>(removal.thread, task, "cancel", "(Z)Z", false) &&
                  !callVirtual<bool>(removal.thread, task, "isCancelled", "()Z");
  });
  // The timer's task for completeOnTimeout() would have completed a future.
  for (Ref future : removal.belongings().elementsOf(work, "java/util/concurrent/CompletableFuture")) {
    cancelFuture(removal, future);
  }
  if (!hasFinished) removal.noteHolder("cancelled a task", own);
  return true;
}

/// What a ForkJoinTask runs, if that is the plug-in's. A task of a parallel stream may only be working on its objects.
Ref ownWorkOf(Removal& removal, Ref task) {
  if (removal.belongings().isOwn(task)) return task;
  const RuntimeClass& type = task->type();
  const RuntimeField* work = type.findField("runnable");
  if (work == nullptr) work = type.findField("callable");
  if (work == nullptr || work->type != 'L' || !type.isJdkCode) return nullptr;
  return removal.belongings().ownIn(task->load<Ref>(work->offset));
}

bool isInCleanersList(Thread& thread, Ref cleanable) {
  if (cleanable->type().superclass->findField("node") != nullptr) return getField(thread, cleanable, "node") != nullptr;
  return getField(thread, cleanable, "prev") != cleanable;
}

}  // namespace

/// The future that a stage depends on may be anyone's, so it is left alone. A stage with no function never fires.
void cleanStage(Removal& removal, Ref stage) {
  const RuntimeField* function = stage->type().findField("fn");
  if (function == nullptr) return;
  Ref dependent = getField(removal.thread, stage, "dep");
  Ref own = removal.clear(stage, *function);
  if (own == nullptr || dependent == nullptr) return;
  setField<Ref>(stage, "dep", nullptr);
  if (stage->type().superclass->name != "java/util/concurrent/ForkJoinTask") {
    removal.clear(stage, fieldOf(stage->type(), "executor"));
  }
  cancelFuture(removal, dependent);
  removal.noteHolder("cancelled a task of a CompletableFuture", own);
}

/// A periodic task is in no queue while it runs, so futures are not looked for through their pools.
void cleanFutureTask(Removal& removal, Ref task) {
  if (removal.belongings().isOwn(task) || !cancelIfOwn(removal, task, getField(removal.thread, task, "callable")))
    return;
  if (task->type().name == "java/util/concurrent/ScheduledThreadPoolExecutor$ScheduledFutureTask") {
    removeFromPool(removal, getField(removal.thread, task, "this$0"), task);
  }
}

void cleanDelayedTask(Removal& removal, Ref task) {
  Ref runnable = getField(removal.thread, task, "runnable");
  if (!cancelIfOwn(removal, task, runnable != nullptr ? runnable : getField(removal.thread, task, "callable"))) return;
  // cancel() leaves these in a periodic task that is running or has failed.
  setField<Ref>(task, "runnable", nullptr);
  setField<Ref>(task, "callable", nullptr);
}

void cleanPool(Removal& removal, Ref pool) {
  Thread& thread = removal.thread;
  const Belongings& belongings = removal.belongings();
  if (belongings.isOwn(pool)) return;
  for (Ref task : belongings.elementsOf(getField(thread, pool, "workQueue"), "java/lang/Runnable")) {
    Ref own = belongings.ownInShared(task);
    if (own == nullptr || !removeFromPool(removal, pool, task)) continue;
    if (inheritsFromJdk(task->type(), "java/util/concurrent/Future")) cancelFuture(removal, task);
    removal.noteHolder("cancelled a task", own);
  }

  const RuntimeClass& type = pool->type();
  Ref factory = removal.replace(pool, fieldOf(type, "threadFactory"), [&](Ref) {
    return callStatic<Ref>(thread, "java/util/concurrent/Executors", "defaultThreadFactory", {});
  });
  Ref handler =
      removal.replace(pool, fieldOf(type, "handler"), [&](Ref) { return getStatic(thread, type, "defaultHandler"); });
  if (factory == nullptr && handler == nullptr) return;
  bool isShutDown = true;
  removal.attempt([&] { isShutDown = callVirtual<bool>(thread, pool, "isShutdown", "()Z"); });
  if (isShutDown) return;
  removal.noteHolder("reset a pool's thread factory", factory);
  removal.noteHolder("reset a pool's handler for rejected tasks", handler);
}

/// A cancelled task stays in its queue. Workers take tasks by atomic exchanges, so a finished one can take its place.
void cleanWorkQueue(Removal& removal, Ref queue) {
  Thread& thread = removal.thread;
  Ref slots = getField(thread, queue, "array");
  for (std::int32_t index = 0; slots != nullptr && index < slots->length(); ++index) {
    Ref task = thread.keep(slots->element<Ref>(index));
    Ref own = task == nullptr ? nullptr : ownWorkOf(removal, task);
    if (own == nullptr) continue;
    removal.attempt([&] {
      constexpr std::int32_t kDone = INT32_MIN;
      Ref finished =
          thread.newObject(initializedBootClass(thread, "java/util/concurrent/ForkJoinTask$AdaptedCallable"));
      setField(finished, "status", kDone);
      storeReference<Write::CompareAndExchange>(slots->addressAt(kArrayDataOffset + index * sizeof(Ref)), finished,
                                                task);
    });
    cancelFuture(removal, task);
    removal.noteHolder("cancelled a task", own);
  }
}

/// As TimerTask.cancel() and Timer.purge() do. The first may be overridden, and the Timer may have been collected.
void cleanTimer(Removal& removal, Ref queue) {
  Thread& thread = removal.thread;
  std::vector<Ref> tasks;
  removal.alone(
      [&] { tasks = removal.belongings().elementsOf(getField(thread, queue, "queue"), "java/util/TimerTask"); });
  std::erase_if(tasks, [&](Ref task) { return removal.belongings().ownInShared(task) == nullptr; });
  if (tasks.empty()) return;
  std::ranges::sort(tasks);
  removal.attempt([&] {
    const MonitorGuard lock(thread, queue);
    for (auto index = getField<std::int32_t>(thread, queue, "size"); index > 0; --index) {
      Ref task = getField(thread, queue, "queue")->element<Ref>(index);
      if (!std::ranges::binary_search(tasks, task)) continue;
      constexpr std::int32_t kCancelled = 3;
      if (getField<std::int32_t>(thread, task, "state") != kCancelled) {
        removal.noteHolder("cancelled a task of a Timer", removal.belongings().ownInShared(task));
      }
      setField(task, "state", kCancelled);
      callVirtual(thread, queue, "quickRemove", "(I)V", index);
    }
    callVirtual(thread, queue, "heapify", "()V");
    Monitors::notify(thread, queue, true);
  });

  // The timer's thread keeps the task that it waits for until it has woken up.
  removal.awaitAlone([&] { return std::ranges::none_of(tasks, [&](Ref task) { return removal.isInUse(task); }); });
}

/// The action runs now, as the plug-in's code cannot run later.
void cleanCleanable(Removal& removal, Ref cleanable) {
  if (!isInCleanersList(removal.thread, cleanable)) return;
  Ref own = removal.belongings().ownInShared(getField(removal.thread, cleanable, "action"));
  if (own == nullptr) return;
  removal.attempt([&] { callVirtual(removal.thread, cleanable, "clean", "()V"); });
  removal.noteHolder("ran an action of a Cleaner", own);
}

}  // namespace classload::vm
