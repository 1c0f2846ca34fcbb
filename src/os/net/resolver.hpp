#pragma once

#include <string>
#include <vector>

#include "os/net/ip_address.hpp"

// The system's resolver. It may ask the network, take many seconds, and cannot be interrupted.
namespace classload::os {

struct HostRecord {
  std::string name{};
  std::vector<IpAddress> addresses{};
  /// Why there is no answer; empty if there is one.
  std::string failure{};
};

/// Gives the addresses, in the system's order.
HostRecord resolveName(const std::string& name);
/// Gives the name.
HostRecord resolveAddress(const IpAddress& address);

}  // namespace classload::os
