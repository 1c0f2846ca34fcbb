#include "runtime/monitors.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "base/scope_exit.hpp"
#include "heap/heap.hpp"
#include "heap/waiting_room.hpp"
#include "runtime/stopper.hpp"

// A lock word is 0, or its owner's id shifted left, with the lowest bit set if a thread may be waiting to enter.
// Re-entries are counted in the owner's list of held monitors.
//
// A monitor has two queues in the WaitingRoom: the entry queue under its lock word, and the wait set under its object.
// A release wakes only the first thread of the entry queue. That thread sets the bit again, whether it gets the monitor
// or not, so the next release wakes the next thread. If it gives up instead, it wakes the next thread itself.
// A notification wakes no one: it moves a thread to the entry queue, since the monitor is not free yet.
namespace classload::vm {
namespace {

constexpr std::uint32_t kContended = 1;
constexpr int kSpins = 200;

bool tryAcquire(std::atomic<std::uint32_t>& word, std::uint32_t owner) {
  std::uint32_t free = 0;
  return word.compare_exchange_strong(free, owner << 1U);
}

bool acquireOrAskForWake(std::atomic<std::uint32_t>& word, std::uint32_t owner) {
  std::uint32_t seen = word.load();
  while (!word.compare_exchange_weak(seen, (seen == 0 ? owner << 1U : seen) | kContended)) {
  }
  return seen == 0;
}

WaitingRoom& roomOf(const Thread& thread) { return thread.world().get<Heap>().waitingRoom(); }

[[gnu::noinline]] void wakeNext(const Thread& thread, Ref object) { roomOf(thread).wakeFirst(&object->lockWord()); }

[[noreturn]] void throwNotOwner() {
  throwJava("java.lang.IllegalMonitorStateException", "current thread is not owner");
}

}  // namespace

/// Records the monitor that a thread waits for. Waits nest, because a stop runs Java code to make its Error.
class Monitors::Awaiting {
 public:
  Awaiting(Thread& thread, Ref object)
      : thread_(thread), outer_(thread.waitingOn_.exchange(object)), wasBlocked_(thread.blocked_.exchange(false)) {}
  Awaiting(const Awaiting&) = delete;
  Awaiting& operator=(const Awaiting&) = delete;
  ~Awaiting() {
    thread_.waitingOn_ = outer_;
    thread_.blocked_ = wasBlocked_;
  }

 private:
  Thread& thread_;
  Ref outer_;
  bool wasBlocked_;
};

std::uint32_t Monitors::ownerOf(Ref object) { return object->lockWord().load(std::memory_order_relaxed) >> 1U; }

bool Monitors::holds(const Thread& thread, Ref object) { return ownerOf(object) == thread.id(); }

bool Monitors::isBlocked(const Thread& thread) { return thread.blocked_; }

void Monitors::requireOwner(const Thread& thread, Ref object) {
  if (!holds(thread, object)) throwNotOwner();
}

void Monitors::acquire(Thread& thread, Ref object) {
  std::atomic<std::uint32_t>& word = object->lockWord();
  for (int spin = 0; spin < kSpins; ++spin) {
    if (word.load(std::memory_order_relaxed) == 0 && tryAcquire(word, thread.id())) return;
  }
  const Awaiting awaiting(thread, object);
  ++thread.timesBlocked;
  try {
    const WaitingRoom::Ticket ticket(roomOf(thread), &word, thread);
    awaitTurn(thread, object);
  } catch (...) {
    roomOf(thread).wakeFirst(&word);
    throw;
  }
}

void Monitors::awaitTurn(Thread& thread, Ref object) {
  const auto hasAcquired = [&] { return acquireOrAskForWake(object->lockWord(), thread.id()); };
  if (hasAcquired()) return;
  const Contention contention(thread);
  thread.blocked_ = true;
  thread.waitUntil(nullptr, hasAcquired);
}

void Monitors::release(Thread& thread, Ref object) {
  if ((object->lockWord().exchange(0) & kContended) != 0) wakeNext(thread, object);
}

void Monitors::enter(Thread& thread, Ref object) {
  const bool isReentry = holds(thread, object);
  if (!isReentry) acquire(thread, object);
  thread.monitors_.push_back({object, thread.stack_.top(), isReentry});
}

void Monitors::exit(Thread& thread, Ref object) {
  std::vector<HeldMonitor>& held = thread.monitors_;
  const auto last =
      std::find_if(held.rbegin(), held.rend(), [&](const HeldMonitor& each) { return each.object == object; });
  if (last == held.rend()) throwNotOwner();
  if (!last->isReentry) release(thread, object);
  held.erase(std::next(last).base());
}

std::size_t Monitors::releaseFrom(Thread& thread, const Frame* frame) {
  std::vector<HeldMonitor>& held = thread.monitors_;
  std::size_t count = 0;
  for (; !held.empty() && held.back().frame <= frame; held.pop_back(), ++count) {
    if (!held.back().isReentry) release(thread, held.back().object);
  }
  return count;
}

bool Monitors::tryEnter(Thread& thread, Ref object, const Frame* frame) {
  std::vector<HeldMonitor>& held = thread.monitors_;
  const bool isReentry = holds(thread, object);
  if (held.size() == held.capacity()) return false;
  held.push_back({object, frame, isReentry});  // before the atomic operation, after which room would be checked again
  if (isReentry || tryAcquire(object->lockWord(), thread.id())) return true;
  held.pop_back();
  return false;
}

[[gnu::flatten]] bool Monitors::tryExit(Thread& thread, Ref object) {
  std::vector<HeldMonitor>& held = thread.monitors_;
  if (held.empty() || held.back().object != object) return false;
  const bool isReentry = held.back().isReentry;
  held.pop_back();
  if (!isReentry) release(thread, object);
  return true;
}

[[gnu::flatten]] bool Monitors::tryReleaseFrom(Thread& thread, std::size_t entries, const Frame* frame) {
  const std::vector<HeldMonitor>& held = thread.monitors_;
  std::size_t count = 0;
  while (count < held.size() && held[held.size() - 1 - count].frame <= frame) ++count;
  return count == entries && (count == 0 || tryExit(thread, held.back().object));
}

bool Monitors::wait(Thread& thread, Ref object, Deadline deadline, FunctionRef<bool()> interrupted) {
  requireOwner(thread, object);
  const void* entryQueue = &object->lockWord();
  const Awaiting awaiting(thread, object);
  bool notified = false;
  std::exception_ptr stop;
  try {
    WaitingRoom::Ticket ticket(roomOf(thread), object, thread);
    release(thread, object);
    const auto isOver = [&] {
      if (ticket.key() == entryQueue || interrupted()) return true;
      thread.stopper().strikeIfCalledByStoppedCode();
      return false;
    };
    try {
      thread.waitUntil(nullptr, isOver, deadline);
    } catch (...) {
      stop = std::current_exception();  // whatever ends the wait, the handlers that run next expect to own the monitor
    }
    notified = !ticket.moveTo(entryQueue);
    thread.timesBlocked += notified ? 1 : 0;
    awaitTurn(thread, object);
  } catch (...) {
    // If the monitor was not taken back, leaving it must release nothing.
    for (HeldMonitor& held : thread.monitors_) held.isReentry |= held.object == object && !holds(thread, object);
    const ScopeExit passOn([&] { roomOf(thread).wakeFirst(entryQueue); });
    if (notified) notifyOne(thread, object);
    throw;
  }
  // A thread that is being stopped may never act on its notification.
  if (notified && (stop || thread.isStopping() || thread.isCancelled())) notify(thread, object, false);
  if (stop) std::rethrow_exception(stop);
  return notified;
}

bool Monitors::notifyOne(Thread& thread, Ref object) {
  return roomOf(thread).moveFirst(object, &object->lockWord(),
                                  [](Mutator& moved) { Thread::of(moved).blocked_ = true; });
}

void Monitors::notify(Thread& thread, Ref object, bool all) {
  requireOwner(thread, object);
  while (notifyOne(thread, object)) {
    object->lockWord() |= kContended;
    if (!all) return;
  }
}

MonitorGuard::~MonitorGuard() {
  if (Monitors::holds(thread_, object_)) Monitors::exit(thread_, object_);
}

}  // namespace classload::vm
