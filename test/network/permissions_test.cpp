#include <classload/testing/recorder.hpp>

#include <filesystem>

#include "network/peers.hpp"

namespace classload::test {
namespace {

auto lacks(const std::string& permission) { return containsText("needs the permission \"" + permission + '"'); }

TEST_CASE_METHOD(WithServer, "nothing of the network is granted by default") {
  const Peer plain(runtime, {});
  const testing::Recorder recorder(runtime);
  CHECK_THAT(
      plain.outcome("connect", "localhost", port),
      containsText("java.net.SocketException: connecting to " + at("127.0.0.1") + " needs the permission \"connect\""));
  std::vector<Event> events = recorder.events();
  std::erase_if(events, [](const Event& event) { return event.kind != EventKind::Refused; });
  REQUIRE(events.size() == 1);
  CHECK(events[0].className == "Peer");
  CHECK(events[0].location == at("127.0.0.1"));

  CHECK_THAT(plain.outcome("connectChannel", port), lacks("connect"));
  CHECK_THAT(plain.outcome("connectAsynchronously", port), lacks("connect"));
  CHECK_THAT(plain.outcome("probe"), lacks("connect"));
  CHECK_THAT(plain.outcome("listen", 0), lacks("listen"));
  CHECK(plain.plugin.usage().openFiles == 0);
  CHECK_THAT(plain.outcome("bindDatagrams"), lacks("connect"));
  CHECK(plain.call<std::string>("lookUpLocalhost") == "localhost/127.0.0.1");
  CHECK(!plain.call<bool>("seesLoopback"));
  CHECK(server.call<bool>("seesLoopback"));
}

TEST_CASE_METHOD(WithServer, "a connection is judged by its address and port, however they are written") {
  for (const std::string& entry :
       {at("localhost"), at("127.0.0.0/8"), at("*", -1) + '-' + std::to_string(port), std::string("*")}) {
    const Peer client(runtime, {.connect = {entry}});
    for (const char* host : {"localhost", "127.0.0.1", "::ffff:127.0.0.1"})
      CHECK(client.outcome("connect", host, port) == "ok");
    CHECK(client.outcome("connectFromOwnPort", port) == "ok");
    CHECK_THAT(client.outcome("listen", 0), lacks("listen"));
  }
  for (const std::string& entry : {at("127.0.0.1", -1), at("127.0.0.2"), at("[::1]"), at("0.0.0.0")}) {
    const Peer client(runtime, {.connect = {entry}, .listen = {"127.0.0.1"}});
    for (const char* host : {"localhost", "::ffff:127.0.0.1"})
      CHECK_THAT(client.outcome("connect", host, port), lacks("connect"));
  }
}

TEST_CASE_METHOD(WithServer, "port 0 allows only the ports that the system chooses") {
  const Peer anywhere(runtime, {.listen = {"localhost:0"}});
  CHECK(anywhere.outcome("listen", 0) == "ok");
  CHECK_THAT(anywhere.outcome("listen", port), lacks("listen"));
  const Peer fixed(runtime, {.listen = {at("127.0.0.1")}});
  CHECK_THAT(fixed.outcome("listen", 0), lacks("listen"));
  CHECK_THAT(fixed.outcome("listen", port), containsText("Address already in use"));
}

TEST_CASE_METHOD(WithServer, "each datagram is judged, and a client hears only those that it may send to") {
  const Peer stranger(runtime, {.connect = {"127.0.0.1"}});
  const int serverPort = server.call<int>("bindDatagrams");
  const int strangerPort = stranger.call<int>("bindDatagrams");
  const Peer client(runtime, {.connect = {"127.0.0.1:" + std::to_string(serverPort)}});
  const int clientPort = client.call<int>("bindDatagrams");
  for (const char* host : {"127.0.0.1", "0.0.0.0"}) {
    client.call("send", host, serverPort, host);
    CHECK(server.call<std::string>("receive") == host);
    CHECK_THAT(client.outcome("send", host, strangerPort, "refused"), containsText("connecting to 127.0.0.1:"));
  }
  CHECK_THAT(client.outcome("connectAndDisconnect", strangerPort), lacks("connect"));
  CHECK(client.outcome("connectAndDisconnect", serverPort) == "ok");
  stranger.call("send", "127.0.0.1", clientPort, "unasked");
  server.call("send", "127.0.0.1", clientPort, "answer");
  CHECK(client.call<std::string>("receive") == "answer");
}

TEST_CASE_METHOD(WithServer, "a Unix-domain socket is judged by where its path leads") {
  const TempFolder folder;
  for (const char* name : {"open", "other"}) std::filesystem::create_directory(folder.path(name));
  const Peer owner(runtime, {.listen = {"unix:" + folder.path()}});
  for (const char* name : {"open/a", "other/b"}) owner.call("listenAt", folder.path(name));
  std::filesystem::create_symlink(folder.path("other/b"), folder.path("open/link"));

  const Peer client(runtime, {.write = {"/"}, .connect = {"unix:" + folder.path("open/"), "127.0.0.1"}});
  CHECK(client.outcome("connectTo", folder.path("open/a")) == "ok");
  for (const char* name : {"other/b", "open/link", "open/../other/b"})
    CHECK_THAT(client.outcome("connectTo", folder.path(name)), lacks("connect"));
  CHECK_THAT(client.outcome("listenAt", folder.path("open/c")), lacks("listen"));
  CHECK(Peer(runtime, {.connect = {"*"}}).outcome("connectTo", folder.path("other/b")) == "ok");
}

TEST_CASE_METHOD(WithServer, "a connection that is kept alive serves only the plug-in that made it") {
  const int httpPort = server.call<int>("serveHttp");
  Peer first(runtime, {.connect = {"localhost"}});
  CHECK(first.call<int>("fetch", httpPort) == 7);
  CHECK(first.plugin.usage().openFiles == 1);
  CHECK_THAT(Peer(runtime, {}).outcome("fetch", httpPort), lacks("connect"));
  CHECK(server.call<int>("idleConnectionKeys") == 1);
  const StopReport report = first.plugin.stop();
  CHECK(server.call<int>("idleConnectionKeys") == 0);
  CHECK(report.cleanedUp == std::vector{"closed a socket connected to 127.0.0.1:" + std::to_string(httpPort)});
  CHECK(report.unloaded);
  CHECK(server.call<int>("fetch", httpPort) == 7);
  server.call("stopHttp");
}

}  // namespace
}  // namespace classload::test
