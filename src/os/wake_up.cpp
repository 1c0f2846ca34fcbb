#include "os/wake_up.hpp"

#include <poll.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <array>

namespace classload::os {
namespace {

/// A process that has run out of descriptors gets no event to wait for. Its threads then look up this often.
constexpr std::chrono::nanoseconds kLongestWaitWithoutEvent = std::chrono::milliseconds(10);

pollfd requestFor(DescriptorWatch watch) {
  return {watch.descriptor, static_cast<short>((watch.wantsInput ? POLLIN : 0) | (watch.wantsOutput ? POLLOUT : 0)), 0};
}

}  // namespace

WakeUp::WakeUp() : event_(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {}

void WakeUp::send() const {
  if (event_) ::eventfd_write(event_.get(), 1);
}

bool WakeUp::await(DescriptorWatch watch, std::optional<std::chrono::nanoseconds> time) const {
  if (!event_) time = std::min(time.value_or(kLongestWaitWithoutEvent), kLongestWaitWithoutEvent);
  const std::chrono::nanoseconds span = std::max(time.value_or(std::chrono::nanoseconds()), std::chrono::nanoseconds());
  const auto seconds = std::chrono::floor<std::chrono::seconds>(span);
  const timespec timeout{seconds.count(), (span - seconds).count()};
  std::array requests{requestFor(watch), requestFor({event_.get(), true})};
  return ::ppoll(requests.data(), requests.size(), time ? &timeout : nullptr, nullptr) > 0 && requests[0].revents != 0;
}

bool isReady(DescriptorWatch watch) {
  pollfd request = requestFor(watch);
  return ::poll(&request, 1, 0) > 0;
}

}  // namespace classload::os
