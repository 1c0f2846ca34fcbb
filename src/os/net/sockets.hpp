#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "os/net/ip_address.hpp"
#include "os/result.hpp"

// Sockets that never block, raise no SIGPIPE, and are closed by an exec.
namespace classload::os {

enum class Transport : std::uint8_t { Tcp, Udp };
enum class SocketEnd : std::uint8_t { Local, Remote };

/// Whether this machine has an IPv6 address.
bool hasVersion6();

/// These give the new descriptor. A socket for IPv6 serves IPv4 too.
Result openIpSocket(Transport transport, bool isVersion6);
Result openUnixSocket();
Result acceptConnection(int listener, Endpoint& peer);

bool isDatagramSocket(int socket);
Result bindSocket(int socket, const Endpoint& local);
Result bindSocket(int socket, const std::string& path);
Result listenOn(int socket, int backlog);
Result connectSocket(int socket, const Endpoint& remote);
Result connectSocket(int socket, const std::string& path);
/// How a connection ended that was in progress.
Result takeSocketError(int socket);
Result disconnectSocket(int socket);
Result shutDownSocket(int socket, bool input, bool output);
/// Makes `target` another descriptor of the socket `source`.
Result replaceSocket(int source, int target);

Answer<Endpoint> endpointAt(int socket, SocketEnd end);
/// Of a Unix-domain socket. Empty if that end has no name.
Answer<std::string> socketPathAt(int socket, SocketEnd end);
/// Its addresses in words, such as " at 127.0.0.1:80". Empty if it has none.
std::string describeAddresses(int socket);

Result sendDatagram(int socket, std::span<const std::byte> from, const Endpoint& target);
Result receiveDatagram(int socket, std::span<std::byte> into, Endpoint& sender);
Result sendUrgentByte(int socket, std::byte value);
/// Whether there was any.
bool discardUrgentBytes(int socket);

}  // namespace classload::os
