#include "base/event_bus.hpp"

namespace classload::vm {

std::uint64_t EventBus::add(Subscriber subscriber) {
  const std::lock_guard guard(mutex_);
  subscribers_.emplace_back(++lastTicket_, std::make_shared<const Subscriber>(std::move(subscriber)));
  active_ = true;
  return lastTicket_;
}

void EventBus::remove(std::uint64_t ticket) {
  Subscribers before;  // outlives the lock, as a subscriber's destructor is host code
  const std::lock_guard guard(mutex_);
  before = subscribers_;
  std::erase_if(subscribers_, [&](const auto& entry) { return entry.first == ticket; });
  active_ = !subscribers_.empty();
}

void EventBus::publish(const Event& event) const {
  Subscribers current;
  {
    const std::lock_guard guard(mutex_);
    current = subscribers_;
  }
  for (const auto& entry : current) (*entry.second)(event);
}

}  // namespace classload::vm
