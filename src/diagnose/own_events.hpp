#pragma once

#include <thread>
#include <vector>

#include "base/event_bus.hpp"

namespace classload::vm {

/// Collects the events that this thread causes while it lives.
class OwnEvents {
 public:
  explicit OwnEvents(EventBus& bus)
      : bus_(bus), ticket_(bus.add([this, thread = std::this_thread::get_id()](const Event& event) {
          if (std::this_thread::get_id() == thread) events_.push_back(event);
        })) {}
  OwnEvents(const OwnEvents&) = delete;
  OwnEvents& operator=(const OwnEvents&) = delete;
  ~OwnEvents() { bus_.remove(ticket_); }

  const std::vector<Event>& all() const { return events_; }

 private:
  std::vector<Event> events_;
  EventBus& bus_;
  std::uint64_t ticket_;
};

}  // namespace classload::vm
