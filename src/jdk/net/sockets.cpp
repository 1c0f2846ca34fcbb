// Making, binding, connecting and accepting sockets. Their bytes pass through jdk/io/file_channels.cpp.
//
// No call here blocks but the two that poll. When a call is "unavailable", the JDK polls and calls again, even for a
// socket in blocking mode.

#include "os/net/sockets.hpp"

#include "base/errors.hpp"
#include "jdk/io/refusals.hpp"
#include "jdk/net/net_natives.hpp"
#include "os/net/socket_options.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

// The JDK compares these with epoll's events, so they are Linux's.
constexpr std::int32_t kPollIn = 0x1;
constexpr std::int32_t kPollOut = 0x4;
constexpr std::int32_t kPollError = 0x8;
constexpr std::int32_t kPollHangUp = 0x10;
constexpr std::int32_t kPollInvalid = 0x20;

std::int32_t adoptSocket(Thread& thread, FunctionRef<SystemResult()> open) {
  return orSocketException(OpenFiles::of(thread).adoptFor(thread, ownerOfNewFiles(thread), "a socket", open));
}

std::int32_t openIpSocket(Thread& thread, bool prefersVersion6, bool isStream, bool reusesAddress) {
  const bool isVersion6 = prefersVersion6 && usesVersion6(thread);
  return adoptSocket(thread, [&] {
    const SystemResult socket = os::openIpSocket(isStream ? os::Transport::Tcp : os::Transport::Udp, isVersion6);
    if (socket >= 0 && reusesAddress)
      os::setSocketOption(static_cast<int>(socket), os::numbersOf(os::NamedOption::ReuseAddress), 1);
    return socket;
  });
}

std::int32_t openUnixSocket(Thread& thread) {
  return adoptSocket(thread, [] { return os::openUnixSocket(); });
}

os::Endpoint endpointAt(const OpenFile& socket, os::SocketEnd end) {
  const os::Answer<os::Endpoint> endpoint = os::endpointAt(socket.descriptor(), end);
  orSocketException(endpoint.result);
  return endpoint.value;
}

/// A TCP socket that lets the system choose its port may be a client's. It is judged if it comes to listen.
void bindToAddress(Thread& thread, Ref descriptor, bool /*prefersVersion6*/, bool /*isExclusive*/, Ref address,
                   std::int32_t port) {
  const os::Endpoint local{ipAddressOf(thread, address), static_cast<std::uint16_t>(port)};
  const InUse<OpenFile> socket = socketOf(thread, descriptor);
  // Disconnecting a UDP socket loses its port, which the JDK then asks for again.
  if (port != 0 && !isCalledThrough(thread, {{"sun/nio/ch/DatagramChannelImpl", "repairSocket"}})) {
    networkGuard(thread).requireListen(thread, local);
  } else if (os::isDatagramSocket(socket->descriptor())) {
    networkGuard(thread).requirePortForDatagrams(thread, {local.address, 0});
  }
  orSocketException(os::bindSocket(socket->descriptor(), local));
}

std::string pathOfBytes(Ref bytes) {
  const auto text = requireNonNull(bytes)->elements<char>();
  return {text.begin(), text.end()};
}

std::int32_t orPathException(SystemResult result) {
  if (result == -ENAMETOOLONG) throwJava("java.net.SocketException", "Unix domain path too long");
  return orSocketException(result);
}

void bindToPath(Thread& thread, Ref descriptor, Ref bytes) {
  const std::string path = pathOfBytes(bytes);
  networkGuard(thread).requireListen(thread, path);
  const InUse<OpenFile> socket = socketOf(thread, descriptor);
  orPathException(systemCall(thread, [&] { return os::bindSocket(socket->descriptor(), path); }));
}

void listenOn(Thread& thread, Ref descriptor, std::int32_t backlog) {
  const InUse<OpenFile> socket = socketOf(thread, descriptor);
  // A Unix-domain socket was judged when it was bound.
  if (os::socketPathAt(socket->descriptor(), os::SocketEnd::Local).value.empty()) {
    networkGuard(thread).requireListenWhereBound(thread, endpointAt(*socket.get(), os::SocketEnd::Local));
  }
  orSocketException(os::listenOn(socket->descriptor(), backlog));
}

std::int32_t connectToAddress(Thread& thread, bool /*prefersVersion6*/, Ref descriptor, Ref address,
                              std::int32_t port) {
  const os::Endpoint remote =
      networkGuard(thread).requireConnect(thread, {ipAddressOf(thread, address), static_cast<std::uint16_t>(port)});
  const InUse<OpenFile> socket = socketOf(thread, descriptor);
  const SystemResult result = systemCall(thread, [&] { return os::connectSocket(socket->descriptor(), remote); });
  if (result == -EINPROGRESS) return kIoUnavailable;
  orSocketException(result);
  return 1;
}

/// The system has no wake-up for room in a Unix-domain server's backlog.
std::int32_t connectToPath(Thread& thread, Ref descriptor, Ref bytes) {
  const std::string path = pathOfBytes(bytes);
  networkGuard(thread).requireConnect(thread, path);
  const InUse<OpenFile> socket = socketOf(thread, descriptor);
  while (!socket->isClosed()) {
    const SystemResult result = systemCall(thread, [&] { return os::connectSocket(socket->descriptor(), path); });
    if (result != -EAGAIN || !socket->isBlocking()) {
      orPathException(result);
      return 1;
    }
    pauseBriefly(thread);
  }
  return kIoInterrupted;
}

/// The connection belongs to the listener's plug-in, as a shared thread may be the one that accepts it.
/// Gives the new descriptor's number, or kIoUnavailable.
std::int32_t acceptOn(Thread& thread, Ref descriptor, Ref newDescriptor, os::Endpoint& peer) {
  const InUse<OpenFile> listener = socketOf(thread, descriptor);
  // With nobody waiting, the limit on open files is no reason to fail.
  if (listener->isClosed() || !os::isReady({.descriptor = listener->descriptor(), .wantsInput = true}))
    return kIoUnavailable;
  PluginState* owner = listener->owner() != nullptr ? listener->owner() : ownerOfNewFiles(thread);
  const SystemResult accepted = OpenFiles::of(thread).adoptFor(
      thread, owner, "a socket", [&] { return os::acceptConnection(listener->descriptor(), peer); });
  if (accepted == -EAGAIN) return kIoUnavailable;
  const auto number = static_cast<std::int32_t>(orIoException(accepted));
  setField(newDescriptor, "fd", number);
  return number;
}

std::int32_t acceptByAddress(Thread& thread, Ref descriptor, Ref newDescriptor, Ref peers) {
  os::Endpoint peer;
  if (acceptOn(thread, descriptor, newDescriptor, peer) < 0) return kIoUnavailable;
  storeElement(peers, 0,
               construct(thread, "java/net/InetSocketAddress", "(Ljava/net/InetAddress;I)V",
                         newInetAddress(thread, peer.address), std::int32_t{peer.port}));
  return 1;
}

std::int32_t acceptByPath(Thread& thread, Ref descriptor, Ref newDescriptor, Ref peers) {
  os::Endpoint none;
  const std::int32_t number = acceptOn(thread, descriptor, newDescriptor, none);
  if (number < 0) return kIoUnavailable;
  const std::string path = os::socketPathAt(socketNumbered(thread, number)->descriptor(), os::SocketEnd::Remote).value;
  storeElement(peers, 0, newByteArray(thread, path));
  return 1;
}

/// `how` is 0 for input, 1 for output and 2 for both.
void shutDown(Thread& thread, Ref descriptor, std::int32_t how) {
  const SystemResult result = os::shutDownSocket(socketOf(thread, descriptor)->descriptor(), how != 1, how != 0);
  if (result != -ENOTCONN) orSocketException(result);
}

template <os::SocketEnd kEnd>
std::int32_t portAt(Thread& thread, Ref descriptor) {
  return endpointAt(*socketOf(thread, descriptor).get(), kEnd).port;
}

template <os::SocketEnd kEnd>
Ref addressAt(Thread& thread, Ref descriptor) {
  return newInetAddress(thread, endpointAt(*socketOf(thread, descriptor).get(), kEnd).address);
}

Ref localPath(Thread& thread, Ref descriptor) {
  const os::Answer<std::string> path =
      os::socketPathAt(socketOf(thread, descriptor)->descriptor(), os::SocketEnd::Local);
  orSocketException(path.result);
  return newByteArray(thread, path.value);
}

/// It may give up early, as poll() does after a signal.
bool awaitSocket(Thread& thread, const OpenFile& socket, std::int32_t events, std::int64_t timeout) {
  const bool wantsInput = (events & kPollIn) != 0;
  const bool wantsOutput = (events & kPollOut) != 0;
  if (timeout == 0) return os::isReady({socket.descriptor(), wantsInput, wantsOutput});
  socket.failIfAskedToEnd(thread);
  return socket.await(thread, wantsInput, wantsOutput, afterMilliseconds(timeout));
}

std::int32_t pollSocket(Thread& thread, Ref descriptor, std::int32_t events, std::int64_t timeout) {
  return awaitSocket(thread, *socketOf(thread, descriptor).get(), events, timeout) ? events : 0;
}

bool pollConnection(Thread& thread, Ref descriptor, std::int64_t timeout) {
  const InUse<OpenFile> socket = socketOf(thread, descriptor);
  if (!awaitSocket(thread, *socket.get(), kPollOut, timeout) || socket->isClosed()) return false;
  orSocketException(os::takeSocketError(socket->descriptor()));
  return true;
}

void checkConnection(Thread& thread, std::int32_t number) {
  orSocketException(os::takeSocketError(socketNumbered(thread, number)->descriptor()));
}

std::int32_t bytesInSocket(Thread& thread, Ref descriptor) {
  return orSocketException(os::bytesWaiting(socketOf(thread, descriptor)->descriptor()));
}

std::int32_t sendUrgent(Thread& thread, Ref descriptor, std::int32_t value) {
  const InUse<OpenFile> socket = socketOf(thread, descriptor);
  const SystemResult count = os::sendUrgentByte(socket->descriptor(), static_cast<std::byte>(value));
  if (count != -EAGAIN) return static_cast<std::int32_t>(orIoException(count));
  if (!socket->isBlocking()) return kIoUnavailable;
  socket->awaitOutput(thread);
  return kIoInterrupted;
}

bool discardUrgent(Thread& thread, Ref descriptor) {
  return os::discardUrgentBytes(socketOf(thread, descriptor)->descriptor());
}

}  // namespace

void addSocketNatives(NativeTable& natives) {
  natives.addIfNative("sun/nio/ch/Net",
                      {
                          {"isIPv6Available", native<usesVersion6>},
                          {"isReusePortAvailable", native<always<true>>},
                          {"isExclusiveBindAvailable", native<always<-1>>},
                          {"shouldShutdownWriteBeforeClose", native<answerNo>, since(25).orBackported()},
                          {"socket", native<openIpSocket>},
                          {"bind", native<bindToAddress>},
                          {"listen", native<listenOn>},
                          {"connect", native<connectToAddress>},
                          {"accept", native<acceptByAddress>},
                          {"shutdown", native<shutDown>},
                          {"localPort", native<portAt<os::SocketEnd::Local>>},
                          {"localInetAddress", native<addressAt<os::SocketEnd::Local>>},
                          {"remotePort", native<portAt<os::SocketEnd::Remote>>},
                          {"remoteInetAddress", native<addressAt<os::SocketEnd::Remote>>},
                          {"poll", native<pollSocket>},
                          {"pollConnect", native<pollConnection>},
                          {"available", native<bytesInSocket>},
                          {"sendOOB", native<sendUrgent>},
                          {"discardOOB", native<discardUrgent>},
                          {"pollinValue", native<always<kPollIn>>},
                          {"polloutValue", native<always<kPollOut>>},
                          {"pollconnValue", native<always<kPollOut>>},
                          {"pollerrValue", native<always<kPollError>>},
                          {"pollhupValue", native<always<kPollHangUp>>},
                          {"pollnvalValue", native<always<kPollInvalid>>},
                      });
  natives.addIfNative("sun/nio/ch/UnixDomainSockets", {
                                                          {"init", native<always<true>>},
                                                          {"socket", native<openUnixSocket>},
                                                          {"bind", native<bindToPath>},
                                                          {"connect", native<connectToPath>},
                                                          {"accept", native<acceptByPath>},
                                                          {"localAddress", native<localPath>},
                                                      });
  natives.addIfNative("sun/nio/ch/UnixAsynchronousSocketChannelImpl", {{"checkConnect", native<checkConnection>}});
  // The process's standard input is the host's, even if it is a socket.
  natives.add("sun/nio/ch/InheritedChannel", {{"getChannel", patch<answerNull>}});
  // With no answer, the JDK takes Linux's usual range of ephemeral ports, and no proxies of the desktop's.
  natives.addIfNative("sun/net/PortConfig", {{"getLower", native<always<-1>>}, {"getUpper", native<always<-1>>}});
  natives.addIfNative("sun/net/spi/DefaultProxySelector", {{"init", native<answerNo>}});
}

}  // namespace classload::vm
