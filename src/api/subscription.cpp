#include "api/subscription.hpp"

#include <classload/errors.hpp>

#include <algorithm>
#include <condition_variable>
#include <thread>

#include "runtime/thread_registry.hpp"

namespace classload::vm {
namespace {

/// A subscriber that knows which threads are calling it.
class Listener {
 public:
  explicit Listener(EventBus::Subscriber subscriber) : subscriber_(std::move(subscriber)) {}

  void deliver(const Event& event) {
    if (!arrive()) return;
    try {
      subscriber_(event);
    } catch (...) {
      leave();
      throw;
    }
    leave();
  }

  void end() {
    std::unique_lock lock(mutex_);
    ended_ = true;
    if (findThisThread() == callers_.end()) idle_.wait(lock, [&] { return callers_.empty(); });
  }

 private:
  std::vector<std::thread::id>::iterator findThisThread() {
    return std::find(callers_.begin(), callers_.end(), std::this_thread::get_id());
  }

  bool arrive() {
    const std::lock_guard guard(mutex_);
    if (!ended_) callers_.push_back(std::this_thread::get_id());
    return !ended_;
  }

  void leave() {
    const std::lock_guard guard(mutex_);
    callers_.erase(findThisThread());
    if (ended_) idle_.notify_all();
  }

  EventBus::Subscriber subscriber_;
  std::mutex mutex_;
  std::condition_variable idle_;
  std::vector<std::thread::id> callers_;
  bool ended_ = false;
};

class Ticket {
 public:
  Ticket(std::shared_ptr<ThreadRegistry> threadRegistry, EventBus::Subscriber subscriber)
      : threadRegistry_(std::move(threadRegistry)), listener_(std::make_shared<Listener>(std::move(subscriber))) {
    const HostCall call(threadRegistry_);
    number_ =
        call.thread().world().events.add([listener = listener_](const Event& event) { listener->deliver(event); });
  }
  Ticket(const Ticket&) = delete;
  Ticket& operator=(const Ticket&) = delete;

  ~Ticket() {
    // In a forked child, the threads that were calling the subscriber will never leave it. The bus keeps the listener.
    if (threadRegistry_->isInheritedByFork()) return;
    listener_->end();
    try {
      const HostCall call(threadRegistry_);
      const SafeRegion safe(call.thread());
      call.thread().world().events.remove(number_);
    } catch (const RuntimeClosed&) {  // NOLINT(bugprone-empty-catch): the bus has gone with its Runtime
    }
  }

 private:
  std::shared_ptr<ThreadRegistry> threadRegistry_;
  std::shared_ptr<Listener> listener_;
  std::uint64_t number_ = 0;
};

}  // namespace

std::shared_ptr<void> subscribe(const std::shared_ptr<ThreadRegistry>& threadRegistry,
                                EventBus::Subscriber subscriber) {
  return std::make_shared<Ticket>(threadRegistry, std::move(subscriber));
}

}  // namespace classload::vm
