#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "os/descriptor.hpp"
#include "os/result.hpp"

// epoll, and the descriptors that wake one up. Nothing here blocks, and an exec closes what it opens.
namespace classload::os {

struct ReadyEvent {
  /// As epoll numbers them.
  std::uint32_t events;
  /// What was given to changeInterest().
  std::int32_t label;
};

Result openEventPoll();
/// `operation` and the events are epoll_ctl()'s.
Result changeInterest(int eventPoll, int operation, int descriptor, ReadyEvent interest);
/// Gives the count of events, which may be 0.
Result takeReadyEvents(int eventPoll, std::span<ReadyEvent> into);

/// An eventfd. It is readable once it has been raised.
Result openEventCounter();
Result raiseEventCounter(int counter);

/// The end to read from, and the end to write to.
Answer<std::array<Descriptor, 2>> openNonBlockingPipe();

}  // namespace classload::os
