// java.net.NetworkInterface.

#include "os/net/interfaces.hpp"

#include <algorithm>

#include "jdk/net/net_natives.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

using os::NetworkInterface;

/// To code with no permission for the network, the machine has none. Libraries that make up a node's id expect that.
std::vector<NetworkInterface> visibleInterfaces(Thread& thread) {
  if (!networkGuard(thread).allowsAnything(thread)) return {};
  os::Answer<std::vector<NetworkInterface>> all = systemCall(thread, os::networkInterfaces);
  orPlainSocketException(all.result);
  if (usesVersion6(thread)) return std::move(all.value);
  for (NetworkInterface& each : all.value) {
    std::erase_if(each.addresses, [](const os::InterfaceAddress& bound) { return !bound.address.isVersion4(); });
  }
  std::erase_if(all.value, [](const NetworkInterface& each) { return each.addresses.empty(); });
  return std::move(all.value);
}

std::optional<NetworkInterface> findInterface(Thread& thread, FunctionRef<bool(const NetworkInterface&)> isWanted) {
  for (NetworkInterface& each : visibleInterfaces(thread)) {
    if (isWanted(each)) return std::move(each);
  }
  return std::nullopt;
}

std::optional<NetworkInterface> interfaceNamed(Thread& thread, Ref name) {
  const std::string wanted = toUtf8(requireNonNull(name));
  return findInterface(thread, [&](const NetworkInterface& each) { return each.name == wanted; });
}

std::optional<NetworkInterface> interfaceWith(Thread& thread, Ref address) {
  const os::IpAddress wanted = ipAddressOf(thread, address);
  return findInterface(thread, [&](const NetworkInterface& each) {
    return std::ranges::count(each.addresses, wanted, &os::InterfaceAddress::address) != 0;
  });
}

Ref newBinding(Thread& thread, const os::InterfaceAddress& bound, Ref address) {
  Ref binding = construct(thread, "java/net/InterfaceAddress", "()V");
  setField(binding, "address", address);
  setField(binding, "maskLength", static_cast<std::int16_t>(bound.prefixLength));
  if (bound.broadcast && bound.broadcast->isVersion4())
    setField(binding, "broadcast", newInetAddress(thread, *bound.broadcast));
  return binding;
}

/// Null for nullopt. The JDK lists addresses and interfaces in the reverse of the system's order.
Ref newInterface(Thread& thread, const std::optional<NetworkInterface>& found) {
  if (!found) return nullptr;
  Ref object = construct(thread, "java/net/NetworkInterface", "()V");
  std::vector<Ref> addresses;
  std::vector<Ref> bindings;
  for (os::InterfaceAddress bound : found->addresses) {
    bound.address.scope = found->index;
    Ref address = newInetAddress(thread, bound.address);
    if (!bound.address.isVersion4()) setField(getField(thread, address, "holder6"), "scope_ifname", object);
    addresses.insert(addresses.begin(), address);
    bindings.insert(bindings.begin(), newBinding(thread, bound, address));
  }
  Ref name = newString(thread, found->name);
  setField(object, "name", name);
  setField(object, "displayName", name);
  setField<std::int32_t>(object, "index", found->index);
  setField(object, "addrs", newArrayOf(thread, "java/net/InetAddress", addresses));
  setField(object, "bindings", newArrayOf(thread, "java/net/InterfaceAddress", bindings));
  setField(object, "childs", newArrayOf(thread, "java/net/NetworkInterface", 0));
  return object;
}

Ref allInterfaces(Thread& thread) {
  std::vector<Ref> objects;
  for (const NetworkInterface& each : visibleInterfaces(thread))
    objects.insert(objects.begin(), newInterface(thread, each));
  return objects.empty() ? nullptr : newArrayOf(thread, "java/net/NetworkInterface", objects);
}

Ref interfaceByName(Thread& thread, Ref name) { return newInterface(thread, interfaceNamed(thread, name)); }

Ref interfaceByIndex(Thread& thread, std::int32_t index) {
  return newInterface(thread, findInterface(thread, [&](const NetworkInterface& each) { return each.index == index; }));
}

Ref interfaceByAddress(Thread& thread, Ref address) { return newInterface(thread, interfaceWith(thread, address)); }

bool isBoundAddress(Thread& thread, Ref address) { return interfaceWith(thread, address).has_value(); }

NetworkInterface requiredInterface(Thread& thread, Ref name) {
  std::optional<NetworkInterface> found = interfaceNamed(thread, name);
  if (!found) throwJava("java.net.SocketException", describeFailure(-ENODEV));
  return std::move(*found);
}

template <bool NetworkInterface::*kFlag>
bool flagOfInterface(Thread& thread, Ref name) {
  return requiredInterface(thread, name).*kFlag;
}

Ref hardwareAddress(Thread& thread, Ref /*address*/, Ref name) {
  const std::vector<std::uint8_t> bytes = requiredInterface(thread, name).hardwareAddress;
  return bytes.empty() ? nullptr : newByteArray(thread, bytes);
}

std::int32_t largestPacket(Thread& thread, Ref name) {
  return orPlainSocketException(systemCall(thread, os::largestPacketOf, requiredInterface(thread, name).name));
}

}  // namespace

void addInterfaceNatives(NativeTable& natives) {
  natives.addIfNative("java/net/NetworkInterface",
                      {
                          {"init", native<nothingToDo>},
                          {"getAll", native<allInterfaces>},
                          {"getByName", native<interfaceByName>},
                          {"getByIndex", native<interfaceByIndex>},
                          {"getByInetAddress", native<interfaceByAddress>},
                          {"boundInetAddress", native<isBoundAddress>},
                          {"isUp", native<flagOfInterface<&NetworkInterface::isUp>>},
                          {"isLoopback", native<flagOfInterface<&NetworkInterface::isLoopback>>},
                          {"isP2P", native<flagOfInterface<&NetworkInterface::isPointToPoint>>},
                          {"supportsMulticast", native<flagOfInterface<&NetworkInterface::supportsMulticast>>},
                          {"getMacAddr", native<hardwareAddress>},
                          {"getMTU", native<largestPacket>},
                      });
}

}  // namespace classload::vm
