#pragma once

#include <classload/permissions.hpp>

#include <string>
#include <vector>

#include "os/net/ip_address.hpp"

namespace classload::vm {

/// One entry of Permissions::connect or Permissions::listen. docs/network.md has the forms.
struct NetworkRule {
  enum class Kind : std::uint8_t { Everything, AnyHost, Name, Block, Path };

  Kind kind = Kind::Everything;
  /// A name in its canonical form, or the path of a Unix-domain socket or of a folder.
  std::string text{};
  /// A single address is a block with a prefix of 128 bits. IPv4 counts as in its mapped form.
  os::IpAddress block{};
  int prefixLength = 128;
  std::uint16_t firstPort = 0;
  std::uint16_t lastPort = UINT16_MAX;

  bool coversPort(std::uint16_t port) const { return firstPort <= port && port <= lastPort; }
  /// As far as that can be told with no look-up.
  bool coversAddress(const os::IpAddress& address) const;
  /// Whether it stands for hosts that it does not list one by one.
  bool coversUnlistedHosts() const;
};

struct NetworkRules {
  /// Throws an Error that names the first malformed entry.
  explicit NetworkRules(const Permissions& permissions);

  std::vector<NetworkRule> connect;
  std::vector<NetworkRule> listen;
};

/// In lower case, with no dot at the end.
std::string canonicalHostName(std::string_view name);

}  // namespace classload::vm
