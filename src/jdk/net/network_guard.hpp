#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>

#include "jdk/net/network_rules.hpp"
#include "jdk/net/resolver.hpp"

namespace classload::vm {

/// Decides where Java code may connect and listen: by the permissions of the acting plug-in, or else the Runtime's.
/// The require functions publish a Refused event and throw an IOException. Thread-safe.
class NetworkGuard {
 public:
  /// Throws an Error for a malformed entry.
  NetworkGuard(const Permissions& ofRuntime, Resolver& resolver);

  void addPlugin(Thread& thread, const PluginState& plugin);
  void removePlugin(const PluginState& plugin);

  /// Returns the endpoint to use, which is the one that was judged: a wildcard is replaced by loopback.
  [[nodiscard]] os::Endpoint requireConnect(Thread& thread, os::Endpoint remote);
  void requireConnect(Thread& thread, const std::string& path);
  void requireListen(Thread& thread, const os::Endpoint& local);
  void requireListen(Thread& thread, const std::string& path);
  /// For a socket that is bound. Its port may be one that the system chose, which an entry for port 0 allows.
  void requireListenWhereBound(Thread& thread, const os::Endpoint& local);
  /// A client's UDP socket needs a port too. With only "connect", it hears just those that it may send to.
  void requirePortForDatagrams(Thread& thread, const os::Endpoint& local);
  bool allowsDatagram(Thread& thread, const os::Endpoint& local, const os::Endpoint& sender);

  bool allowsAnything(Thread& thread);
  bool allowsAnyLookUp(Thread& thread);
  bool allowsLookUp(Thread& thread, const std::string& name);

 private:
  enum class Direction : std::uint8_t { Connect, Listen };

  std::shared_ptr<const NetworkRules> prepare(const Permissions& permissions);
  std::shared_ptr<const NetworkRules> rulesFor(const Thread& thread) const;
  /// By the addresses that names have had so far.
  bool isKnownToAllow(Thread& thread, Direction direction, const os::Endpoint& endpoint);
  /// Failing that, it looks the listed names up.
  bool allows(Thread& thread, Direction direction, const os::Endpoint& endpoint);
  bool allows(Thread& thread, Direction direction, const std::string& path);
  [[noreturn]] static void refuseUse(Thread& thread, Direction direction, const std::string& place);

  Resolver& resolver_;
  std::shared_ptr<const NetworkRules> ofRuntime_;
  mutable std::mutex mutex_;
  std::unordered_map<std::uint64_t, std::shared_ptr<const NetworkRules>> ofPlugins_;
};

}  // namespace classload::vm
