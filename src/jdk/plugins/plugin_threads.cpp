#include "jdk/plugins/plugin_threads.hpp"

#include <algorithm>

#include "jdk/boot/start_up.hpp"
#include "jdk/watch/watch_service.hpp"
#include "loader/loading.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/monitors.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {
namespace {

bool isIdleCleaner(const Thread& thread) {
  const std::span<const Frame> frames = thread.stack().frames();
  const auto isCleanerLoop = [](const Frame& frame) {
    return !frame.isBoundary() && frame.code->method->owner->name == "jdk/internal/ref/CleanerImpl";
  };
  if (thread.hasGuestFrames() || std::ranges::none_of(frames, isCleanerLoop)) return false;
  const bool isInterrupted =
      loadVolatile<bool>(thread.object->addressAt(fieldOf(thread.object->type(), "interrupted").offset));
  return !isInterrupted && !frames.front().isBoundary() && frames.front().code->method->flags().isNative();
}

/// Does what Timer.cancel() does, given the Timer's thread. False means that it had been cancelled already.
bool cancelTimer(Thread& thread, Ref timerThread) {
  Ref queue = getField(thread, timerThread, "queue");
  const MonitorGuard lock(thread, queue);
  // A Timer that has been collected takes no new tasks, but goes on with those that it has.
  const bool wasOpen = getField<bool>(thread, timerThread, "newTasksMayBeScheduled") ||
                       getField<std::int32_t>(thread, queue, "size") != 0;
  setField(timerThread, "newTasksMayBeScheduled", false);
  callVirtual(thread, queue, "clear", "()V");
  Monitors::notify(thread, queue, true);
  return wasOpen;
}

/// Someone outside the plug-in may be waiting for a task that will never run.
void cancelFutures(Thread& thread, Ref tasks) {
  const RuntimeClass& future = bootClass(thread, "java/util/concurrent/Future");
  for (Ref task : callVirtual<Ref>(thread, tasks, "toArray", "()[Ljava/lang/Object;")->elements<Ref>()) {
    if (task != nullptr && task->type().isSubtypeOf(future)) callVirtual(thread, task, "cancel", "(Z)Z", false);
  }
}

}  // namespace

void PluginThreads::findThreads(Thread& thread, std::string_view action, std::string_view reason) {
  std::vector<Ref> objects;
  thread.world().get<Threads>().forEach([&](Thread& other) {
    if (other.owner() != cleanUp_.plugin() || other.role() != Thread::Role::Guest) return;
    if (Ref object = loadValue<Ref>(&other.object)) objects.push_back(object);
  });
  for (Ref object : objects) {
    const auto known = std::ranges::find_if(threads_, [&](const Found& each) { return each.object.get() == object; });
    Found& found = known != threads_.end() ? *known : threads_.emplace_back(thread, object);
    found.name = concat('"', toUtf8(getField(thread, object, "name")), '"');
    found.pool = StartUp::of(thread).owners.of(object).pool;
    found.sentence = concat(action, " the thread ", found.name, ", which ", reason);
  }
}

void PluginThreads::shutDownPool(Thread& thread, Found& pool) const {
  Ref object = pool.object.get();
  std::string workers;
  for (const Found& each : threads_) {
    if (each.pool == object) workers += (workers.empty() ? "" : ", ") + each.name;
  }
  if (!workers.empty() && !callVirtual<bool>(thread, object, "isShutdown", "()Z")) {
    pool.sentence = concat("shut down the thread pool of ", workers, ", which was left running");
  }
  if (Ref tasks = callVirtual<Ref>(thread, object, "shutdownNow", "()Ljava/util/List;")) cancelFutures(thread, tasks);
}

void PluginThreads::interruptThread(Thread& thread, Found& found) {
  Ref object = found.object.get();
  if (found.pool != nullptr) {
    found.sentence.clear();  // its pool has interrupted it, and speaks for it
    return;
  }
  if (object->type().isJdkCode && object->type().name == "java/util/TimerThread") {
    const bool wasOpen = cancelTimer(thread, object);
    found.sentence = wasOpen ? concat("cancelled the Timer thread ", found.name, ", which was left running") : "";
  }
  if (object != thread.object) callVirtual(thread, object, "interrupt", "()V");
}

void PluginThreads::closeWatchService(Thread& thread, Found& found) {
  Ref service = watchServiceOf(thread, found.object.get());
  if (service == nullptr) return;
  found.sentence = "closed a WatchService, which was left open";
  callVirtual(thread, service, "close", "()V");
}

void PluginThreads::askToEnd(Deadline deadline) {
  cleanUp_.inspect([&](Thread& thread) {
    findThreads(thread, "interrupted", "was left running");
    for (Ref pool : StartUp::of(thread).owners.poolsOf(thread, *cleanUp_.plugin())) pools_.emplace_back(thread, pool);
  });
  for (Found& pool : pools_) cleanUp_.attempt(deadline, [&](Thread& thread) { shutDownPool(thread, pool); });
  for (Found& found : threads_) cleanUp_.attempt(deadline, [&](Thread& thread) { interruptThread(thread, found); });
  for (Found& found : threads_) cleanUp_.attempt(deadline, [&](Thread& thread) { closeWatchService(thread, found); });
}

void haltIdleCleaners(Thread& thread, const PluginState& plugin) {
  thread.world().get<Heap>().stopTheWorld(thread, [&] {
    thread.world().get<Threads>().forEach([&](Thread& other) {
      if (other.owner() == &plugin && isIdleCleaner(other)) other.cancel(Thread::Cancellation::Halt);
    });
  });
}

void PluginThreads::noteSurvivors() {
  cleanUp_.inspect([&](Thread& thread) { findThreads(thread, "stopped", "did not end in time"); });
}

std::vector<std::string> PluginThreads::sentences() const {
  std::vector<std::string> all;
  for (const std::list<Found>* kind : {&pools_, &threads_}) {
    for (const Found& found : *kind) {
      if (!found.sentence.empty()) all.push_back(found.sentence);
    }
  }
  return all;
}

}  // namespace classload::vm
