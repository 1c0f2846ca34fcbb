// Sending and receiving on UDP sockets. No call here blocks.

#include <cstddef>
#include <cstring>

#include "base/errors.hpp"
#include "jdk/memory/native_memory.hpp"
#include "jdk/net/net_natives.hpp"
#include "os/net/sockets.hpp"

namespace classload::vm {
namespace {

constexpr std::int64_t kLargestDatagram = 1 << 16;

/// What sun.nio.ch.NativeSocketAddress reads and writes. It asks for the layout, so one serves both versions of IP.
struct JavaSocketAddress {
  static constexpr std::int32_t kVersion4 = 4;
  static constexpr std::int32_t kVersion6 = 6;

  std::uint16_t family = 0;
  std::array<std::uint8_t, 2> port{};
  std::uint32_t flow = 0;
  std::array<std::uint8_t, 16> address{};
  std::uint32_t scope = 0;
};

template <std::size_t kBytes>
constexpr Native kAnswerOfBytes = native<always<static_cast<std::int32_t>(kBytes)>>;

os::Endpoint readEndpoint(Thread& thread, std::int64_t at) {
  JavaSocketAddress given;
  std::memcpy(&given, ByteWindow(thread, at, sizeof given, Use::Read).as<const void>(), sizeof given);
  const bool isVersion4 = given.family == JavaSocketAddress::kVersion4;
  return {os::IpAddress::of(std::span(given.address).first(isVersion4 ? 4 : 16), isVersion4 ? 0 : given.scope),
          static_cast<std::uint16_t>(given.port[0] << 8U | given.port[1])};
}

void writeEndpoint(Thread& thread, std::int64_t at, const os::Endpoint& endpoint) {
  JavaSocketAddress made{.scope = endpoint.address.scope};
  made.family = endpoint.address.isVersion4() ? JavaSocketAddress::kVersion4 : JavaSocketAddress::kVersion6;
  made.port = {static_cast<std::uint8_t>(endpoint.port >> 8U), static_cast<std::uint8_t>(endpoint.port)};
  std::ranges::copy(endpoint.address.raw(), made.address.begin());
  const ByteWindow window(thread, at, sizeof made, Use::Write);
  std::memcpy(window.as<void>(), &made, sizeof made);
  window.commit(sizeof made);
}

std::int32_t datagramStatusOf(SystemResult count) {
  if (count == -ECONNREFUSED) throwJava("java.net.PortUnreachableException");
  return count == -EAGAIN ? kIoUnavailable : orSocketException(count);
}

std::int32_t receiveFrom(Thread& thread, Ref descriptor, std::int64_t address, std::int32_t length,
                         std::int64_t senderAt, bool isConnected) {
  const InUse<OpenFile> socket = socketOf(thread, descriptor);
  // A datagram that is not for this code must not be seen in its buffer.
  const auto size = static_cast<std::size_t>(std::clamp<std::int64_t>(length, 0, kLargestDatagram));
  const auto buffer = std::make_unique_for_overwrite<std::byte[]>(size);
  const std::span received(buffer.get(), size);
  os::Endpoint sender;
  while (true) {
    const SystemResult count = os::receiveDatagram(socket->descriptor(), received, sender);
    if (count == -ECONNREFUSED && !isConnected) continue;
    if (count < 0) return datagramStatusOf(count);
    chargeForBytes(thread, count);
    if (isConnected || networkGuard(thread).allowsDatagram(
                           thread, os::endpointAt(socket->descriptor(), os::SocketEnd::Local).value, sender)) {
      writeEndpoint(thread, senderAt, sender);
      const ByteWindow window(thread, address, count, Use::Write);
      std::copy_n(received.begin(), count, window.bytes().begin());
      window.commit(count);
      return static_cast<std::int32_t>(count);
    }
    thread.safepoint();
    thread.checkLimits();
  }
}

std::int32_t sendTo(Thread& thread, Ref descriptor, std::int64_t address, std::int32_t length, std::int64_t targetAt) {
  const os::Endpoint target = networkGuard(thread).requireConnect(thread, readEndpoint(thread, targetAt));
  const InUse<OpenFile> socket = socketOf(thread, descriptor);
  const ByteWindow window(thread, address, length, Use::Read);
  chargeForBytes(thread, length);
  return datagramStatusOf(systemCall(thread, os::sendDatagram, socket->descriptor(), window.bytes(), target));
}

std::int32_t readDatagram(Thread& thread, Ref descriptor, std::int64_t address, std::int32_t length) {
  const ByteWindow window(thread, address, length, Use::Write);
  const std::int32_t count = datagramStatusOf(socketOf(thread, descriptor)->readSome(thread, window.bytes()));
  if (count > 0) window.commit(count);
  return count;
}

std::int64_t readDatagramScattered(Thread& thread, Ref descriptor, std::int64_t address, std::int32_t pieceCount) {
  const std::vector<IoPiece> pieces = ioPiecesAt(thread, address, pieceCount);
  std::vector<std::byte> received(std::min(totalLengthOf(pieces), kLargestDatagram));
  const std::int32_t count = datagramStatusOf(socketOf(thread, descriptor)->readSome(thread, received));
  std::int64_t done = 0;
  for (auto piece = pieces.begin(); done < count; ++piece) {
    const std::int64_t length = std::min(piece->length, count - done);
    const ByteWindow window(thread, piece->address, length, Use::Write);
    std::copy_n(received.begin() + done, length, window.bytes().begin());
    window.commit(length);
    done += length;
  }
  return count;
}

std::int32_t writeDatagram(Thread& thread, Ref descriptor, std::int64_t address, std::int32_t length) {
  const ByteWindow window(thread, address, length, Use::Read);
  return datagramStatusOf(socketOf(thread, descriptor)->writeSome(thread, window.bytes()));
}

std::int64_t writeDatagramGathered(Thread& thread, Ref descriptor, std::int64_t address, std::int32_t pieceCount) {
  const std::vector<IoPiece> pieces = ioPiecesAt(thread, address, pieceCount);
  if (totalLengthOf(pieces) > kLargestDatagram) return datagramStatusOf(-EMSGSIZE);
  return datagramStatusOf(socketOf(thread, descriptor)->writeSome(thread, gatherPieces(thread, pieces)));
}

void disconnect(Thread& thread, Ref descriptor) {
  orSocketException(os::disconnectSocket(socketOf(thread, descriptor)->descriptor()));
}

void replaceSocket(Thread& thread, Ref source, Ref target) {
  orIoException(os::replaceSocket(socketOf(thread, source)->descriptor(), socketOf(thread, target)->descriptor()));
}

}  // namespace

void addDatagramNatives(NativeTable& natives) {
  natives.addIfNative("sun/nio/ch/DatagramChannelImpl",
                      {{"receive", native<receiveFrom>}, {"send", native<sendTo>}, {"disconnect", native<disconnect>}});
  natives.addIfNative("sun/nio/ch/DatagramDispatcher", {
                                                           {"read", native<readDatagram>},
                                                           {"readv", native<readDatagramScattered>},
                                                           {"write", native<writeDatagram>},
                                                           {"writev", native<writeDatagramGathered>},
                                                           {"dup", native<replaceSocket>, since(21)},
                                                       });
  natives.addIfNative("sun/nio/ch/FileDispatcherImpl", {{"dup", native<replaceSocket>, upTo(17)}});
  natives.addIfNative("java/net/DatagramPacket", {{"init", native<nothingToDo>, upTo(17)}});
  natives.addIfNative("sun/nio/ch/NativeSocketAddress",
                      {
                          {"AFINET", native<always<JavaSocketAddress::kVersion4>>},
                          {"AFINET6", native<always<JavaSocketAddress::kVersion6>>},
                          {"sizeofSockAddr4", kAnswerOfBytes<sizeof(JavaSocketAddress)>},
                          {"sizeofSockAddr6", kAnswerOfBytes<sizeof(JavaSocketAddress)>},
                          {"sizeofFamily", kAnswerOfBytes<sizeof(JavaSocketAddress::family)>},
                          {"offsetFamily", kAnswerOfBytes<offsetof(JavaSocketAddress, family)>},
                          {"offsetSin4Port", kAnswerOfBytes<offsetof(JavaSocketAddress, port)>},
                          {"offsetSin4Addr", kAnswerOfBytes<offsetof(JavaSocketAddress, address)>},
                          {"offsetSin6Port", kAnswerOfBytes<offsetof(JavaSocketAddress, port)>},
                          {"offsetSin6Addr", kAnswerOfBytes<offsetof(JavaSocketAddress, address)>},
                          {"offsetSin6ScopeId", kAnswerOfBytes<offsetof(JavaSocketAddress, scope)>},
                          {"offsetSin6FlowInfo", kAnswerOfBytes<offsetof(JavaSocketAddress, flow)>},
                      });
}

}  // namespace classload::vm
