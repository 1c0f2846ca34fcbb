#pragma once

#include <atomic>

#include "jdk/net/network_guard.hpp"
#include "jdk/net/resolver.hpp"

namespace classload::vm {

class NativeTable;

/// What one Runtime keeps for the network. Its sockets are among the OpenFiles. Thread-safe.
class Network {
 public:
  explicit Network(const Permissions& permissions) : guard(permissions, resolver) {}

  static Network& of(const Thread& thread);

  /// Whether the machine has IPv6, and `java.net.preferIPv4Stack` was not set when this was first asked.
  bool usesVersion6(Thread& thread);

  Resolver resolver;
  NetworkGuard guard;
  /// Whether the default group of asynchronous channels has been made.
  std::atomic<bool> hasDefaultChannelGroup{false};
  /// Whether a plug-in has used the cache of HttpURLConnection's idle connections.
  std::atomic<bool> hasKeepAliveKeysOfPlugins{false};

 private:
  enum class IpStack : std::uint8_t { Unknown, Version4, Dual };
  std::atomic<IpStack> stack_{IpStack::Unknown};
};

/// Makes the JDK's shared services let go of an ended plug-in's connections. Those hold objects of the plug-in's, such
/// as completion handlers and trust managers.
void forgetConnectionsOf(Thread& thread, const PluginState& plugin);

void addNetworkNatives(NativeTable& natives);

}  // namespace classload::vm
