#include "jdk/net/resolver.hpp"

#include <algorithm>
#include <atomic>
#include <system_error>

#include "base/errors.hpp"
#include "jdk/io/open_file.hpp"
#include "jdk/net/network_rules.hpp"
#include "os/net/readiness.hpp"
#include "os/system_thread.hpp"

namespace classload::vm {
namespace {

constexpr long kMostLookUpsUnderWay = 1024;
/// Under `java` a look-up ignores interrupts, so a thread that has one pending still gets a quick answer.
constexpr std::chrono::milliseconds kUninterruptibleTime{100};
/// A name's addresses may change while a program still has the earlier ones.
constexpr std::size_t kMostAddressesRemembered = 256;

/// All that the asking thread touches. It may outlive the Runtime.
struct LookUp {
  std::shared_ptr<const bool> share;
  os::Descriptor doneEvent;
  std::atomic<bool> isDone{false};
  os::HostRecord answer;
};

}  // namespace

os::HostRecord Resolver::ask(Thread& thread, const std::function<os::HostRecord()>& question) {
  if (underWay_.use_count() > kMostLookUpsUnderWay) return {.failure = "too many look-ups are under way"};
  const SystemResult event = os::openEventCounter();
  if (event < 0) return {.failure = describeFailure(event)};
  const auto lookUp = std::make_shared<LookUp>();
  lookUp->share = underWay_;
  lookUp->doneEvent = os::Descriptor(static_cast<int>(event));
  os::SystemThread asker;
  try {
    asker = os::SystemThread([lookUp, question] {
      os::blockAsynchronousSignals();
      try {
        lookUp->answer = question();
      } catch (const std::bad_alloc&) {
        lookUp->answer.failure = "out of memory";
      }
      lookUp->isDone = true;
      os::raiseEventCounter(lookUp->doneEvent.get());
    });
  } catch (const std::system_error& error) {
    return {.failure = error.what()};
  }
  const auto isDone = [&] { return lookUp->isDone.load(); };
  for (const Deadline slowFrom = Clock::now() + kUninterruptibleTime; !isDone();) {
    const bool isSlow = Clock::now() >= slowFrom;
    // The JDK would keep an UnknownHostException in its cache, for every plug-in.
    if (isSlow && hasInterruptStatus(thread))
      throwJava("java.io.InterruptedIOException", "the look-up was interrupted");
    thread.waitForDescriptor({.descriptor = lookUp->doneEvent.get(), .wantsInput = true}, nullptr, isDone,
                             isSlow ? kNever : slowFrom);
  }
  systemCall(thread, [&] { asker.join(); });
  return std::move(lookUp->answer);
}

os::HostRecord Resolver::addressesOf(Thread& thread, const std::string& name) {
  os::HostRecord record = ask(thread, [name] { return os::resolveName(name); });
  const std::lock_guard lock(mutex_);
  const auto found = watched_.find(canonicalHostName(name));
  if (found == watched_.end()) return record;
  std::vector<os::IpAddress>& known = found->second;
  for (const os::IpAddress& address : record.addresses) {
    std::erase(known, address);
    if (known.size() == kMostAddressesRemembered) known.erase(known.begin());
    known.push_back(address);
  }
  return record;
}

os::HostRecord Resolver::nameOf(Thread& thread, const os::IpAddress& address) {
  return ask(thread, [address] { return os::resolveAddress(address); });
}

void Resolver::watch(const std::string& name) {
  const std::lock_guard lock(mutex_);
  watched_.try_emplace(name);
}

bool Resolver::hasGiven(const std::string& watchedName, const os::IpAddress& address) const {
  const std::lock_guard lock(mutex_);
  const auto found = watched_.find(watchedName);
  return found != watched_.end() && std::ranges::count(found->second, address) != 0;
}

}  // namespace classload::vm
