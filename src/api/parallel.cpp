#include "api/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <boost/thread/thread_only.hpp>
#include <mutex>
#include <vector>

namespace classload::vm {
namespace {

/// The indexes that one thread starts on. Neighbours share a jar and their supertypes, so threads that keep far apart
/// seldom wait for each other.
struct alignas(64) Stretch {
  std::atomic<std::size_t> next{0};
  std::size_t end = 0;
};

}  // namespace

void forEachInParallel(std::size_t count, unsigned jobs,
                       const std::function<void(std::size_t, std::size_t)>& onProgress,
                       FunctionRef<void(std::size_t)> work) {
  if (jobs == 0) jobs = std::max(1U, boost::thread::hardware_concurrency());
  std::vector<Stretch> stretches(std::min<std::size_t>(jobs, count));
  for (std::size_t each = 0; each < stretches.size(); ++each) {
    stretches[each].next = count * each / stretches.size();
    stretches[each].end = count * (each + 1) / stretches.size();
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
  // A thread that is done with its own stretch helps with the others.
  const auto workFrom = [&](std::size_t own) {
    for (std::size_t step = 0; step < stretches.size(); ++step) {
      Stretch& stretch = stretches[(own + step) % stretches.size()];
      for (std::size_t index = stretch.next++; index < stretch.end && !failed; index = stretch.next++) {
        work(index);
        if (!onProgress) continue;
        const std::lock_guard guard(mutex);
        onProgress(++done, count);
      }
    }
  };

  std::vector<boost::thread> helpers;
  guarded([&] {
    for (std::size_t own = 1; own < stretches.size(); ++own) {
      helpers.emplace_back([&, own] { guarded([&] { workFrom(own); }); });
    }
    workFrom(0);
  });
  const boost::this_thread::disable_interruption uninterrupted;
  for (boost::thread& helper : helpers) helper.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace classload::vm
