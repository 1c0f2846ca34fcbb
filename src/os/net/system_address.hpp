#pragma once

#include <array>
#include <cstddef>
#include <string>

#include "os/net/ip_address.hpp"

struct sockaddr;

// Only for os/net.
namespace classload::os {

/// A `sockaddr` of any family. As it is made, it has room for a system call to fill.
struct SystemAddress {
  static constexpr unsigned kMostBytes = 128;

  alignas(std::uint64_t) std::array<std::byte, kMostBytes> storage{};
  unsigned length = kMostBytes;

  /// For a socket of that family. IPv4's wildcard becomes that of both versions on an IPv6 socket.
  static SystemAddress of(const Endpoint& endpoint, int family);
  /// Its length is 0, which every system call refuses, if the path is too long.
  static SystemAddress ofPath(const std::string& path);

  sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage); }
  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&storage); }
  /// Empty for a Unix-domain socket that has no name.
  std::string path() const;
};

/// Nullopt for null, and for the other families.
std::optional<Endpoint> endpointOf(const sockaddr* address);
int familyOf(int socket);

}  // namespace classload::os
