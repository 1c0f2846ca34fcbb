#include "jdk/net/network_guard.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "jdk/blocking.hpp"
#include "jdk/io/loader_locations.hpp"
#include "jdk/io/real_place.hpp"
#include "jdk/io/refusals.hpp"
#include "model/plugin_state.hpp"

namespace classload::vm {
namespace {

/// Listening on all addresses includes listening on one.
bool isForAllAddresses(const NetworkRule& rule) {
  return rule.kind == NetworkRule::Kind::Block && rule.block.isWildcard() && !rule.coversUnlistedHosts();
}

}  // namespace

NetworkGuard::NetworkGuard(const Permissions& ofRuntime, Resolver& resolver)
    : resolver_(resolver), ofRuntime_(prepare(ofRuntime)) {}

std::shared_ptr<const NetworkRules> NetworkGuard::prepare(const Permissions& permissions) {
  auto rules = std::make_shared<NetworkRules>(permissions);
  for (std::vector<NetworkRule>* list : {&rules->connect, &rules->listen}) {
    for (NetworkRule& rule : *list) {
      if (rule.kind == NetworkRule::Kind::Name) resolver_.watch(rule.text);
      if (rule.kind == NetworkRule::Kind::Path) rule.text = realPlaceOf(rule.text);
    }
  }
  return rules;
}

void NetworkGuard::addPlugin(Thread& thread, const PluginState& plugin) {
  auto rules = systemCall(thread, [&] { return prepare(plugin.options.permissions); });
  const std::lock_guard lock(mutex_);
  ofPlugins_[plugin.loaderId] = std::move(rules);
}

void NetworkGuard::removePlugin(const PluginState& plugin) {
  const std::lock_guard lock(mutex_);
  ofPlugins_.erase(plugin.loaderId);
}

std::shared_ptr<const NetworkRules> NetworkGuard::rulesFor(const Thread& thread) const {
  const PluginState* plugin = thread.actingPlugin();
  if (plugin == nullptr) return ofRuntime_;
  const std::lock_guard lock(mutex_);
  const auto found = ofPlugins_.find(plugin->loaderId);
  return found != ofPlugins_.end() ? found->second : std::make_shared<NetworkRules>(Permissions{});
}

bool NetworkGuard::isKnownToAllow(Thread& thread, Direction direction, const os::Endpoint& endpoint) {
  const auto rules = rulesFor(thread);
  const bool listens = direction == Direction::Listen;
  const os::IpAddress& address = endpoint.address;
  return std::ranges::any_of(listens ? rules->listen : rules->connect, [&](const NetworkRule& rule) {
    if (!rule.coversPort(endpoint.port)) return false;
    if (rule.coversAddress(address) || (listens && isForAllAddresses(rule))) return true;
    // The JDK binds to the wildcard of IPv6 when it is given that of IPv4.
    if (address.isWildcard()) return rule.coversAddress(os::IpAddress::ofVersion4(0));
    return rule.kind == NetworkRule::Kind::Name && resolver_.hasGiven(rule.text, address);
  });
}

// The program may have the address from the JDK's cache, or from elsewhere.
bool NetworkGuard::allows(Thread& thread, Direction direction, const os::Endpoint& endpoint) {
  if (isKnownToAllow(thread, direction, endpoint)) return true;
  const auto rules = rulesFor(thread);
  for (const NetworkRule& rule : direction == Direction::Listen ? rules->listen : rules->connect) {
    if (rule.kind != NetworkRule::Kind::Name || rule.text == "localhost" || !rule.coversPort(endpoint.port)) continue;
    resolver_.addressesOf(thread, rule.text);
    if (isKnownToAllow(thread, direction, endpoint)) return true;
  }
  return false;
}

bool NetworkGuard::allows(Thread& thread, Direction direction, const std::string& path) {
  const auto rules = rulesFor(thread);
  const std::string place = systemCall(thread, [&] { return realPlaceOf(path); });
  return std::ranges::any_of(direction == Direction::Listen ? rules->listen : rules->connect,
                             [&](const NetworkRule& rule) {
                               if (rule.kind != NetworkRule::Kind::Path)
                                 return rule.kind == NetworkRule::Kind::Everything;
                               return !place.empty() && !rule.text.empty() && isInside(place, rule.text);
                             });
}

void NetworkGuard::refuseUse(Thread& thread, Direction direction, const std::string& place) {
  const bool listens = direction == Direction::Listen;
  const std::string detail = listens ? concat("listening on ", place, " needs the permission \"listen\"")
                                     : concat("connecting to ", place, " needs the permission \"connect\"");
  refuseSilently(thread, detail, place);
  // A BindException would send some programs on to try every other port.
  throwJava("java.net.SocketException", detail);
}

os::Endpoint NetworkGuard::requireConnect(Thread& thread, os::Endpoint remote) {
  if (remote.address.isWildcard()) {
    remote.address = remote.address.isVersion4() ? os::IpAddress::loopback4() : os::IpAddress::loopback6();
  }
  if (!allows(thread, Direction::Connect, remote)) refuseUse(thread, Direction::Connect, remote.text());
  return remote;
}

void NetworkGuard::requireConnect(Thread& thread, const std::string& path) {
  if (!allows(thread, Direction::Connect, path)) refuseUse(thread, Direction::Connect, "unix:" + path);
}

void NetworkGuard::requireListen(Thread& thread, const os::Endpoint& local) {
  if (!allows(thread, Direction::Listen, local)) refuseUse(thread, Direction::Listen, local.text());
}

void NetworkGuard::requireListen(Thread& thread, const std::string& path) {
  if (!allows(thread, Direction::Listen, path)) refuseUse(thread, Direction::Listen, "unix:" + path);
}

void NetworkGuard::requireListenWhereBound(Thread& thread, const os::Endpoint& local) {
  if (!allows(thread, Direction::Listen, os::Endpoint{local.address, 0})) requireListen(thread, local);
}

void NetworkGuard::requirePortForDatagrams(Thread& thread, const os::Endpoint& local) {
  if (allows(thread, Direction::Listen, local) || !rulesFor(thread)->connect.empty()) return;
  const std::string detail = "a UDP socket needs the permission \"connect\" to send, or \"listen\" for " + local.text();
  refuseSilently(thread, detail, local.text());
  throwJava("java.net.SocketException", detail);
}

bool NetworkGuard::allowsDatagram(Thread& thread, const os::Endpoint& local, const os::Endpoint& sender) {
  return isKnownToAllow(thread, Direction::Listen, local) ||
         isKnownToAllow(thread, Direction::Listen, {local.address, 0}) ||
         isKnownToAllow(thread, Direction::Connect, sender);
}

bool NetworkGuard::allowsAnything(Thread& thread) {
  const auto rules = rulesFor(thread);
  return !rules->connect.empty() || !rules->listen.empty();
}

bool NetworkGuard::allowsAnyLookUp(Thread& thread) {
  return std::ranges::any_of(rulesFor(thread)->connect, &NetworkRule::coversUnlistedHosts);
}

bool NetworkGuard::allowsLookUp(Thread& thread, const std::string& name) {
  const auto rules = rulesFor(thread);
  const std::string wanted = canonicalHostName(name);
  const auto isForName = [&](const NetworkRule& rule) {
    return rule.kind == NetworkRule::Kind::Name && rule.text == wanted;
  };
  // Every rule for localhost is met with no resolver.
  return allowsAnyLookUp(thread) || (wanted != "localhost" && (std::ranges::any_of(rules->connect, isForName) ||
                                                               std::ranges::any_of(rules->listen, isForName)));
}

}  // namespace classload::vm
