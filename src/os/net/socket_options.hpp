#pragma once

#include "os/net/ip_address.hpp"
#include "os/result.hpp"

namespace classload::os {

/// As setsockopt() numbers it.
struct SocketOption {
  int level;
  int name;
};

/// Options that the JDK has no numbers for.
enum class NamedOption : std::uint8_t {
  ReuseAddress,
  KeepAliveProbes,
  KeepAliveIdleTime,
  KeepAliveInterval,
  QuickAcknowledgement,
  IncomingNapiId,
  HopLimit4,
  HopLimit6,
  MulticastInterface6,
};
SocketOption numbersOf(NamedOption option);

/// SO_LINGER is a time, or -1 for off. The size of a buffer is what was asked for, which Linux doubles.
Answer<int> socketOption(int socket, SocketOption option);
Result setSocketOption(int socket, SocketOption option, int value);

Answer<bool> forbidsFragments(int socket, bool isVersion6);
Result forbidFragments(int socket, bool isVersion6, bool forbids);

struct PeerCredentials {
  std::uint32_t user = 0;
  std::uint32_t group = 0;
};
Answer<PeerCredentials> peerCredentials(int socket);

/// The interface that IPv4 multicasts leave by, as its address in the machine's byte order.
Answer<std::uint32_t> multicastInterface4(int socket);
Result setMulticastInterface4(int socket, std::uint32_t address);

enum class MembershipChange : std::uint8_t { Join, Leave, Block, Unblock };
struct Membership {
  IpAddress group{};
  /// The address of the interface for IPv4, and its index for IPv6.
  std::uint32_t interface = 0;
  /// Nullopt for every source.
  std::optional<IpAddress> source{};
};
Result changeMembership(int socket, MembershipChange change, const Membership& membership);

}  // namespace classload::os
