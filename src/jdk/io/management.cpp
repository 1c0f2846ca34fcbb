// The part of java.lang.management that programs ask at start-up. jdk/management/ has the part about threads.

#include "heap/heap.hpp"
#include "jdk/io/io_natives.hpp"
#include "jdk/io/open_files.hpp"
#include "jdk/jdk.hpp"
#include "jdk/management/thread_bean.hpp"
#include "loader/loaders.hpp"
#include "os/identity.hpp"
#include "runtime/calls.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {
namespace {

std::int64_t millisecondsIn(std::chrono::nanoseconds time) {
  return std::chrono::duration_cast<std::chrono::milliseconds>(time).count();
}

Ref interfaceVersion(Thread& thread) { return newString(thread, "4.0"); }

std::int64_t startTime(Thread& thread) { return millisecondsIn(OpenFiles::of(thread).madeAt.time_since_epoch()); }

std::int64_t uptime(Thread& thread) {
  return millisecondsIn(std::chrono::system_clock::now() - OpenFiles::of(thread).madeAt);
}

std::int32_t processId(Thread& /*thread*/) { return static_cast<std::int32_t>(os::currentProcessId()); }

/// A Runtime has options, and no command line.
Ref arguments(Thread& thread) { return newStringArray(thread, {}); }

std::int32_t processors(Thread& thread) {
  return callVirtual<std::int32_t>(thread, callStatic<Ref>(thread, "java/lang/Runtime", "getRuntime", {}),
                                   "availableProcessors", "()I");
}

std::int64_t unloadedClassCount(Thread& thread) {
  return static_cast<std::int64_t>(thread.world().get<Loaders>().unloadedCount());
}

std::int64_t totalClassCount(Thread& thread) {
  return static_cast<std::int64_t>(thread.world().get<Loaders>().size()) + unloadedClassCount(thread);
}

Ref memoryPools(Thread& thread) { return newArrayOf(thread, "java/lang/management/MemoryPoolMXBean", std::size_t{0}); }

Ref memoryManagers(Thread& thread) {
  return newArrayOf(thread, "java/lang/management/MemoryManagerMXBean", std::size_t{0});
}

/// Memory outside the heap is in no pool, so its sum is zero.
Ref memoryUsage(Thread& thread, Ref /*bean*/, bool ofHeap) {
  constexpr std::int64_t kUndefined = -1;
  const Heap& heap = thread.world().get<Heap>();
  const auto used = static_cast<std::int64_t>(ofHeap ? heap.usedBytes() : 0);
  const std::int64_t most = ofHeap ? std::max(used, static_cast<std::int64_t>(heap.limitBytes())) : kUndefined;
  return construct(thread, "java/lang/management/MemoryUsage", "(JJJJ)V", kUndefined, used, used, most);
}

std::int64_t totalMemorySize(Thread& thread) {
  return static_cast<std::int64_t>(systemCall(thread, os::usableMemory, Jdk::of(thread).settings().flags.cgroups));
}

std::int64_t freeMemorySize(Thread& thread) {
  const std::optional<std::uint64_t> bytes = os::freeMachineMemory();
  return bytes ? std::min(static_cast<std::int64_t>(*bytes), totalMemorySize(thread)) : -1;
}

}  // namespace

void addManagementNatives(NativeTable& natives) {
  natives.addIfNative("sun/management/VMManagementImpl", {
                                                             {"getVersion", native<interfaceVersion>},
                                                             {"isThreadContentionMonitoringEnabled", native<answerNo>},
                                                             {"isThreadAllocatedMemoryEnabled", native<answerNo>},
                                                             {"getVerboseGC", native<answerNo>},
                                                             {"getVerboseClass", native<answerNo>},
                                                             {"getTotalClassCount", native<totalClassCount>},
                                                             {"getUnloadedClassCount", native<unloadedClassCount>},
                                                             {"getProcessId", native<processId>},
                                                             {"getVmArguments", native<arguments>},
                                                             {"getStartupTime", native<startTime>},
                                                             {"getUptime", native<uptime>},
                                                             {"getAvailableProcessors", native<processors>},
                                                         });
  addThreadBeanNatives(natives);
  natives.addIfNative("sun/management/MemoryImpl", {
                                                       {"getMemoryPools", native<memoryPools>},
                                                       {"getMemoryManagers", native<memoryManagers>},
                                                       {"getMemoryUsage", native<memoryUsage>},
                                                   });
  natives.addIfNative("com/sun/management/internal/OperatingSystemImpl",
                      {
                          {"initialize", native<nothingToDo>},
                          {"getTotalMemorySize", native<totalMemorySize>},
                          {"getFreeMemorySize", native<freeMemorySize>},
                      });
  // A Runtime has none of HotSpot's flags, so asking for one is an IllegalArgumentException.
  natives.addIfNative("com/sun/management/internal/Flag", {
                                                              {"initialize", native<nothingToDo>},
                                                              {"getInternalFlagCount", native<always<0>>},
                                                              {"getFlags", native<always<0>>},
                                                          });
  natives.addIfNative("jdk/internal/platform/CgroupMetrics", {{"isUseContainerSupport", native<answerNo>}});
}

}  // namespace classload::vm
