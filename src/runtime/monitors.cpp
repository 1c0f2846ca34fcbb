#include "runtime/monitors.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "base/scope_exit.hpp"
#include "runtime/stopper.hpp"
#include "runtime/threads.hpp"

// A lock word is 0, or its owner's id shifted left, with the lowest bit set if a thread waits to enter.
// Re-entries are counted in the owner's list of held monitors.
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
  while (!word.compare_exchange_weak(seen, seen == 0 ? owner << 1U : seen | kContended)) {
  }
  return seen == 0;
}

[[noreturn]] void throwNotOwner() {
  throwJava("java.lang.IllegalMonitorStateException", "current thread is not owner");
}

}  // namespace

bool Monitors::holds(const Thread& thread, Ref object) {
  return object->lockWord().load(std::memory_order_relaxed) >> 1U == thread.id();
}

bool Monitors::isBlocked(const Thread& thread) { return thread.blocked_; }

void Monitors::requireOwner(const Thread& thread, Ref object) {
  if (!holds(thread, object)) throwNotOwner();
}

void Monitors::acquire(Thread& thread, Ref object) {
  std::atomic<std::uint32_t>& word = object->lockWord();
  for (int spin = 0; spin < kSpins; ++spin) {
    if (word.load(std::memory_order_relaxed) == 0 && tryAcquire(word, thread.id())) return;
  }
  const Contention contention(thread);
  thread.blocked_ = true;
  const ScopeExit unblock([&] { thread.blocked_ = false; });
  thread.waitUntil(&word, [&] { return acquireOrAskForWake(word, thread.id()); });
}

void Monitors::release(Thread& thread, Ref object) {
  if ((object->lockWord().exchange(0) & kContended) != 0) thread.wakeAll(&object->lockWord());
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

bool Monitors::wait(Thread& thread, Ref object, Deadline deadline, FunctionRef<bool()> interrupted) {
  requireOwner(thread, object);
  thread.waitingSince_ = Clock::now();
  thread.waitingOn_ = object;
  release(thread, object);
  // Whatever ends the wait, the handlers that run next expect to own the monitor.
  std::exception_ptr stop;
  try {
    const auto isOver = [&] {
      if (thread.waitingOn_ == nullptr || interrupted()) return true;
      thread.stopper().strikeIfCalledByStoppedCode();
      return false;
    };
    thread.waitUntil(&thread, isOver, deadline);
  } catch (...) {
    stop = std::current_exception();
  }
  const bool notified = thread.waitingOn_.exchange(nullptr) == nullptr;
  try {
    acquire(thread, object);
  } catch (...) {
    // The monitor was not taken back, so leaving it must release nothing.
    for (HeldMonitor& held : thread.monitors_) held.isReentry |= held.object == object;
    throw;
  }
  if (!stop) return notified;
  if (notified) notify(thread, object, false);  // or that notification would be lost
  std::rethrow_exception(stop);
}

void Monitors::notify(Thread& thread, Ref object, bool all) {
  requireOwner(thread, object);
  Threads& threads = thread.world().get<Threads>();
  // A waiter may leave by itself at any time. Then the notification goes to the next.
  for (bool notified = false; !notified;) {
    Clock::time_point longest = kNever;
    threads.forEach([&](Thread& other) {
      if (other.waitingOn_ == object) longest = std::min(longest, other.waitingSince_.load());
    });
    if (longest == kNever) return;
    threads.forEach([&](Thread& other) {
      Ref expected = object;
      if ((all || (!notified && other.waitingSince_.load() == longest)) &&
          other.waitingOn_.compare_exchange_strong(expected, nullptr)) {
        other.wake();
        notified = true;
      }
    });
  }
}

MonitorGuard::~MonitorGuard() {
  if (Monitors::holds(thread_, object_)) Monitors::exit(thread_, object_);
}

}  // namespace classload::vm
