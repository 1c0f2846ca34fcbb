#pragma once

#include <classload/event.hpp>

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace classload::vm {

/// The subscribers of one Runtime. Thread-safe.
class EventBus {
 public:
  using Subscriber = std::function<void(const Event&)>;

  /// Returns the ticket for remove().
  std::uint64_t add(Subscriber subscriber);
  void remove(std::uint64_t ticket);

  /// Whether anyone listens: an event's text is worth building only then.
  bool active() const { return active_.load(std::memory_order_relaxed); }
  /// Calls each subscriber on this thread, with no lock held. What one throws goes to the caller.
  void publish(const Event& event) const;

 private:
  using Subscribers = std::vector<std::pair<std::uint64_t, std::shared_ptr<const Subscriber>>>;

  mutable std::mutex mutex_;
  Subscribers subscribers_;
  std::uint64_t lastTicket_ = 0;
  std::atomic<bool> active_{false};
};

}  // namespace classload::vm
