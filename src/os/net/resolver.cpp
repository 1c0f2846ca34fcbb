#include "os/net/resolver.hpp"

#include <netdb.h>

#include <algorithm>
#include <memory>

#include "os/net/system_address.hpp"

namespace classload::os {

HostRecord resolveName(const std::string& name) {
  if (name.find('\0') != std::string::npos) return {.failure = ::gai_strerror(EAI_NONAME)};
  addrinfo wanted{};
  wanted.ai_socktype = SOCK_STREAM;
  addrinfo* first = nullptr;
  const int error = ::getaddrinfo(name.c_str(), nullptr, &wanted, &first);
  if (error != 0) return {.failure = ::gai_strerror(error)};
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> list(first, ::freeaddrinfo);
  HostRecord record;
  for (const addrinfo* each = first; each != nullptr; each = each->ai_next) {
    const std::optional<Endpoint> found = endpointOf(each->ai_addr);
    if (found && std::ranges::count(record.addresses, found->address) == 0) record.addresses.push_back(found->address);
  }
  return record;
}

HostRecord resolveAddress(const IpAddress& address) {
  const SystemAddress asked = SystemAddress::of({address}, AF_INET);
  std::array<char, NI_MAXHOST> name{};
  const int error = ::getnameinfo(asked.get(), asked.length, name.data(), name.size(), nullptr, 0, NI_NAMEREQD);
  if (error != 0) return {.failure = ::gai_strerror(error)};
  return {.name = name.data()};
}

}  // namespace classload::os
