#include "os/fork.hpp"

#include <pthread.h>

#include <atomic>
#include <new>

namespace classload::os {
namespace {

struct Abandoned {
  std::shared_ptr<const void> object;
  Abandoned* next;
};

// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables): a fork is an event of the whole process
constinit std::mutex heldAcrossFork;
/// Only a child that still has a single thread changes it.
constinit std::uint32_t forksSoFar = 0;
constinit std::atomic<Abandoned*> lastAbandoned{nullptr};
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

void beforeFork() { heldAcrossFork.lock(); }
void afterForkInParent() { heldAcrossFork.unlock(); }
void afterForkInChild() {
  ++forksSoFar;
  heldAcrossFork.unlock();
}

[[maybe_unused]] const int kWatchesForks = ::pthread_atfork(beforeFork, afterForkInParent, afterForkInChild);

}  // namespace

ProcessStamp::ProcessStamp() : forks_(forksSoFar) {}

bool ProcessStamp::isInherited() const { return forks_ != forksSoFar; }

void abandon(std::shared_ptr<const void> inherited) noexcept {
  if (auto* entry = new (std::nothrow) Abandoned{}) {
    entry->object = std::move(inherited);
    entry->next = lastAbandoned.exchange(entry);
  } else {
    alignas(Abandoned) std::byte neverDestroyed[sizeof(Abandoned)];
    new (neverDestroyed) Abandoned{std::move(inherited), nullptr};
  }
}

std::mutex& processMutex() { return heldAcrossFork; }

bool callInForkedChildren(void (*action)()) { return ::pthread_atfork(nullptr, nullptr, action) == 0; }

}  // namespace classload::os
