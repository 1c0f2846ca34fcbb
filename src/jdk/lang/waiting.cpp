#include "jdk/jdk.hpp"
#include "jdk/lang/lang_natives.hpp"
#include "jdk/lang/thread_objects.hpp"
#include "runtime/called_code.hpp"
#include "runtime/fields.hpp"
#include "runtime/monitors.hpp"
#include "runtime/stopper.hpp"
#include "runtime/threads.hpp"
#include "runtime/throwables.hpp"

// The ways for a thread to wait, and to be woken: sleep, Object.wait, parking and interruption.
namespace classload::vm {
namespace {

using std::chrono::milliseconds;
using std::chrono::nanoseconds;

/// kNever for a time too long for the clock.
template <class Duration>
Deadline after(Duration time) {
  constexpr auto kLongest = std::chrono::duration_cast<Duration>(std::chrono::years(100));
  return time > kLongest ? kNever : Clock::now() + time;
}

/// One wait of the current thread, which getState() shows for as long as this lives.
class Wait {
 public:
  Wait(Thread& thread, ThreadStatus status)
      : thread_(thread),
        object_(currentThreadObject(thread)),
        interrupted_(object_->addressAt(fieldOf(object_->type(), "interrupted").offset)) {
    setStatus(thread_, object_, status);
    ++thread.timesWaited;
  }
  Wait(const Wait&) = delete;
  Wait& operator=(const Wait&) = delete;
  ~Wait() { setStatus(thread_, object_, ThreadStatus::Runnable); }

  bool isInterrupted() const { return loadVolatile<bool>(interrupted_); }
  void interrupt() const { storeVolatile(interrupted_, true); }
  void throwIfInterrupted(std::string message = {}) const {
    if (!isInterrupted()) return;
    storeVolatile(interrupted_, false);
    throwJava("java.lang.InterruptedException", std::move(message));
  }

 private:
  Thread& thread_;
  Ref object_;
  void* interrupted_;
};

void requireNotNegative(std::int64_t time) {
  if (time < 0) throwJava("java.lang.IllegalArgumentException", "timeout value is negative");
}

template <class Duration>
void sleep(Thread& thread, std::int64_t time) {
  requireNotNegative(time);
  const Wait wait(thread, ThreadStatus::Sleeping);
  const auto isOver = [&] {
    thread.stopper().strikeIfCalledByStoppedCode();
    return wait.isInterrupted();
  };
  thread.waitUntil(nullptr, isOver, after(Duration(time)));
  wait.throwIfInterrupted("sleep interrupted");
}

/// Thread.sleep0 takes milliseconds on JDK 19 and 20, and nanoseconds on 21, under one descriptor.
void sleepInUnitOfJdk(Thread& thread, std::int64_t time) {
  if (Jdk::of(thread).version() < 21) return sleep<milliseconds>(thread, time);
  sleep<nanoseconds>(thread, time);
}

void waitOn(Thread& thread, Ref object, std::int64_t millis) {
  requireNotNegative(millis);
  const Wait wait(thread, millis != 0 ? ThreadStatus::TimedWaiting : ThreadStatus::Waiting);
  const Deadline deadline = millis == 0 ? kNever : after(milliseconds(millis));
  // JLS 17.2.4: a thread that was both notified and interrupted returns, so that the notification is not lost.
  if (!Monitors::wait(thread, object, deadline, [&] { return wait.isInterrupted(); })) wait.throwIfInterrupted();
}

/// `time` is in milliseconds since 1970 if `isAbsolute`; otherwise in nanoseconds from now, and 0 is for ever.
void park(Thread& thread, Ref /*unsafe*/, bool isAbsolute, std::int64_t time) {
  if (thread.permit.exchange(false) || time < 0) return;
  Deadline deadline = time == 0 ? kNever : after(nanoseconds(time));
  if (isAbsolute) {
    const auto now = std::chrono::duration_cast<milliseconds>(std::chrono::system_clock::now().time_since_epoch());
    deadline = after(milliseconds(time) - now);
  }
  const Wait wait(thread, isAbsolute || time != 0 ? ThreadStatus::TimedParked : ThreadStatus::Parked);
  const auto isWoken = [&] { return thread.permit.exchange(false) || wait.isInterrupted(); };
  if (thread.stopper().parkUntil(nullptr, isWoken, deadline)) wait.interrupt();
}

void wake(Thread& thread, Ref threadObject) {
  thread.world().get<Threads>().withThread(threadObject, [](Thread& other) {
    other.permit = true;
    other.wake();
  });
}

/// Java has set the `interrupted` field already.
void interrupt(Thread& thread, Ref threadObject) {
  // A stop's own interrupt must not be passed on, as Java code does by habit: it would close the next shared channel.
  const Stop* stop = thread.stopper().current();
  if (threadObject == thread.object && stop != nullptr && stop->hasInterrupted()) {
    return Jdk::of(thread).clearInterrupt(thread);
  }
  const std::uint64_t party = partyOf(thread);
  thread.world().get<Threads>().withThread(threadObject, [&](Thread& other) {
    if (other.role() == Thread::Role::Host) other.interruptedBy = party;
  });
  wake(thread, threadObject);
}

void unpark(Thread& thread, Ref /*unsafe*/, Ref threadObject) {
  const auto isThread = [](const RuntimeClass& type) {
    return type.lineage.size() > 1 && type.lineage[1]->isJdkCode && type.lineage[1]->name == "java/lang/Thread";
  };
  if (threadObject != nullptr && isThread(threadObject->type())) wake(thread, threadObject);
}

}  // namespace

void addWaitingNatives(NativeTable& natives) {
  natives.add("java/lang/Thread", {{"sleep0", native<sleepInUnitOfJdk>, only(21)},
                                   {"sleepNanos0", native<sleep<nanoseconds>>, since(25)},
                                   {"interrupt0", native<interrupt>},
                                   {"clearInterruptEvent", native<nothingToDo>}});
  natives.addIfNative("java/lang/Thread", {{"sleep", native<sleep<milliseconds>>, upTo(17)}});
  natives.addIfNative("java/lang/Object", {{"wait", native<waitOn>}});
  natives.add("jdk/internal/misc/Unsafe", {{"park", native<park>}, {"unpark", native<unpark>}});
}

}  // namespace classload::vm
