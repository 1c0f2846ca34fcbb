#include <fcntl.h>
#include <sys/stat.h>

#include <filesystem>
#include <future>
#include <thread>

#include "network/peers.hpp"
#include "os/descriptor.hpp"
#include "os/descriptor_io.hpp"

namespace classload::test {
namespace {

using std::chrono::milliseconds;

constexpr std::array kWaits{"accept", "read", "write", "select", "pipe", "receive"};

Permissions loopbackOnly() { return {.connect = {"127.0.0.1"}, .listen = {"127.0.0.1"}}; }

std::ptrdiff_t entriesIn(const char* folder) {
  return std::distance(std::filesystem::directory_iterator(folder), std::filesystem::directory_iterator());
}

TEST_CASE_METHOD(WithServer, "a cancellation ends each kind of wait") {
  for (const char* what : kWaits) {
    CAPTURE(what);
    std::promise<void> aboutToWait;
    std::once_flag once;
    const auto announce = [&](std::string_view /*text*/) { std::call_once(once, [&] { aboutToWait.set_value(); }); };
    Peer waiter(runtime, {.permissions = loopbackOnly(), .out = announce}, "waiter");
    auto call = std::async(std::launch::async, [&] { waiter.call("waitIn", what, port); });
    REQUIRE(aboutToWait.get_future().wait_for(std::chrono::minutes(1)) == std::future_status::ready);
    std::this_thread::sleep_for(milliseconds(20));
    waiter.plugin.cancel();
    CHECK_THROWS_AS(call.get(), LimitExceeded);
  }
}

TEST_CASE_METHOD(WithServer, "the limit on a call's time ends a wait for a socket") {
  const Peer waiter(runtime,
                    {.limits = {.callTime = milliseconds(200)},
                     .permissions = loopbackOnly(),
                     .out = [](std::string_view /*text*/) {}},
                    "waiter");
  CHECK_THROWS_AS(waiter.call("waitIn", "read", port), LimitExceeded);
}

TEST_CASE_METHOD(WithServer, "an interrupt ends the waits for a FIFO and for a file lock") {
  const TempFolder folder;
  const Peer waiter(runtime, {.write = {folder.path()}});
  const std::string fifo = folder.path("fifo");
  REQUIRE(::mkfifo(fifo.c_str(), S_IRWXU) == 0);
  CHECK(waiter.call<std::string>("interruptIn", "open", fifo) == "FileNotFoundException");
  CHECK(waiter.call<std::string>("interruptIn", "read", fifo) == "ClosedByInterruptException");
  const std::string file = folder.write("file", "");
  const os::Descriptor holder(::open(file.c_str(), O_RDWR | O_CLOEXEC));
  REQUIRE(os::lockRange(holder.get(), os::RangeLock::Exclusive, 0, 0) == 0);
  CHECK(waiter.call<std::string>("interruptIn", "lock", file) == "FileLockInterruptionException");
}

TEST_CASE_METHOD(WithServer, "sockets count as open files") {
  const Peer client(runtime, {.limits = {.openFiles = 2}, .permissions = loopbackOnly()}, "client");
  for (int count = 0; count < 2; ++count) client.call("holdConnection", port);
  CHECK(client.plugin.usage().openFiles == 2);
  CHECK_THAT(client.outcome("holdConnection", port), containsText("Too many open files"));
}

TEST_CASE_METHOD(WithServer, "a plug-in with 500 idle connections stops, and leaves no descriptor or thread") {
  // The first collection that finds a dead socket starts the Runtime's own thread for references.
  Peer first(runtime, loopbackOnly());
  first.call("holdConnection", port);
  first.plugin.stop();
  const std::ptrdiff_t descriptors = entriesIn("/proc/self/fd");
  const std::ptrdiff_t threads = entriesIn("/proc/self/task");
  Peer client(runtime, loopbackOnly());
  client.call("holdIdleConnections", port, 500, 10);
  CHECK(client.plugin.usage().openFiles == 500);
  // With this much grace, the test would hang if the readers did not end by themselves.
  const StopReport report = client.plugin.stop(std::chrono::hours(1));
  CHECK(report.unloaded);
  CHECK(std::ranges::count(report.cleanedUp, "closed a socket connected to " + at("127.0.0.1")) == 500);
  CHECK(entriesIn("/proc/self/fd") <= descriptors);
  // The system lists a thread for a moment after it has ended.
  CHECK(comesToHold([&] { return entriesIn("/proc/self/task") <= threads; }));
}

TEST_CASE_METHOD(WithServer, "a stop ends each of the threads that wait for one socket") {
  Peer busy(runtime, loopbackOnly());
  busy.call("listen", 0);
  busy.call("acceptOnThreads", 3);
  busy.call("readAndWrite", port);
  const StopReport report = busy.plugin.stop(std::chrono::minutes(1));
  CHECK(report.unloaded);
  for (const std::string& sentence : report.cleanedUp) CHECK(!sentence.starts_with("stopped"));
}

TEST_CASE_METHOD(WithServer, "a plug-in is unloaded though it leaves an HTTP server and client running") {
  Peer site(runtime, loopbackOnly());
  const int httpPort = site.call<int>("serveHttp");
  CHECK(site.call<int>("fetchWithClient", httpPort) == 7);
  const StopReport report = site.plugin.stop(milliseconds(200));
  CAPTURE(report.whyAlive, report.cleanedUp);
  CHECK(report.unloaded);
  CHECK(std::ranges::count(report.cleanedUp, "closed a socket at 127.0.0.1:" + std::to_string(httpPort)) == 1);
  CHECK_THAT(server.outcome("connectChannel", httpPort), containsText("Connection refused"));
}

TEST_CASE_METHOD(WithServer, "the pollers of virtual threads outlive their first user") {
  if (runtime.javaVersion() < 21) return;
  const int httpPort = server.call<int>("serveHttp");
  for (int round = 0; round < 2; ++round) {
    Peer user(runtime, loopbackOnly());
    CHECK(user.call<int>("fetchOnVirtualThread", httpPort) == 7);
    const StopReport report = user.plugin.stop();
    CAPTURE(report.whyAlive, report.cleanedUp);
    CHECK(report.unloaded);
    // No poller's selector is among what was closed with it.
    CHECK(std::ranges::count(report.cleanedUp, "closed a selector") == 0);
  }
  server.call("stopHttp");
}

TEST_CASE_METHOD(WithServer, "the default channel group outlives its first user, and lets go of it") {
  for (int round = 0; round < 2; ++round) {
    Peer user(runtime, loopbackOnly());
    server.call("holdConnection", user.call<int>("acceptAsynchronously"));
    user.call("awaitKept", 2);
    CHECK(user.plugin.usage().openFiles == 2);
    const StopReport report = user.plugin.stop();
    CAPTURE(report.whyAlive, report.cleanedUp);
    CHECK(report.unloaded);
    CHECK(report.cleanedUp.size() == 2);
  }
}

}  // namespace
}  // namespace classload::test
