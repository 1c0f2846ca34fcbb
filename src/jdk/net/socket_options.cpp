// Socket options and multicast groups. The JDK's own tables have Linux's numbers for the standard options.

#include "os/net/socket_options.hpp"

#include "jdk/net/net_natives.hpp"
#include "os/net/sockets.hpp"

namespace classload::vm {
namespace {

using os::MembershipChange;
using os::NamedOption;

template <class T>
T valueOrSocketException(const os::Answer<T>& answer) {
  orPlainSocketException(answer.result);
  return answer.value;
}

std::int32_t standardOption(Thread& thread, Ref descriptor, bool /*mayNeedConversion*/, std::int32_t level,
                            std::int32_t name) {
  return valueOrSocketException(os::socketOption(socketOf(thread, descriptor)->descriptor(), {level, name}));
}

void setStandardOption(Thread& thread, Ref descriptor, bool /*mayNeedConversion*/, std::int32_t level,
                       std::int32_t name, std::int32_t value) {
  orPlainSocketException(os::setSocketOption(socketOf(thread, descriptor)->descriptor(), {level, name}, value));
}

template <NamedOption kOption>
std::int32_t extendedOption(Thread& thread, std::int32_t number) {
  return valueOrSocketException(os::socketOption(socketNumbered(thread, number)->descriptor(), os::numbersOf(kOption)));
}

template <NamedOption kOption>
void setExtendedOption(Thread& thread, std::int32_t number, std::int32_t value) {
  orPlainSocketException(
      os::setSocketOption(socketNumbered(thread, number)->descriptor(), os::numbersOf(kOption), value));
}

bool forbidsFragments(Thread& thread, std::int32_t number, bool isVersion6) {
  return valueOrSocketException(os::forbidsFragments(socketNumbered(thread, number)->descriptor(), isVersion6));
}

void forbidFragments(Thread& thread, std::int32_t number, bool forbids, bool isVersion6) {
  orPlainSocketException(os::forbidFragments(socketNumbered(thread, number)->descriptor(), isVersion6, forbids));
}

std::int64_t userAndGroupOfPeer(Thread& thread, std::int32_t number) {
  const os::PeerCredentials peer =
      valueOrSocketException(os::peerCredentials(socketNumbered(thread, number)->descriptor()));
  return static_cast<std::int64_t>(std::uint64_t{peer.user} << 32U | peer.group);
}

std::int32_t interface4(Thread& thread, Ref descriptor) {
  return static_cast<std::int32_t>(
      valueOrSocketException(os::multicastInterface4(socketOf(thread, descriptor)->descriptor())));
}

void setInterface4(Thread& thread, Ref descriptor, std::int32_t address) {
  orSocketException(os::setMulticastInterface4(socketOf(thread, descriptor)->descriptor(), address));
}

std::int32_t interface6(Thread& thread, Ref descriptor) {
  const os::SocketOption option = os::numbersOf(NamedOption::MulticastInterface6);
  return standardOption(thread, descriptor, false, option.level, option.name);
}

void setInterface6(Thread& thread, Ref descriptor, std::int32_t index) {
  const os::SocketOption option = os::numbersOf(NamedOption::MulticastInterface6);
  setStandardOption(thread, descriptor, false, option.level, option.name, index);
}

std::int32_t changeMembership(Thread& thread, Ref descriptor, MembershipChange change,
                              const os::Membership& membership) {
  const InUse<OpenFile> socket = socketOf(thread, descriptor);
  if (change == MembershipChange::Join) {
    const std::uint16_t port = os::endpointAt(socket->descriptor(), os::SocketEnd::Local).value.port;
    networkGuard(thread).requireListenWhereBound(thread, {membership.group, port});
  }
  return orSocketException(os::changeMembership(socket->descriptor(), change, membership));
}

template <MembershipChange kDo, MembershipChange kUndo>
std::int32_t changeMembership4(Thread& thread, bool does, Ref descriptor, std::int32_t group, std::int32_t interface,
                               std::int32_t source) {
  os::Membership membership{os::IpAddress::ofVersion4(group), static_cast<std::uint32_t>(interface)};
  if (source != 0) membership.source = os::IpAddress::ofVersion4(source);
  return changeMembership(thread, descriptor, does ? kDo : kUndo, membership);
}

template <MembershipChange kDo, MembershipChange kUndo>
std::int32_t changeMembership6(Thread& thread, bool does, Ref descriptor, Ref group, std::int32_t interface,
                               Ref source) {
  os::Membership membership{ipAddressOfBytes(group), static_cast<std::uint32_t>(interface)};
  if (source != nullptr) membership.source = ipAddressOfBytes(source);
  return changeMembership(thread, descriptor, does ? kDo : kUndo, membership);
}

}  // namespace

void addSocketOptionNatives(NativeTable& natives) {
  using enum MembershipChange;
  using enum NamedOption;
  natives.addIfNative("sun/nio/ch/Net", {
                                            {"shouldSetBothIPv4AndIPv6Options", native<always<true>>},
                                            {"canIPv6SocketJoinIPv4Group", native<always<true>>},
                                            {"canJoin6WithIPv4Group", native<answerNo>},
                                            {"canUseIPv6OptionsWithIPv4LocalAddress", native<always<true>>},
                                            {"getIntOption", native<standardOption>},
                                            {"setIntOption", native<setStandardOption>},
                                            {"getInterface4", native<interface4>},
                                            {"setInterface4", native<setInterface4>},
                                            {"getInterface6", native<interface6>},
                                            {"setInterface6", native<setInterface6>},
                                            {"joinOrDrop4", native<changeMembership4<Join, Leave>>},
                                            {"joinOrDrop6", native<changeMembership6<Join, Leave>>},
                                            {"blockOrUnblock4", native<changeMembership4<Block, Unblock>>},
                                            {"blockOrUnblock6", native<changeMembership6<Block, Unblock>>},
                                        });
  natives.addIfNative("jdk/net/LinuxSocketOptions",
                      {
                          {"keepAliveOptionsSupported", native<always<true>>},
                          {"quickAckSupported", native<always<true>>},
                          {"incomingNapiIdSupported", native<always<true>>},
                          {"getTcpKeepAliveProbes", native<extendedOption<KeepAliveProbes>>},
                          {"setTcpKeepAliveProbes", native<setExtendedOption<KeepAliveProbes>>},
                          {"getTcpKeepAliveTime", native<extendedOption<KeepAliveIdleTime>>},
                          {"setTcpKeepAliveTime", native<setExtendedOption<KeepAliveIdleTime>>},
                          {"getTcpKeepAliveIntvl", native<extendedOption<KeepAliveInterval>>},
                          {"setTcpKeepAliveIntvl", native<setExtendedOption<KeepAliveInterval>>},
                          {"getQuickAck", native<extendedOption<QuickAcknowledgement>>},
                          {"setQuickAck", native<setExtendedOption<QuickAcknowledgement>>},
                          {"getIncomingNapiId", native<extendedOption<IncomingNapiId>>},
                          {"getSoPeerCred", native<userAndGroupOfPeer>},
                          {"getIpDontFragment", native<forbidsFragments>, since(21)},
                          {"setIpDontFragment", native<forbidFragments>, since(21)},
                          // No tested JDK has this spelling, but JDK 20 and early updates of 17 do.
                          {"getTcpkeepAliveProbes", native<extendedOption<KeepAliveProbes>>, only(20)},
                          {"setTcpkeepAliveProbes", native<setExtendedOption<KeepAliveProbes>>, only(20)},
                      });
}

}  // namespace classload::vm
