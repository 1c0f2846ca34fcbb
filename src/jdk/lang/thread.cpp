#include <algorithm>
#include <thread>

#include "heap/heap.hpp"
#include "jdk/boot/start_up.hpp"
#include "jdk/java_values.hpp"
#include "jdk/lang/backtrace.hpp"
#include "jdk/lang/frames.hpp"
#include "jdk/lang/lang_natives.hpp"
#include "jdk/lang/thread_objects.hpp"
#include "loader/loading.hpp"
#include "model/plugin_state.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/monitors.hpp"
#include "runtime/threads.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

void runThread(Thread& thread) {
  try {
    RuntimeMethod& run = methodOf(bootClass(thread, kThread), "run", "()V");
    call(thread, dispatch(thread.object->type(), run), thread.object);
  } catch (const JavaException& error) {
    if (thread.isStopping()) return;  // the host hears of the stop, and not of what its handlers have thrown
    dispatchUncaught(thread, error);
    if (thread.world().get<Threads>().hasUncaughtHandler(thread)) throwToHost(thread, error);
  }
}

/// Compilers and parsers ask for a large stack to recurse in. A program gets it, and a host's plug-in does not.
std::size_t stackGrantedTo(Thread& thread, Ref self) {
  constexpr std::int64_t kLargestStack = std::int64_t{1} << 30;
  if (StartUp::of(thread).program == nullptr || Jdk::of(thread).settings().limitsStacks) return 0;
  return std::clamp<std::int64_t>(getField<std::int64_t>(thread, settingsOf(thread, self), "stackSize"), 0,
                                  kLargestStack);
}

void start(Thread& thread, Ref self) {
  const bool isDaemon = getField<bool>(thread, settingsOf(thread, self), "daemon");
  const Ownership ownership = StartUp::of(thread).owners.of(self);
  const Thread::Kind kind{
      .role = Thread::Role::Guest, .owner = ownership.plugin.lock(), .isShared = ownership.isShared};
  markAlive(thread, self);
  try {
    thread.world().get<Threads>().start(thread, {.object = self,
                                                 .isDaemon = isDaemon,
                                                 .kind = kind,
                                                 .isPoolWorker = ownership.pool != nullptr,
                                                 .stackBytes = stackGrantedTo(thread, self),
                                                 .body = runThread,
                                                 .epilogue = endThreadObject});
  } catch (...) {
    markNotStarted(thread, self);
    throw;
  }
}

void yield(Thread& thread) {
  const SafeRegion safe(thread);
  std::this_thread::yield();
}

bool holdsLock(Thread& thread, Ref object) { return Monitors::holds(thread, requireNonNull(object)); }

/// The field says how a thread waits; only its monitors know that it is blocked.
Ref state(Thread& thread, const NativeCall& call, Ref self) {
  bool isBlocked = false;
  thread.world().get<Threads>().withThread(self, [&](Thread& other) { isBlocked = Monitors::isBlocked(other); });
  if (!isBlocked) return call.finishInBytecode(thread).as<Ref>();
  return getStatic(thread, initializedBootClass(thread, "java/lang/Thread$State"), "BLOCKED");
}

/// From JDK 19 on, the VM keeps the field; the system's scheduler is not told.
void setPriority(Thread& thread, Ref self, std::int32_t priority) {
  setField(settingsOf(thread, self), "priority", priority);
}

Ref allThreads(Thread& thread) {
  currentThreadObject(thread);
  std::vector<Ref> objects;
  thread.world().get<Threads>().forEach([&](Thread& each) {
    if (Ref object = loadValue<Ref>(&each.object)) objects.push_back(object);
  });
  for (Ref object : objects) thread.keep(object);
  std::erase_if(objects,
                [](Ref object) { return object->type().name == "java/lang/ThreadBuilders$BoundVirtualThread"; });
  return newArrayOf(thread, kThread, objects);
}

/// Null if the thread is not alive.
Ref stackTrace(Thread& thread, Ref self) {
  std::optional<std::vector<FrameInfo>> frames;
  thread.world().get<Heap>().stopTheWorld(thread, [&] {
    thread.world().get<Threads>().withThread(self,
                                             [&](const Thread& other) { frames = visibleFrames(other, nullptr); });
  });
  if (!frames) return nullptr;
  for (const FrameInfo& frame : *frames) thread.keep(*frame.method->owner->space);
  return newStackTrace(thread, *frames);
}

Ref stackTraces(Thread& thread, Ref threads) {
  const std::span<const Ref> objects = threads->elements<Ref>();
  RuntimeClass& traceType = arrayClassOf(thread, bootClass(thread, "java/lang/StackTraceElement"));
  Ref traces = thread.newArray(arrayClassOf(thread, traceType), threads->length());
  for (std::size_t index = 0; index < objects.size(); ++index) {
    storeElement(traces, index, stackTrace(thread, objects[index]));
  }
  return traces;
}

}  // namespace

void addThreadNatives(NativeTable& natives) {
  addOwnershipPatches(natives);
  // C++ makes the objects of host threads, so it also gives out the ids, and finds their context loader when asked.
  natives.add(kThread, {{"registerNatives", native<nothingToDo>},
                        {"currentThread", native<currentThreadObject>},
                        {"currentCarrierThread", native<currentThreadObject>, since(21)},
                        {"getContextClassLoader", patch<contextLoaderOf>},
                        {"setContextClassLoader", patch<setContextLoader>},
                        {"nextThreadID", patch<nextThreadId>, upTo(17)},
                        {"start0", native<start>},
                        {"yield", native<yield>, upTo(17)},
                        {"yield", patch<yield>, since(21)},
                        {"yield0", native<yield>, since(21)},
                        {"holdsLock", native<holdsLock>},
                        {"getState", patch<state>},
                        {"setPriority0", native<setPriority>},
                        {"setNativeName", native<nothingToDo>},
                        {"getThreads", native<allThreads>},
                        {"getStackTrace0", native<stackTrace>, since(21)},
                        {"dumpThreads", native<stackTraces>},
                        // ScopedValue works without its cache, and searches the stack only for bindings that the VM
                        // has dropped, which we never do.
                        {"scopedValueCache", native<answerNull>, since(21)},
                        {"setScopedValueCache", native<nothingToDo>, since(21)},
                        {"findScopedValueBindings", native<answerNull>, since(21)},
                        {"ensureMaterializedForStackWalk", native<nothingToDo>, since(21)}});
  natives.add("java/lang/Thread$ThreadIdentifiers",
              {{"<clinit>", patch<nothingToDo>, since(21)}, {"next", patch<nextThreadId>, since(21)}});
  // Without continuations, the class library runs each virtual thread on a thread of its own, which is always pinned.
  natives.add("jdk/internal/vm/ContinuationSupport", {{"isSupported0", native<answerNo>, since(21)}});
  natives.add("jdk/internal/vm/Continuation", {{"registerNatives", native<nothingToDo>, since(21)},
                                               {"pin", native<nothingToDo>, since(21)},
                                               {"unpin", native<nothingToDo>, since(21)}});
}

}  // namespace classload::vm
