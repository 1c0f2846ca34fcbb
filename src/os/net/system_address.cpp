#include "os/net/system_address.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <cstring>

namespace classload::os {
namespace {

static_assert(SystemAddress::kMostBytes == sizeof(sockaddr_storage));

template <class Specific>
SystemAddress generalAddress(const Specific& specific) {
  SystemAddress address{.length = sizeof specific};
  std::memcpy(&address.storage, &specific, sizeof specific);
  return address;
}

template <class Specific>
Specific specificAddress(const void* general) {
  Specific specific{};
  std::memcpy(&specific, general, sizeof specific);
  return specific;
}

}  // namespace

SystemAddress SystemAddress::of(const Endpoint& endpoint, int family) {
  const IpAddress& address = endpoint.address;
  if (family == AF_INET && address.isVersion4()) {
    sockaddr_in version4{};
    version4.sin_family = AF_INET;
    version4.sin_port = htons(endpoint.port);
    std::memcpy(&version4.sin_addr, address.raw().data(), sizeof version4.sin_addr);
    return generalAddress(version4);
  }
  sockaddr_in6 version6{};
  version6.sin6_family = AF_INET6;
  version6.sin6_port = htons(endpoint.port);
  version6.sin6_scope_id = address.scope;
  if (!address.isWildcard()) std::memcpy(&version6.sin6_addr, address.bytes.data(), address.bytes.size());
  return generalAddress(version6);
}

SystemAddress SystemAddress::ofPath(const std::string& path) {
  sockaddr_un local{};
  if (path.size() >= sizeof local.sun_path) return {.length = 0};
  local.sun_family = AF_UNIX;
  path.copy(local.sun_path, path.size());
  return generalAddress(local);
}

std::string SystemAddress::path() const {
  const auto local = specificAddress<sockaddr_un>(&storage);
  if (local.sun_family != AF_UNIX) return {};
  return {local.sun_path, ::strnlen(local.sun_path, sizeof local.sun_path)};
}

std::optional<Endpoint> endpointOf(const sockaddr* address) {
  if (address == nullptr) return std::nullopt;
  const auto family = specificAddress<sa_family_t>(address);
  if (family == AF_INET) {
    const auto version4 = specificAddress<sockaddr_in>(address);
    return Endpoint{IpAddress::ofVersion4(ntohl(version4.sin_addr.s_addr)), ntohs(version4.sin_port)};
  }
  if (family != AF_INET6) return std::nullopt;
  const auto version6 = specificAddress<sockaddr_in6>(address);
  return Endpoint{IpAddress::of(version6.sin6_addr.s6_addr, version6.sin6_scope_id), ntohs(version6.sin6_port)};
}

int familyOf(int socket) {
  int family = AF_UNSPEC;
  socklen_t length = sizeof family;
  ::getsockopt(socket, SOL_SOCKET, SO_DOMAIN, &family, &length);
  return family;
}

}  // namespace classload::os
