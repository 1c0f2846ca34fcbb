#pragma once

#include <classload/classload.hpp>
#include <classload/testing/sources.hpp>

#include <thread>

#include "support/catch.hpp"
#include "support/paths.hpp"
#include "support/runnable_jdks.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {

inline std::shared_ptr<const ByteSource> peerClasses() {
  static const auto kClasses = testing::compileJava({{"Peer", readFile(sourcePath("test/network/Peer.java"))}});
  return kClasses;
}

/// It gives up after a minute, so that a test fails instead of hanging.
inline bool comesToHold(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition() && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  return condition();
}

/// A plug-in made of Peer.java.
struct Peer {
  Peer(const Runtime& runtime, Permissions permissions)
      : Peer(runtime, Plugin::Options{.permissions = std::move(permissions)}, "peer") {}
  Peer(const Runtime& runtime, Plugin::Options options, std::string name)
      : plugin(UrlClassLoader::create(std::move(name), runtime.systemLoader(), {peerClasses()}), std::move(options)) {}

  template <class Result = void, class... Arguments>
  Result call(std::string_view method, const Arguments&... arguments) const {
    return plugin.loader()->loadClass("Peer").callStatic<Result>(method, arguments...);
  }

  /// "ok", or the type and the message of what the call throws.
  template <class... Arguments>
  std::string outcome(std::string_view method, const Arguments&... arguments) const {
    try {
      call(method, arguments...);
      return "ok";
    } catch (const JavaException& error) {
      return error.what();
    }
  }

  Plugin plugin;
};

/// A Runtime on each JDK, in which one plug-in has a TCP server that accepts nobody.
struct WithServer {
  std::string at(const std::string& host, int offset = 0) const { return host + ':' + std::to_string(port + offset); }

  Runtime runtime{
      {.javaHome = GENERATE(from_range(runnableJdks())), .addOpens = {"java.base/sun.net.www.http=ALL-UNNAMED"}}};
  Peer server{runtime, {.connect = {"127.0.0.1"}, .listen = {"127.0.0.1"}}};
  int port = server.call<int>("listen", 0);
};

}  // namespace classload::test
