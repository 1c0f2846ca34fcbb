#include "api/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <boost/thread/thread_only.hpp>
#include <mutex>
#include <vector>

namespace classload::vm {
namespace {

/// Neighbours in a jar share their supertypes, so threads that take runs of them seldom wait for each other.
constexpr std::size_t kLongestRun = 64;

}  // namespace

void forEachInParallel(std::size_t count, unsigned jobs,
                       const std::function<void(std::size_t, std::size_t)>& onProgress,
                       FunctionRef<void(std::size_t)> work) {
  if (jobs == 0) jobs = std::max(1U, boost::thread::hardware_concurrency());
  const std::size_t run = std::clamp<std::size_t>(count / jobs / 4, 1, kLongestRun);
  std::atomic<std::size_t> next{0};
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
  const auto takeRuns = [&] {
    for (std::size_t first = next.fetch_add(run); first < count && !failed; first = next.fetch_add(run)) {
      for (std::size_t index = first; index < std::min(first + run, count) && !failed; ++index) {
        work(index);
        if (!onProgress) continue;
        const std::lock_guard guard(mutex);
        onProgress(++done, count);
      }
    }
  };

  std::vector<boost::thread> helpers;
  guarded([&] {
    while (helpers.size() + 1 < std::min<std::size_t>(jobs, count)) helpers.emplace_back([&] { guarded(takeRuns); });
    takeRuns();
  });
  const boost::this_thread::disable_interruption uninterrupted;
  for (boost::thread& helper : helpers) helper.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace classload::vm
