#pragma once

#include <string>
#include <vector>

#include "os/net/ip_address.hpp"
#include "os/result.hpp"

namespace classload::os {

struct InterfaceAddress {
  IpAddress address{};
  int prefixLength = 0;
  std::optional<IpAddress> broadcast{};
};

struct NetworkInterface {
  std::string name{};
  int index = 0;
  bool isUp = false;
  bool isLoopback = false;
  bool isPointToPoint = false;
  bool supportsMulticast = false;
  /// Empty if it has none.
  std::vector<std::uint8_t> hardwareAddress{};
  std::vector<InterfaceAddress> addresses{};
};

/// Those that have an IP address. The addresses of an alias such as eth0:1 count as its interface's.
Answer<std::vector<NetworkInterface>> networkInterfaces();
/// The MTU.
Result largestPacketOf(const std::string& interfaceName);

}  // namespace classload::os
