#include "os/net/sockets.hpp"

#include <fcntl.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "os/descriptor.hpp"
#include "os/net/socket_options.hpp"
#include "os/net/system_address.hpp"

namespace classload::os {
namespace {

Result openNonBlocking(int family, int type) {
  return retrying([&] { return openSocket(family, type | SOCK_NONBLOCK, 0); });
}

Result bindTo(int socket, const SystemAddress& address) {
  return address.length == 0 ? -ENAMETOOLONG : retrying([&] { return ::bind(socket, address.get(), address.length); });
}

Result connectTo(int socket, const SystemAddress& address) {
  return address.length == 0 ? -ENAMETOOLONG
                             : retrying([&] { return ::connect(socket, address.get(), address.length); });
}

Answer<SystemAddress> addressAt(int socket, SocketEnd end) {
  Answer<SystemAddress> answer;
  const auto ask = end == SocketEnd::Local ? ::getsockname : ::getpeername;
  answer.result = retrying([&] { return ask(socket, answer.value.get(), &answer.value.length); });
  return answer;
}

std::string describeEnd(int socket, SocketEnd end) {
  const SystemAddress address = addressAt(socket, end).value;
  const std::optional<Endpoint> endpoint = endpointOf(address.get());
  return endpoint && endpoint->port != 0 ? endpoint->text() : address.path();
}

}  // namespace

bool hasVersion6() {
  const Descriptor probe(openSocket(AF_INET6, SOCK_STREAM, 0));
  if (!probe && errno == EAFNOSUPPORT) return false;
  const Descriptor addresses(::open("/proc/net/if_inet6", O_RDONLY | O_CLOEXEC));
  char first = 0;
  return addresses && ::read(addresses.get(), &first, 1) == 1;
}

Result openIpSocket(Transport transport, bool isVersion6) {
  const Result opened =
      openNonBlocking(isVersion6 ? AF_INET6 : AF_INET, transport == Transport::Tcp ? SOCK_STREAM : SOCK_DGRAM);
  if (opened < 0) return opened;
  const auto socket = static_cast<int>(opened);
  if (isVersion6) setSocketOption(socket, {IPPROTO_IPV6, IPV6_V6ONLY}, 0);
  if (transport == Transport::Udp) {
    // Otherwise the socket would get the datagrams of groups that others have joined.
    setSocketOption(socket, {IPPROTO_IP, IP_MULTICAST_ALL}, 0);
    if (isVersion6) setSocketOption(socket, {IPPROTO_IPV6, IPV6_MULTICAST_ALL}, 0);
    if (isVersion6) setSocketOption(socket, {IPPROTO_IPV6, IPV6_MULTICAST_HOPS}, 1);
  }
  return socket;
}

Result openUnixSocket() { return openNonBlocking(AF_UNIX, SOCK_STREAM); }

Result acceptConnection(int listener, Endpoint& peer) {
  while (true) {
    SystemAddress address;
    const Result accepted =
        retrying([&] { return ::accept4(listener, address.get(), &address.length, SOCK_CLOEXEC | SOCK_NONBLOCK); });
    peer = endpointOf(address.get()).value_or(Endpoint{});
    if (accepted != -ECONNABORTED) return accepted;
  }
}

bool isDatagramSocket(int socket) { return socketOption(socket, {SOL_SOCKET, SO_TYPE}).value == SOCK_DGRAM; }

Result bindSocket(int socket, const Endpoint& local) {
  return bindTo(socket, SystemAddress::of(local, familyOf(socket)));
}

Result bindSocket(int socket, const std::string& path) { return bindTo(socket, SystemAddress::ofPath(path)); }

Result listenOn(int socket, int backlog) {
  return retrying([&] { return ::listen(socket, backlog); });
}

Result connectSocket(int socket, const Endpoint& remote) {
  return connectTo(socket, SystemAddress::of(remote, familyOf(socket)));
}

Result connectSocket(int socket, const std::string& path) { return connectTo(socket, SystemAddress::ofPath(path)); }

Result takeSocketError(int socket) {
  const Answer<int> error = socketOption(socket, {SOL_SOCKET, SO_ERROR});
  return error.succeeded() ? -error.value : error.result;
}

Result disconnectSocket(int socket) { return connectTo(socket, {}); }

Result shutDownSocket(int socket, bool input, bool output) {
  const int oneWay = input ? SHUT_RD : SHUT_WR;
  return retrying([&] { return ::shutdown(socket, input && output ? SHUT_RDWR : oneWay); });
}

Result replaceSocket(int source, int target) {
  return retrying([&] { return ::dup3(source, target, O_CLOEXEC); });
}

Answer<Endpoint> endpointAt(int socket, SocketEnd end) {
  const Answer<SystemAddress> address = addressAt(socket, end);
  return {address.result, endpointOf(address.value.get()).value_or(Endpoint{})};
}

Answer<std::string> socketPathAt(int socket, SocketEnd end) {
  const Answer<SystemAddress> address = addressAt(socket, end);
  return {address.result, address.value.path()};
}

std::string describeAddresses(int socket) {
  if (const std::string remote = describeEnd(socket, SocketEnd::Remote); !remote.empty())
    return " connected to " + remote;
  const std::string local = describeEnd(socket, SocketEnd::Local);
  return local.empty() ? local : " at " + local;
}

Result sendDatagram(int socket, std::span<const std::byte> from, const Endpoint& target) {
  const SystemAddress address = SystemAddress::of(target, familyOf(socket));
  return retrying(
      [&] { return ::sendto(socket, from.data(), from.size(), MSG_NOSIGNAL, address.get(), address.length); });
}

Result receiveDatagram(int socket, std::span<std::byte> into, Endpoint& sender) {
  SystemAddress address;
  const Result count =
      retrying([&] { return ::recvfrom(socket, into.data(), into.size(), 0, address.get(), &address.length); });
  sender = endpointOf(address.get()).value_or(Endpoint{});
  return count;
}

Result sendUrgentByte(int socket, std::byte value) {
  return retrying([&] { return ::send(socket, &value, 1, MSG_OOB | MSG_NOSIGNAL); });
}

bool discardUrgentBytes(int socket) {
  bool wasAny = false;
  for (std::byte value{}; ::recv(socket, &value, 1, MSG_OOB) > 0;) wasAny = true;
  return wasAny;
}

}  // namespace classload::os
