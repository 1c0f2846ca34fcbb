#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "os/net/resolver.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

/// Asks the system's resolver on a thread of its own, so that a limit or a stop can end the wait. It checks no
/// permission. Thread-safe.
class Resolver {
 public:
  os::HostRecord addressesOf(Thread& thread, const std::string& name);
  os::HostRecord nameOf(Thread& thread, const os::IpAddress& address);

  /// From now on, remembers the latest addresses that look-ups give for the name, which is in its canonical form.
  void watch(const std::string& name);
  bool hasGiven(const std::string& watchedName, const os::IpAddress& address) const;

 private:
  os::HostRecord ask(Thread& thread, const std::function<os::HostRecord()>& question);

  /// Each look-up holds a share until the system has answered, even if nobody waits for that any more.
  std::shared_ptr<const bool> underWay_ = std::make_shared<const bool>();
  mutable std::mutex mutex_;
  std::unordered_map<std::string, std::vector<os::IpAddress>> watched_;
};

}  // namespace classload::vm
