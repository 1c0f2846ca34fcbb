// java.net: what initializers ask about addresses. There are no sockets.

#include "base/errors.hpp"
#include "jdk/io/io_natives.hpp"
#include "os/identity.hpp"
#include "runtime/calls.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

Ref hostName(Thread& thread) { return newString(thread, os::hostName().value_or("localhost")); }

/// No resolver is asked: only this machine's own names are known.
Ref lookUpHost(Thread& thread, Ref implementation, Ref name) {
  const std::string wanted = toUtf8(requireNonNull(name));
  if (wanted != "localhost" && wanted != toUtf8(hostName(thread))) {
    throwJava("java.net.UnknownHostException", concat(wanted, ": names are not resolved here"));
  }
  Ref loopback = callVirtual<Ref>(thread, implementation, "loopbackAddress", {});
  Ref address =
      callStatic<Ref>(thread, "java/net/InetAddress", "getByAddress", "(Ljava/lang/String;[B)Ljava/net/InetAddress;",
                      name, callVirtual<Ref>(thread, loopback, "getAddress", {}));
  return newArrayOf(thread, "java/net/InetAddress", std::span(&address, 1));
}

/// The JDK then shows the address in digits.
Ref lookUpAddress(Thread& /*thread*/) { throwJava("java.net.UnknownHostException", "names are not resolved here"); }

}  // namespace

/// Enough to parse, compare and print addresses. With no sockets, there is no IPv6 stack to prefer.
void addAddressNatives(NativeTable& natives) {
  natives.addIfNative("java/net/InetAddress", {
                                                  {"init", native<nothingToDo>},
                                                  {"isIPv4Available", native<always<true>>, since(21)},
                                                  {"isIPv6Supported", native<answerNo>, since(21)},
                                              });
  natives.addIfNative("java/net/InetAddressImplFactory", {{"isIPv6Supported", native<answerNo>, upTo(17)}});
  natives.addIfNative("java/net/Inet4Address", {{"init", native<nothingToDo>}});
  natives.addIfNative("java/net/Inet6Address", {{"init", native<nothingToDo>}});
  natives.addIfNative("java/net/Inet4AddressImpl", {{"getLocalHostName", native<hostName>},
                                                    {"lookupAllHostAddr", native<lookUpHost>},
                                                    {"getHostByAddr", native<lookUpAddress>}});
  // A Runtime is like a machine with no network, which libraries that make up a node's id are ready for.
  natives.addIfNative("java/net/NetworkInterface", {{"init", native<nothingToDo>},
                                                    {"getAll", native<answerNull>},
                                                    {"getByName", native<answerNull>},
                                                    {"getByIndex", native<answerNull>},
                                                    {"getByInetAddress", native<answerNull>},
                                                    {"boundInetAddress", native<answerNo>}});
}

}  // namespace classload::vm
