#include "os/thread_id.hpp"

#include <pthread.h>
#include <unistd.h>

#include <ctime>
#include <string>

namespace classload::os {
namespace {

std::optional<std::chrono::nanoseconds> readThreadClock(clockid_t clock) {
  timespec time{};
  if (::clock_gettime(clock, &time) != 0) return std::nullopt;
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

ThreadId ThreadId::current() {
  ThreadId id;
  id.handle_ = ::pthread_self();
  id.number_ = ::gettid();
  ::pthread_getcpuclockid(id.handle_, &id.clock_);
  return id;
}

std::optional<std::chrono::nanoseconds> ThreadId::cpuTime() const {
  return number_ != 0 ? readThreadClock(clock_) : std::chrono::nanoseconds(0);
}

std::optional<std::chrono::nanoseconds> ThreadId::userTime() const {
  // In Linux, the two lowest bits of a CPU clock's id say what it counts.
  constexpr int kWhatItCounts = 3;
  constexpr int kUserTime = 1;
  return number_ != 0 ? readThreadClock((clock_ & ~kWhatItCounts) | kUserTime) : std::chrono::nanoseconds(0);
}

void ThreadId::rename(std::string_view utf8) const {
  constexpr std::size_t kLongestName = 15;
  std::size_t length = std::min(utf8.size(), kLongestName);
  while (length > 0 && length < utf8.size() && (utf8[length] & 0xC0) == 0x80) --length;
  if (number_ != 0) ::pthread_setname_np(handle_, std::string(utf8.substr(0, length)).c_str());
}

}  // namespace classload::os
