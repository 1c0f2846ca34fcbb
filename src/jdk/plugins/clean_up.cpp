#include "jdk/plugins/clean_up.hpp"

#include <algorithm>
#include <thread>

#include "jdk/plugins/ownership.hpp"
#include "runtime/called_code.hpp"

namespace classload::vm {
namespace {

/// A clock cannot count to the far end of a duration.
constexpr std::chrono::years kLongestGrace{100};
constexpr std::chrono::milliseconds kShortestAttempt{20};
constexpr std::chrono::microseconds kFirstPause{100};
constexpr std::chrono::milliseconds kLongestPause{10};

}  // namespace

Grace::Grace(std::chrono::nanoseconds length) : length_(std::clamp<Clock::duration>(length, {}, kLongestGrace)) {}

void CleanUp::inspect(FunctionRef<void(Thread&)> step) const {
  const HostCall call(threadRegistry_);
  step(call.thread());
}

std::exception_ptr CleanUp::attempt(Deadline deadline, FunctionRef<void(Thread&)> step) const {
  const auto time = std::max(std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()), kShortestAttempt);
  try {
    const HostCall call(threadRegistry_);
    if (Loader* root = rootLoaderOf(call.thread(), plugin_)) {
      const CalledCode called(call.thread(), *root, time);
      step(call.thread());
    }
    return nullptr;
  } catch (const RuntimeClosed&) {
    throw;
  } catch (...) {
    return std::current_exception();
  }
}

// It polls, as a signal at the end of every call would slow all calls down.
bool CleanUp::await(Deadline deadline, FunctionRef<bool(Thread&)> isDone) const {
  for (Clock::duration pause = kFirstPause;; pause = std::min<Clock::duration>(pause * 3 / 2, kLongestPause)) {
    const HostCall call(threadRegistry_);
    if (isDone(call.thread())) return true;
    const Clock::duration left = deadline - Clock::now();
    if (left <= Clock::duration::zero()) return false;
    const SafeRegion safe(call.thread());
    std::this_thread::sleep_for(std::min(pause, left));
  }
}

}  // namespace classload::vm
