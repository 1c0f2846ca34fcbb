#include "jdk/lang/thread_objects.hpp"

#include "jdk/boot/loader_objects.hpp"
#include "jdk/boot/start_up.hpp"
#include "loader/loading.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/monitors.hpp"
#include "runtime/strings.hpp"
#include "runtime/thread_registry.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kThreadGroup = "java/lang/ThreadGroup";
constexpr std::int32_t kNormalPriority = 5;
constexpr std::int32_t kHighestPriority = 10;

/// Thread.eetop is the VM's to use; Java only tests it for zero.
enum class Life : std::int64_t { NotAlive, Alive, AliveWithDefaultContext };

bool hasFieldHolder(const Mutator& mutator) { return Jdk::of(mutator).version() >= 19; }

std::int64_t mainThreadId(const Mutator& mutator) { return Jdk::of(mutator).version() >= 24 ? 3 : 1; }

bool isMain(const Thread& thread) { return StartUp::of(thread).hostThreads.mainThread == thread.id(); }

std::string defaultName(const Thread& thread) {
  if (thread.role() == Thread::Role::JdkService) return "Reference Handler";
  return isMain(thread) ? "main" : concat("host-", thread.id());
}

Ref mainGroup(Thread& thread) {
  return StartUp::of(thread).hostThreads.mainGroup.get(thread, [&] {
    Ref system = construct(thread, kThreadGroup, "()V");
    Ref name = newString(thread, "main");
    if (hasFieldHolder(thread)) {
      return construct(thread, kThreadGroup, "(Ljava/lang/ThreadGroup;Ljava/lang/String;IZ)V", system, name,
                       kHighestPriority, false);
    }
    return construct(thread, kThreadGroup, "(Ljava/lang/Void;Ljava/lang/ThreadGroup;Ljava/lang/String;)V", nullptr,
                     system, name);
  });
}

/// By its fields: a constructor would ask for the current thread, and make the system loader's object.
Ref newThreadObject(Thread& thread, std::string_view name, Ref group) {
  RuntimeClass& type = initializedBootClass(thread, kThread);
  Ref object = thread.newObject(type);
  Ref lock = thread.newObject(*type.superclass);
  if (hasFieldHolder(thread)) {
    setField(object, "holder", thread.newObject(initializedBootClass(thread, "java/lang/Thread$FieldHolder")));
    setField(object, "interruptLock", lock);
    setField(object, "scopedValueBindings", mirrorOf(thread, type));
  } else {
    setField(object, "blockerLock", lock);
  }
  setField(object, "name", newString(thread, name));
  setField(object, "tid", name == "main" ? mainThreadId(thread) : nextThreadId(thread));
  Ref settings = settingsOf(thread, object);
  setField(settings, "group", group);
  setField(settings, "priority", kNormalPriority);
  setField(settings, "daemon", thread.role() == Thread::Role::JdkService);
  return object;
}

/// `change` is 1 for a thread that starts, and -1 for one that ends.
void countThread(Mutator& mutator, Ref threadObject, std::int32_t change) {
  if (isVirtualThread(threadObject)) return;
  ThreadCounts& counts = StartUp::of(mutator).threadCounts;
  const std::int32_t live = counts.live += change;
  if (change < 0) return;
  ++counts.started;
  for (std::int32_t peak = counts.peak; peak < live && !counts.peak.compare_exchange_weak(peak, live);) {
  }
}

bool usesHostContext(const Thread& thread, Ref threadObject) {
  return threadObject == thread.object && thread.hostContextLoader != nullptr;
}

}  // namespace

Ref settingsOf(Mutator& mutator, Ref threadObject) {
  return hasFieldHolder(mutator) ? getField(mutator, threadObject, "holder") : threadObject;
}

void setStatus(Mutator& mutator, Ref threadObject, ThreadStatus status) {
  setField(settingsOf(mutator, threadObject), "threadStatus", static_cast<std::int32_t>(status));
}

void markAlive(Mutator& mutator, Ref threadObject) {
  setField(threadObject, "eetop", Life::Alive);
  setStatus(mutator, threadObject, ThreadStatus::Runnable);
  countThread(mutator, threadObject, 1);
}

void markNotStarted(Mutator& mutator, Ref threadObject) {
  setField(threadObject, "eetop", Life::NotAlive);
  setField<std::int32_t>(settingsOf(mutator, threadObject), "threadStatus", 0);
  countThread(mutator, threadObject, -1);
  if (!isVirtualThread(threadObject)) --StartUp::of(mutator).threadCounts.started;
}

std::int64_t nextThreadId(Thread& thread) { return mainThreadId(thread) + ++StartUp::of(thread).hostThreads.idsGiven; }

Ref currentThreadObject(Thread& thread) {
  return thread.object != nullptr ? thread.object : attachThreadObject(thread, defaultName(thread));
}

Ref attachThreadObject(Thread& thread, std::string_view name) {
  const ExemptScope exempt(thread);
  Ref group = mainGroup(thread);
  if (thread.role() == Thread::Role::JdkService) group = getField(thread, group, "parent");
  Ref object = newThreadObject(thread, name, group);
  markAlive(thread, object);
  setField(object, "eetop", Life::AliveWithDefaultContext);
  object->setPeer(&thread);
  storeValue(&thread.object, object);
  thread.world().get<Threads>().threadRegistry()->nameOwnThread(thread);
  if (!hasFieldHolder(thread)) {
    callVirtual(thread, group, "addUnstarted", "()V");
    callVirtual(thread, group, "add", "(Ljava/lang/Thread;)V", object);
  }
  return object;
}

void endThreadObject(Thread& thread) {
  const ExemptScope exempt(thread);
  const LocalScope scope(thread);
  Ref object = thread.keep(thread.object);
  try {
    call(thread, methodOf(bootClass(thread, kThread), "exit", "()V"), object);
  } catch (const JavaException&) {  // NOLINT(bugprone-empty-catch): as in HotSpot, the thread ends regardless
  }
  const MonitorGuard lock(thread, object);
  object->setPeer(nullptr);
  storeValue<Ref>(&thread.object, nullptr);
  setStatus(thread, object, ThreadStatus::Terminated);
  setField(object, "eetop", Life::NotAlive);
  countThread(thread, object, -1);
  Monitors::notify(thread, object, true);
}

std::string nameOfThread(Thread& thread) {
  Ref object = loadValue<Ref>(&thread.object);
  if (object == nullptr) return defaultName(thread);
  return toUtf8(object->load<Ref>(fieldOf(object->type(), "name").offset));
}

bool isVirtualThread(Ref threadObject) {
  return threadObject->type().name == "java/lang/ThreadBuilders$BoundVirtualThread";
}

Ref contextLoaderOf(Thread& thread, Ref threadObject) {
  if (usesHostContext(thread, threadObject)) {
    if (thread.contextOverride) return *thread.contextOverride;
    return Jdk::of(thread).loaderObject(thread, *thread.hostContextLoader);
  }
  if (getField<Life>(thread, threadObject, "eetop") == Life::AliveWithDefaultContext) return systemLoaderObject(thread);
  return getField(thread, threadObject, "contextClassLoader");
}

void setContextLoader(Thread& thread, Ref threadObject, Ref loader) {
  if (usesHostContext(thread, threadObject)) {
    thread.contextOverride = loader;
    return;
  }
  setField(threadObject, "contextClassLoader", loader);
  auto* life = reinterpret_cast<Life*>(threadObject->addressAt(fieldOf(threadObject->type(), "eetop").offset));
  Life before = Life::AliveWithDefaultContext;
  Life after = Life::Alive;
  __atomic_compare_exchange(life, &before, &after, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

void dispatchUncaught(Thread& thread, const JavaException& error) {
  try {
    call(thread, methodOf(bootClass(thread, kThread), "dispatchUncaughtException"), currentThreadObject(thread),
         throwableOf(thread, error));
  } catch (const JavaException& second) {
    printToHost(thread, concat("\nException: ", second.javaType(),
                               " thrown from the UncaughtExceptionHandler in thread \"", nameOfThread(thread), "\"\n"));
  }
}

void printToHost(Thread& thread, std::string_view text) {
  const auto& sink = Jdk::of(thread).settings().err;
  const SafeRegion safe(thread);
  try {
    if (sink) sink(text);
  } catch (const JavaException&) {
    // Standard error cannot be written, so there is nowhere to say so.
  }
}

}  // namespace classload::vm
