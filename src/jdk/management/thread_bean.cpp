#include "jdk/management/thread_bean.hpp"

#include <algorithm>
#include <unordered_map>

#include "jdk/boot/start_up.hpp"
#include "jdk/java_values.hpp"
#include "jdk/lang/backtrace.hpp"
#include "jdk/management/thread_snapshot.hpp"
#include "loader/loading.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/threads.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kThreadInfo = "java/lang/management/ThreadInfo";
constexpr std::int64_t kNotMeasured = -1;

/// The bean knows neither virtual threads nor those of the host's threads that Java code has never seen.
bool isKnownToBean(Ref threadObject) { return threadObject != nullptr && !isVirtualThread(threadObject); }

/// A lock is held during `action`.
void forEachKnownThread(Thread& thread, FunctionRef<void(const Thread&, Ref)> action) {
  currentThreadObject(thread);
  thread.world().get<Threads>().forEach([&](Thread& each) {
    if (Ref object = loadValue<Ref>(&each.object); isKnownToBean(object)) action(each, object);
  });
}

void declareSupport(Thread& thread) {
  const RuntimeClass& type = bootClass(thread, "sun/management/VMManagementImpl");
  setStatic(type, "currentThreadCpuTimeSupport", true);
  setStatic(type, "otherThreadCpuTimeSupport", true);
  setStatic(type, "objectMonitorUsageSupport", true);
  setStatic(type, "synchronizerUsageSupport", true);
}

bool isCpuTimeEnabled(Thread& /*thread*/) { return true; }

Ref knownThreads(Thread& thread) {
  std::vector<Ref> objects;
  forEachKnownThread(thread, [&](const Thread& /*each*/, Ref object) { objects.push_back(thread.keep(object)); });
  return newArrayOf(thread, kThread, objects);
}

/// The asking thread counts too.
ThreadCounts& countsFor(Thread& thread) {
  currentThreadObject(thread);
  return StartUp::of(thread).threadCounts;
}

std::int32_t liveCount(Thread& thread) { return countsFor(thread).live; }
std::int32_t peakCount(Thread& thread) { return countsFor(thread).peak; }
std::int64_t startedCount(Thread& thread) { return countsFor(thread).started; }
void resetPeakCount(Thread& thread) { countsFor(thread).peak = liveCount(thread); }

std::int32_t daemonCount(Thread& thread) {
  std::int32_t count = 0;
  forEachKnownThread(thread, [&](const Thread& /*each*/, Ref object) {
    count += getField<bool>(thread, settingsOf(thread, object), "daemon") ? 1 : 0;
  });
  return count;
}

using ThreadClock = std::optional<std::chrono::nanoseconds> (os::ThreadId::*)() const;

std::int64_t readClock(const Thread& thread, ThreadClock clock) {
  return (thread.systemThread.*clock)().value_or(std::chrono::nanoseconds(kNotMeasured)).count();
}

/// Leaves the time of an unknown thread as it is.
void readClocks(Thread& thread, ThreadClock clock, std::span<const std::int64_t> ids, std::span<std::int64_t> times) {
  forEachKnownThread(thread, [&](const Thread& each, Ref object) {
    const auto id = getField<std::int64_t>(thread, object, "tid");
    for (std::size_t index = 0; index < ids.size(); ++index) {
      if (ids[index] == id) times[index] = readClock(each, clock);
    }
  });
}

/// The id 0 stands for the current thread.
template <ThreadClock kClock>
std::int64_t timeOfThread(Thread& thread, std::int64_t id) {
  if (id == 0) return readClock(thread, kClock);
  std::int64_t time = kNotMeasured;
  readClocks(thread, kClock, {&id, 1}, {&time, 1});
  return time;
}

template <ThreadClock kClock>
void timesOfThreads(Thread& thread, Ref ids, Ref times) {
  readClocks(thread, kClock, ids->elements<std::int64_t>(), times->elements<std::int64_t>());
}

Ref newThreadInfo(Thread& thread, const ThreadSnapshot& shown, Ref lockOwner, bool withMonitors) {
  constexpr std::int32_t kInNative = 0x400000;
  const bool isInNative = shown.status == ThreadStatus::Runnable && !shown.isAsker && !shown.frames.empty() &&
                          shown.frames[0].method->flags().isNative();
  const std::size_t monitorCount = withMonitors ? shown.monitors.size() : 0;
  Ref monitors = newArrayOf(thread, "java/lang/Object", monitorCount);
  Ref depths = newPrimitiveArray(thread, 'I', monitorCount);
  for (std::size_t index = 0; index < monitorCount; ++index) {
    storeElement(monitors, index, shown.monitors[index].object);
    storeElement(depths, index, shown.monitors[index].depth);
  }
  return construct(thread, kThreadInfo,
                   "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;"
                   "[Ljava/lang/Object;[I[Ljava/lang/Object;)V",
                   shown.object, static_cast<std::int32_t>(shown.status) | (isInNative ? kInNative : 0), shown.awaited,
                   lockOwner, shown.timesBlocked, kNotMeasured, shown.timesWaited, kNotMeasured,
                   newStackTrace(thread, shown.frames), monitors, depths,
                   newArrayOf(thread, "java/lang/Object", shown.synchronizers));
}

/// A ThreadInfo or null for each of `ids`; or if that is null, one for each thread. A `depth` of -1 is no limit.
Ref threadInfos(Thread& thread, Ref ids, bool withMonitors, bool withSynchronizers, std::int32_t depth) {
  currentThreadObject(thread);
  const std::vector<ThreadSnapshot> threads = snapshotThreads(
      thread,
      {.mostFrames = depth < 0 ? SIZE_MAX : static_cast<std::size_t>(depth), .withSynchronizers = withSynchronizers});
  std::vector<std::int64_t> wanted;
  std::unordered_map<std::int64_t, const ThreadSnapshot*> byId;
  for (const ThreadSnapshot& each : threads) {
    if (!isKnownToBean(each.object)) continue;
    wanted.push_back(each.id);
    byId[each.id] = &each;
  }
  if (ids != nullptr) wanted.assign(ids->elements<std::int64_t>().begin(), ids->elements<std::int64_t>().end());
  Ref infos = newArrayOf(thread, kThreadInfo, wanted.size());
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    const ThreadSnapshot* shown = byId[wanted[index]];
    if (shown == nullptr) continue;
    const LocalScope scope(thread);
    Ref lockOwner = shown->holder ? threads[*shown->holder].object : nullptr;
    storeElement(infos, index, newThreadInfo(thread, *shown, lockOwner, withMonitors));
  }
  return infos;
}

void fillThreadInfos(Thread& thread, Ref ids, std::int32_t depth, Ref result) {
  Ref infos = threadInfos(thread, ids, false, false, depth);
  for (std::int32_t index = 0; index < infos->length(); ++index)
    storeElement(result, index, infos->element<Ref>(index));
}

/// Null if there are none.
template <bool kOnlyMonitors>
Ref deadlockedThreads(Thread& thread) {
  const std::vector<ThreadSnapshot> threads = snapshotThreads(thread, {});
  std::vector<Ref> objects;
  for (const std::vector<std::size_t>& cycle : findDeadlocks(threads, kOnlyMonitors)) {
    for (const std::size_t index : cycle) {
      if (isKnownToBean(threads[index].object)) objects.push_back(threads[index].object);
    }
  }
  return objects.empty() ? nullptr : newArrayOf(thread, kThread, objects);
}

}  // namespace

void addThreadBeanNatives(NativeTable& natives) {
  natives.add("sun/management/VMManagementImpl", {{"initOptionalSupportFields", native<declareSupport>},
                                                  {"isThreadCpuTimeEnabled", native<isCpuTimeEnabled>},
                                                  {"getLiveThreadCount", native<liveCount>},
                                                  {"getPeakThreadCount", native<peakCount>},
                                                  {"getTotalThreadCount", native<startedCount>},
                                                  {"getDaemonThreadCount", native<daemonCount>}});
  natives.add("sun/management/ThreadImpl",
              {{"getThreads", native<knownThreads>},
               {"resetPeakThreadCount0", native<resetPeakCount>},
               {"getThreadInfo1", native<fillThreadInfos>},
               {"dumpThreads0", native<threadInfos>},
               {"findDeadlockedThreads0", native<deadlockedThreads<false>>},
               {"findMonitorDeadlockedThreads0", native<deadlockedThreads<true>>},
               {"setThreadCpuTimeEnabled0", native<nothingToDo>},  // the system measures it regardless
               {"getThreadTotalCpuTime0", native<timeOfThread<&os::ThreadId::cpuTime>>},
               {"getThreadTotalCpuTime1", native<timesOfThreads<&os::ThreadId::cpuTime>>},
               {"getThreadUserCpuTime0", native<timeOfThread<&os::ThreadId::userTime>>},
               {"getThreadUserCpuTime1", native<timesOfThreads<&os::ThreadId::userTime>>}});
}

}  // namespace classload::vm
