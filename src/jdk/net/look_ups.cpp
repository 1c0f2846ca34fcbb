// InetAddress: names, addresses and isReachable().

#include <algorithm>

#include "base/errors.hpp"
#include "jdk/io/refusals.hpp"
#include "jdk/net/net_natives.hpp"
#include "os/identity.hpp"
#include "os/net/socket_options.hpp"
#include "os/net/sockets.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

// java.net.spi.InetAddressResolver.LookupPolicy
constexpr std::int32_t kWantsVersion4 = 1;
constexpr std::int32_t kWantsVersion6 = 2;
constexpr std::int32_t kVersion4First = 4;
constexpr std::int32_t kVersion6First = 8;

std::string ownHostName() { return os::hostName().value_or("localhost"); }

Ref localHostName(Thread& thread) { return newString(thread, ownHostName()); }

Ref newAddressArray(Thread& thread, const std::vector<os::IpAddress>& addresses, Ref name) {
  std::vector<Ref> objects;
  objects.reserve(addresses.size());
  for (const os::IpAddress& address : addresses) objects.push_back(newInetAddress(thread, address, name));
  return newArrayOf(thread, "java/net/InetAddress", objects);
}

/// Code that may not ask the resolver for a name still finds this machine, at loopback.
Ref answerWithoutResolver(Thread& thread, Ref name) {
  const std::string given = toUtf8(name);
  const std::string wanted = canonicalHostName(given);
  if (wanted == "localhost" || wanted == canonicalHostName(ownHostName()))
    return newAddressArray(thread, {os::IpAddress::loopback4()}, name);
  const std::string detail = concat("looking up ", given, " needs the permission \"connect\"");
  refuseSilently(thread, detail, given);
  throwJava("java.net.UnknownHostException", detail);
}

/// The JDK's cache serves all plug-ins, so one that is refused must neither read it nor leave its failure there.
Slot lookUpThroughCache(Thread& thread, const NativeCall& call, Ref name) {
  if (networkGuard(thread).allowsLookUp(thread, toUtf8(requireNonNull(name)))) return call.finishInBytecode(thread);
  return Slot::of(answerWithoutResolver(thread, name));
}

Ref lookUpByPolicy(Thread& thread, Ref /*implementation*/, Ref name, std::int32_t policy) {
  const std::string wanted = toUtf8(requireNonNull(name));
  if (!networkGuard(thread).allowsLookUp(thread, wanted)) return answerWithoutResolver(thread, name);
  os::HostRecord record = Network::of(thread).resolver.addressesOf(thread, wanted);
  const auto has = [&](std::int32_t flag) { return (policy & flag) != 0; };
  std::vector<os::IpAddress> first;
  std::vector<os::IpAddress> last;
  for (const os::IpAddress& address : record.addresses) {
    if (!has(address.isVersion4() ? kWantsVersion4 : kWantsVersion6)) continue;
    (has(address.isVersion4() ? kVersion6First : kVersion4First) ? last : first).push_back(address);
  }
  first.insert(first.end(), last.begin(), last.end());
  if (first.empty()) {
    throwJava("java.net.UnknownHostException",
              concat(wanted, ": ", record.failure.empty() ? "No address associated with hostname" : record.failure));
  }
  return newAddressArray(thread, first, name);
}

Ref lookUpVersion4(Thread& thread, Ref implementation, Ref name) {
  return lookUpByPolicy(thread, implementation, name, kWantsVersion4);
}

/// JDK 17 keeps `java.net.preferIPv6Addresses` in a field: 0 for false, 1 for true, and 2 for the system's order.
Ref lookUpByPreference(Thread& thread, Ref implementation, Ref name) {
  constexpr std::array kOrders{kVersion4First, kVersion6First, 0};
  const auto preference =
      getStatic<std::int32_t>(thread, initializedBootClass(thread, "java/net/InetAddress"), "preferIPv6Address");
  return lookUpByPolicy(thread, implementation, name, kWantsVersion4 | kWantsVersion6 | kOrders.at(preference));
}

/// On a failure, the JDK shows the address in digits.
Ref lookUpName(Thread& thread, Ref /*implementation*/, Ref bytes) {
  if (!networkGuard(thread).allowsAnyLookUp(thread)) throwJava("java.net.UnknownHostException");
  const os::HostRecord record = Network::of(thread).resolver.nameOf(thread, ipAddressOfBytes(bytes));
  if (!record.failure.empty()) throwJava("java.net.UnknownHostException", record.failure);
  return newString(thread, record.name);
}

/// As `java` does without privileges: a host that takes or refuses a connection to the echo port is there.
bool answersOnEchoPort(Thread& thread, os::IpAddress address, std::int32_t timeout, Ref source,
                       std::int32_t sourceScope, std::int32_t hops) {
  constexpr std::uint16_t kEchoPort = 7;
  const os::Endpoint remote = networkGuard(thread).requireConnect(thread, {address, kEchoPort});
  OpenFiles& files = OpenFiles::of(thread);
  const std::int32_t number = orSocketException(files.adoptFor(thread, ownerOfNewFiles(thread), "a socket", [&] {
    return os::openIpSocket(os::Transport::Tcp, !address.isVersion4());
  }));
  const ScopeExit close([&] { files.close(thread, number); });
  const InUse<OpenFile> socket = socketNumbered(thread, number);
  const os::NamedOption limit = address.isVersion4() ? os::NamedOption::HopLimit4 : os::NamedOption::HopLimit6;
  if (hops > 0) os::setSocketOption(socket->descriptor(), os::numbersOf(limit), hops);
  if (source != nullptr) {
    os::Endpoint local{ipAddressOfBytes(source)};
    local.address.scope = std::max(sourceScope, 0);
    orSocketException(os::bindSocket(socket->descriptor(), local));
  }
  SystemResult result = os::connectSocket(socket->descriptor(), remote);
  for (const Deadline deadline = afterMilliseconds(timeout); result == -EINPROGRESS;) {
    socket->failIfAskedToEnd(thread);
    if (socket->awaitOutput(thread, deadline)) {
      result = os::takeSocketError(socket->descriptor());
    } else if (socket->isClosed() || Clock::now() >= deadline) {
      return false;
    }
  }
  return result >= 0 || result == -ECONNREFUSED;
}

bool isReachable4(Thread& thread, Ref /*implementation*/, Ref bytes, std::int32_t timeout, Ref source,
                  std::int32_t hops) {
  return answersOnEchoPort(thread, ipAddressOfBytes(bytes), timeout, source, 0, hops);
}

bool isReachable6(Thread& thread, Ref /*implementation*/, Ref bytes, std::int32_t scope, std::int32_t timeout,
                  Ref source, std::int32_t hops, std::int32_t sourceScope) {
  os::IpAddress address = ipAddressOfBytes(bytes);
  address.scope = std::max(scope, 0);
  return answersOnEchoPort(thread, address, timeout, source, sourceScope, hops);
}

}  // namespace

void addLookUpNatives(NativeTable& natives) {
  natives.addIfNative("java/net/InetAddress", {
                                                  {"init", native<nothingToDo>},
                                                  {"isIPv4Available", native<always<true>>, since(21)},
                                                  {"isIPv6Supported", native<usesVersion6>, since(21)},
                                              });
  natives.add("java/net/InetAddress", {{"getAllByName0", patch<lookUpThroughCache>}});
  natives.addIfNative("java/net/InetAddressImplFactory", {{"isIPv6Supported", native<usesVersion6>, upTo(17)}});
  natives.addIfNative("java/net/Inet4Address", {{"init", native<nothingToDo>}});
  natives.addIfNative("java/net/Inet6Address", {{"init", native<nothingToDo>}});
  natives.addIfNative("java/net/Inet4AddressImpl", {
                                                       {"getLocalHostName", native<localHostName>},
                                                       {"lookupAllHostAddr", native<lookUpVersion4>},
                                                       {"getHostByAddr", native<lookUpName>},
                                                       {"isReachable", native<isReachable4>},
                                                   });
  natives.addIfNative("java/net/Inet6AddressImpl", {
                                                       {"getLocalHostName", native<localHostName>},
                                                       {"lookupAllHostAddr(Ljava/lang/String;)[Ljava/net/InetAddress;",
                                                        native<lookUpByPreference>, upTo(17)},
                                                       {"lookupAllHostAddr", native<lookUpByPolicy>, since(21)},
                                                       {"getHostByAddr", native<lookUpName>},
                                                       {"isReachable", native<isReachable6>},
                                                   });
  natives.addIfNative("sun/net/dns/ResolverConfigurationImpl", {{"fallbackDomain", native<answerNull>}});
}

}  // namespace classload::vm
