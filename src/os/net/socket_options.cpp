#include "os/net/socket_options.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "os/net/system_address.hpp"

namespace classload::os {
namespace {

template <class T>
Answer<T> readOption(int socket, SocketOption option) {
  Answer<T> answer;
  socklen_t length = sizeof(T);
  answer.result = retrying([&] { return ::getsockopt(socket, option.level, option.name, &answer.value, &length); });
  return answer;
}

template <class T>
Result writeOption(int socket, SocketOption option, const T& value) {
  return retrying([&] { return ::setsockopt(socket, option.level, option.name, &value, sizeof value); });
}

bool isOfSocketLevel(SocketOption option, int name) { return option.level == SOL_SOCKET && option.name == name; }

constexpr SocketOption kDiscovery4{IPPROTO_IP, IP_MTU_DISCOVER};
constexpr SocketOption kDiscovery6{IPPROTO_IPV6, IPV6_MTU_DISCOVER};

in_addr asVersion4(const IpAddress& address) {
  in_addr number{};
  std::memcpy(&number, address.raw().data(), sizeof number);
  return number;
}

sockaddr_storage asVersion6(const IpAddress& address) {
  return std::bit_cast<sockaddr_storage>(SystemAddress::of({address}, AF_INET6).storage);
}

Result changeMembership4(int socket, MembershipChange change, const Membership& membership) {
  const in_addr interface { htonl(membership.interface) };
  if (!membership.source) {
    const int name = change == MembershipChange::Join ? IP_ADD_MEMBERSHIP : IP_DROP_MEMBERSHIP;
    return writeOption(socket, {IPPROTO_IP, name}, ip_mreq{asVersion4(membership.group), interface});
  }
  constexpr std::array kNames{IP_ADD_SOURCE_MEMBERSHIP, IP_DROP_SOURCE_MEMBERSHIP, IP_BLOCK_SOURCE, IP_UNBLOCK_SOURCE};
  ip_mreq_source request{};
  request.imr_multiaddr = asVersion4(membership.group);
  request.imr_interface = interface;
  request.imr_sourceaddr = asVersion4(*membership.source);
  return writeOption(socket, {IPPROTO_IP, kNames.at(static_cast<std::size_t>(change))}, request);
}

Result changeMembership6(int socket, MembershipChange change, const Membership& membership) {
  const sockaddr_storage group = asVersion6(membership.group);
  if (!membership.source) {
    const int name = change == MembershipChange::Join ? MCAST_JOIN_GROUP : MCAST_LEAVE_GROUP;
    return writeOption(socket, {IPPROTO_IPV6, name}, group_req{membership.interface, group});
  }
  constexpr std::array kNames{MCAST_JOIN_SOURCE_GROUP, MCAST_LEAVE_SOURCE_GROUP, MCAST_BLOCK_SOURCE,
                              MCAST_UNBLOCK_SOURCE};
  const group_source_req request{membership.interface, group, asVersion6(*membership.source)};
  return writeOption(socket, {IPPROTO_IPV6, kNames.at(static_cast<std::size_t>(change))}, request);
}

}  // namespace

SocketOption numbersOf(NamedOption option) {
  switch (option) {
    case NamedOption::ReuseAddress: return {SOL_SOCKET, SO_REUSEADDR};
    case NamedOption::KeepAliveProbes: return {IPPROTO_TCP, TCP_KEEPCNT};
    case NamedOption::KeepAliveIdleTime: return {IPPROTO_TCP, TCP_KEEPIDLE};
    case NamedOption::KeepAliveInterval: return {IPPROTO_TCP, TCP_KEEPINTVL};
    case NamedOption::QuickAcknowledgement: return {IPPROTO_TCP, TCP_QUICKACK};
    case NamedOption::IncomingNapiId: return {SOL_SOCKET, SO_INCOMING_NAPI_ID};
    case NamedOption::HopLimit4: return {IPPROTO_IP, IP_TTL};
    case NamedOption::HopLimit6: return {IPPROTO_IPV6, IPV6_UNICAST_HOPS};
    case NamedOption::MulticastInterface6: break;
  }
  return {IPPROTO_IPV6, IPV6_MULTICAST_IF};
}

Answer<int> socketOption(int socket, SocketOption option) {
  if (isOfSocketLevel(option, SO_LINGER)) {
    const Answer<linger> setting = readOption<linger>(socket, option);
    return {setting.result, setting.value.l_onoff != 0 ? setting.value.l_linger : -1};
  }
  Answer<int> answer = readOption<int>(socket, option);
  if (isOfSocketLevel(option, SO_SNDBUF) || isOfSocketLevel(option, SO_RCVBUF)) answer.value /= 2;
  return answer;
}

Result setSocketOption(int socket, SocketOption option, int value) {
  if (isOfSocketLevel(option, SO_LINGER))
    return writeOption(socket, option, linger{value >= 0 ? 1 : 0, std::max(value, 0)});
  // An IPv6 socket sends IPv4 packets too.
  if (option.level == IPPROTO_IPV6 && option.name == IPV6_TCLASS) writeOption(socket, {IPPROTO_IP, IP_TOS}, value);
  return writeOption(socket, option, value);
}

Answer<bool> forbidsFragments(int socket, bool isVersion6) {
  const Answer<int> mode = readOption<int>(socket, isVersion6 ? kDiscovery6 : kDiscovery4);
  return {mode.result, mode.value == IP_PMTUDISC_DO};
}

Result forbidFragments(int socket, bool isVersion6, bool forbids) {
  const int mode = forbids ? IP_PMTUDISC_DO : IP_PMTUDISC_DONT;
  const Result result = writeOption(socket, kDiscovery4, mode);
  return result >= 0 && isVersion6 ? writeOption(socket, kDiscovery6, mode) : result;
}

Answer<PeerCredentials> peerCredentials(int socket) {
  const Answer<ucred> peer = readOption<ucred>(socket, {SOL_SOCKET, SO_PEERCRED});
  if (peer.succeeded() && peer.value.uid == static_cast<uid_t>(-1)) return {-ENOTCONN};
  return {peer.result, {peer.value.uid, peer.value.gid}};
}

Answer<std::uint32_t> multicastInterface4(int socket) {
  const Answer<in_addr> address = readOption<in_addr>(socket, {IPPROTO_IP, IP_MULTICAST_IF});
  return {address.result, ntohl(address.value.s_addr)};
}

Result setMulticastInterface4(int socket, std::uint32_t address) {
  return writeOption(socket, {IPPROTO_IP, IP_MULTICAST_IF}, in_addr{htonl(address)});
}

Result changeMembership(int socket, MembershipChange change, const Membership& membership) {
  return (membership.group.isVersion4() ? changeMembership4 : changeMembership6)(socket, change, membership);
}

}  // namespace classload::os
