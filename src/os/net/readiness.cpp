#include "os/net/readiness.hpp"

#include <fcntl.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>

namespace classload::os {

Result openEventPoll() {
  return retrying([] { return ::epoll_create1(EPOLL_CLOEXEC); });
}

Result changeInterest(int eventPoll, int operation, int descriptor, ReadyEvent interest) {
  epoll_event event{};
  event.events = interest.events;
  event.data.fd = interest.label;
  return retrying([&] { return ::epoll_ctl(eventPoll, operation, descriptor, &event); });
}

Result takeReadyEvents(int eventPoll, std::span<ReadyEvent> into) {
  std::array<epoll_event, 1024> events;  // NOLINT(cppcoreguidelines-pro-type-member-init): the call fills it
  const auto most = static_cast<int>(std::min(events.size(), into.size()));
  const Result count = retrying([&] { return ::epoll_wait(eventPoll, events.data(), most, 0); });
  for (Result at = 0; at < count; ++at) into[at] = {events[at].events, events[at].data.fd};
  return count;
}

Result openEventCounter() {
  return retrying([] { return ::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK); });
}

Result raiseEventCounter(int counter) {
  return retrying([&] { return ::eventfd_write(counter, 1); });
}

Answer<std::array<Descriptor, 2>> openNonBlockingPipe() {
  std::array ends{-1, -1};
  const Result result = retrying([&] { return ::pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK); });
  return {result, {Descriptor(ends[0]), Descriptor(ends[1])}};
}

}  // namespace classload::os
