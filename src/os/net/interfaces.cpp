#include "os/net/interfaces.hpp"

#include <ifaddrs.h>
#include <net/if.h>
#include <netpacket/packet.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <bit>
#include <memory>

#include "os/descriptor.hpp"
#include "os/net/system_address.hpp"

namespace classload::os {
namespace {

NetworkInterface& interfaceFor(const ifaddrs& entry, std::vector<NetworkInterface>& all) {
  const std::string_view label = entry.ifa_name;
  const std::string name(label.substr(0, label.find(':')));
  if (const auto known = std::ranges::find(all, name, &NetworkInterface::name); known != all.end()) return *known;
  const auto has = [&](unsigned flags) { return (entry.ifa_flags & flags) == flags; };
  all.push_back({name, static_cast<int>(::if_nametoindex(name.c_str())), has(IFF_UP | IFF_RUNNING), has(IFF_LOOPBACK),
                 has(IFF_POINTOPOINT), has(IFF_MULTICAST)});
  return all.back();
}

void addAddressOf(const ifaddrs& entry, NetworkInterface& interface) {
  if (entry.ifa_addr != nullptr && entry.ifa_addr->sa_family == AF_PACKET) {
    const auto& link = *reinterpret_cast<const sockaddr_ll*>(entry.ifa_addr);
    const auto bytes = std::span(link.sll_addr).first(std::min<std::size_t>(link.sll_halen, sizeof link.sll_addr));
    if (std::ranges::count(bytes, 0) != std::ssize(bytes)) interface.hardwareAddress.assign(bytes.begin(), bytes.end());
  }
  const std::optional<Endpoint> found = endpointOf(entry.ifa_addr);
  if (!found) return;
  InterfaceAddress address{found->address};
  const IpAddress mask = endpointOf(entry.ifa_netmask).value_or(Endpoint{}).address;
  for (const std::uint8_t byte : mask.raw()) address.prefixLength += std::popcount(byte);
  if ((entry.ifa_flags & IFF_BROADCAST) != 0) {
    if (const std::optional<Endpoint> broadcast = endpointOf(entry.ifa_broadaddr))
      address.broadcast = broadcast->address;
  }
  interface.addresses.push_back(address);
}

}  // namespace

Answer<std::vector<NetworkInterface>> networkInterfaces() {
  ifaddrs* first = nullptr;
  Answer<std::vector<NetworkInterface>> answer{retrying([&] { return ::getifaddrs(&first); })};
  const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> list(first, ::freeifaddrs);
  for (const ifaddrs* each = first; each != nullptr; each = each->ifa_next)
    addAddressOf(*each, interfaceFor(*each, answer.value));
  std::erase_if(answer.value, [](const NetworkInterface& each) { return each.addresses.empty(); });
  return answer;
}

Result largestPacketOf(const std::string& interfaceName) {
  const Descriptor socket(openSocket(AF_INET, SOCK_DGRAM, 0));
  if (!socket) return -errno;
  ifreq request{};
  interfaceName.copy(request.ifr_name, sizeof request.ifr_name - 1);
  return retrying([&] { return ::ioctl(socket.get(), SIOCGIFMTU, &request) == 0 ? request.ifr_mtu : -1; });
}

}  // namespace classload::os
