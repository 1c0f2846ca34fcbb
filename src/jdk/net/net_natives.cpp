#include "jdk/net/net_natives.hpp"

#include "base/errors.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

std::string_view exceptionTypeFor(SystemResult failure) {
  switch (-failure) {
    case EPROTO: return "java.net.ProtocolException";
    case ECONNREFUSED:
    case ETIMEDOUT:
    case ENOTCONN: return "java.net.ConnectException";
    case EHOSTUNREACH: return "java.net.NoRouteToHostException";
    case EADDRINUSE:
    case EADDRNOTAVAIL:
    case EACCES: return "java.net.BindException";
    default: return "java.net.SocketException";
  }
}

}  // namespace

InUse<OpenFile> socketNumbered(Thread& thread, std::int32_t number) {
  InUse<OpenFile> file = OpenFiles::of(thread).find(thread, number);
  if (!file || !file->isAdopted()) throwJava("java.net.SocketException", "Socket closed");
  return file;
}

InUse<OpenFile> socketOf(Thread& thread, Ref fileDescriptor) {
  return socketNumbered(thread, getField<std::int32_t>(thread, requireNonNull(fileDescriptor), "fd"));
}

std::int32_t orSocketException(SystemResult result) {
  if (result < 0) throwJava(exceptionTypeFor(result), describeFailure(result));
  return static_cast<std::int32_t>(result);
}

std::int32_t orPlainSocketException(SystemResult result) {
  if (result < 0) throwJava("java.net.SocketException", describeFailure(result));
  return static_cast<std::int32_t>(result);
}

Deadline afterMilliseconds(std::int64_t time) {
  return time < 0 ? kNever : Clock::now() + std::chrono::milliseconds(std::min<std::int64_t>(time, INT32_MAX));
}

os::IpAddress ipAddressOfBytes(Ref bytes) {
  const auto raw = requireNonNull(bytes)->elements<std::uint8_t>();
  if (raw.size() != 4 && raw.size() != 16) throwJava("java.lang.IllegalArgumentException", "not an IP address");
  return os::IpAddress::of(raw);
}

os::IpAddress ipAddressOf(Thread& thread, Ref inetAddress) {
  os::IpAddress address = ipAddressOfBytes(callVirtual<Ref>(thread, requireNonNull(inetAddress), "getAddress", "()[B"));
  if (!address.isVersion4()) address.scope = callVirtual<std::int32_t>(thread, inetAddress, "getScopeId", "()I");
  return address;
}

Ref newInetAddress(Thread& thread, const os::IpAddress& address, Ref hostName) {
  Ref bytes = newByteArray(thread, address.raw());
  if (address.isVersion4() || address.scope == 0) {
    return callStatic<Ref>(thread, "java/net/InetAddress", "getByAddress",
                           "(Ljava/lang/String;[B)Ljava/net/InetAddress;", hostName, bytes);
  }
  return callStatic<Ref>(thread, "java/net/Inet6Address", "getByAddress",
                         "(Ljava/lang/String;[BI)Ljava/net/Inet6Address;", hostName, bytes,
                         static_cast<std::int32_t>(address.scope));
}

}  // namespace classload::vm
