#include "base/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "base/spin_lock.hpp"
#include "os/resources.hpp"
#include "os/system_thread.hpp"

namespace classload::vm {
namespace {

/// The indexes that are left to one thread. Neighbours share a jar and their supertypes, so threads that keep far apart
/// seldom wait for each other.
class alignas(64) Stretch {
 public:
  struct Range {
    std::size_t next = 0;
    std::size_t end = 0;
  };

  void assign(Range range) {
    const std::lock_guard guard(lock_);
    left_ = range;
  }

  std::optional<std::size_t> takeFirst() {
    const std::lock_guard guard(lock_);
    return left_.next < left_.end ? std::optional(left_.next++) : std::nullopt;
  }

  Range takeLaterHalf() {
    const std::lock_guard guard(lock_);
    const std::size_t middle = std::midpoint(left_.next, left_.end);
    return {middle, std::exchange(left_.end, middle)};
  }

 private:
  SpinLock lock_;
  Range left_;
};

/// A thread that is done with its own stretch takes over half of another.
std::optional<std::size_t> nextIndex(std::vector<Stretch>& stretches, std::size_t own) {
  if (const std::optional<std::size_t> index = stretches[own].takeFirst()) return index;
  for (std::size_t step = 1; step < stretches.size(); ++step) {
    const Stretch::Range taken = stretches[(own + step) % stretches.size()].takeLaterHalf();
    if (taken.next == taken.end) continue;
    stretches[own].assign({taken.next + 1, taken.end});
    return taken.next;
  }
  return std::nullopt;
}

}  // namespace

void forEachInParallel(std::size_t count, unsigned jobs,
                       const std::function<void(std::size_t, std::size_t)>& onProgress,
                       FunctionRef<void(std::size_t)> work) {
  if (jobs == 0) jobs = os::usableProcessors();
  std::vector<Stretch> stretches(std::min<std::size_t>(jobs, count));
  for (std::size_t each = 0; each < stretches.size(); ++each) {
    stretches[each].assign({count * each / stretches.size(), count * (each + 1) / stretches.size()});
  }
  std::atomic<bool> failed{false};
  std::mutex mutex;
  std::size_t done = 0;
  std::exception_ptr failure;

  const auto guarded = [&](FunctionRef<void()> action) {
    try {
      action();
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };
  const auto workFrom = [&](std::size_t own) {
    while (!failed) {
      const std::optional<std::size_t> index = nextIndex(stretches, own);
      if (!index) return;
      work(*index);
      if (!onProgress) continue;
      const std::lock_guard guard(mutex);
      onProgress(++done, count);
    }
  };

  std::vector<os::SystemThread> helpers;
  guarded([&] {
    for (std::size_t own = 1; own < stretches.size(); ++own) {
      helpers.emplace_back([&, own] { guarded([&] { workFrom(own); }); });
    }
    if (!stretches.empty()) workFrom(0);
  });
  for (os::SystemThread& helper : helpers) helper.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace classload::vm
