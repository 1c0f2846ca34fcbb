#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <classload/http.hpp>
#include <classload/sqlite.hpp>

#include <filesystem>
#include <set>
#include <thread>

#include "plugins/knots.hpp"
#include "support/footprint.hpp"
#include "support/skip.hpp"
#include "support/temp_folder.hpp"
#include "support/web_server.hpp"

namespace classload::test {
namespace {

/// Runs `work` in a forked child, which then calls exit(). True if it has returned true and the child has ended.
bool holdsInChild(const std::function<bool()>& work) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);  // turns a hang into a failure
    // exit() destroys the thread-local objects first. What the test program itself has left is the parent's.
    std::atexit([] { std::_Exit(0); });
    try {
      if (work()) std::exit(0);  // NOLINT(concurrency-mt-unsafe)
    } catch (const std::exception& error) {
      std::fputs(error.what(), stderr);
    }
    std::_Exit(1);
  }
  int status = -1;
  return waitpid(child, &status, 0) == child && status == 0;
}

bool isRefusedAsInherited(const std::function<void()>& call) {
  try {
    call();
    return false;
  } catch (const RuntimeClosed& error) {
    return std::string_view(error.what()).find("fork()") != std::string_view::npos;
  }
}

/// One of everything that a host may hold when it forks.
struct ForkingHost {
  ForkingHost() { slot.reload(makePlugin(runtime, "version", {knotClasses()})); }

  Runtime runtime{{.classPath = {libraryJar("h2")}, .permissions = Permissions::all()}};
  Subscription subscription = runtime.subscribe([](const Event& /*event*/) {});
  Plugin plugin = makePlugin(runtime, "knots", {knotClasses()}, {.permissions = Permissions::all()});
  PluginSlot slot{"Knots"};
  Class knots = plugin.loader()->loadClass("Knots");
  Object object = knots.newInstance();
  std::shared_ptr<ClassLoader> unused =
      UrlClassLoader::create("unused", runtime.systemLoader(), {std::make_shared<JarSource>(libraryJar("h2"))});
};

/// Has exit() destroy `host`.
bool leaveToExit(std::unique_ptr<ForkingHost>& host) {
  thread_local const std::unique_ptr<ForkingHost> kOwned = std::move(host);
  return true;
}

/// Some versions of libcurl keep a pair of local sockets for waking themselves, whose flags no caller can set.
bool isLocalSocket(int descriptor) {
  int family = 0;
  socklen_t size = sizeof family;
  return getsockopt(descriptor, SOL_SOCKET, SO_DOMAIN, &family, &size) == 0 && family == AF_UNIX;
}

std::set<int> descriptorsThatExecKeeps() {
  std::set<int> kept;
  for (int descriptor = 0; descriptor < 1024; ++descriptor) {
    if (fcntl(descriptor, F_GETFD) == 0 && !isLocalSocket(descriptor)) kept.insert(descriptor);
  }
  return kept;
}

TEST_CASE("a forked child runs no shutdown hook and deletes no file") {
  const TempFolder folder;
  const std::string scratch = folder.write("scratch", "the parent's");
  auto host = std::make_unique<ForkingHost>();
  host->knots.callStatic("cleanUpAtExit", folder.path("hook"), scratch);
  host->knots.callStatic("startIdle", "idle");
  CHECK(holdsInChild([&] { return leaveToExit(host); }));
  CHECK(std::filesystem::exists(scratch));
  CHECK_FALSE(std::filesystem::exists(folder.path("hook")));
  CHECK(host->slot.call<int>("answer") == 42);
}

TEST_CASE("a forked child is refused its parent's Runtime, and can make its own") {
  const auto host = std::make_unique<ForkingHost>();
  host->knots.callStatic("startIdle", "idle");
  CHECK(holdsInChild([&] { return isRefusedAsInherited([&] { host->object.call<int>("answer"); }); }));
  CHECK(holdsInChild([&] { return isRefusedAsInherited([&] { host->unused->loadClass("org.h2.Driver"); }); }));
  CHECK(holdsInChild([&] { return isRefusedAsInherited([&] { host->runtime.cancel(); }); }));
  CHECK(holdsInChild([&] { return isRefusedAsInherited([&] { host->runtime.threadDump(); }); }));
  CHECK(holdsInChild([&] { return isRefusedAsInherited([&] { host->plugin.stop(); }); }));
  CHECK(holdsInChild([&] { return isRefusedAsInherited([&] { host->slot.call<int>("answer"); }); }));
  CHECK(holdsInChild([] {
    const Runtime own({.classPath = {knotClasses(), libraryJar("h2")}});
    own.systemLoader()->loadClass("org.h2.Driver");
    return own.systemLoader()->loadClass("Knots").newInstance().call<int>("answer") == 42;
  }));
}

TEST_CASE("a callback can fork a child that exits") {
  auto host = std::make_unique<ForkingHost>();
  bool hasExited = false;
  host->knots.bindNative("callHost", [&] { hasExited = holdsInChild([&] { return leaveToExit(host); }); });
  host->knots.callStatic("holdAndCallHost");
  CHECK(hasExited);
}

TEST_CASE("a forked child exits, whatever the other threads were doing") {
  if (isSanitized()) return skip("a sanitizer's allocator may be locked for good in the child of a busy process");
  auto host = std::make_unique<ForkingHost>();
  host->knots.callStatic("churn");
  const std::jthread busy([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      UrlClassLoader::create("brief", host->runtime.platformLoader(), {libraryJar("h2")})->loadClass("org.h2.Driver");
      host->slot.call<int>("answer");
      host->knots.newInstance();
    }
  });
  for (int round = 0; round < 100; ++round) {
    REQUIRE(holdsInChild([&] { return JarSource(libraryJar("h2")).read("org/h2/Driver.class") && leaveToExit(host); }));
  }
}

TEST_CASE("an exec inherits no descriptor of a Runtime") {
  knotClasses();
  const std::set<int> before = descriptorsThatExecKeeps();
  const ForkingHost host;
  host.unused->loadClass("org.h2.Driver");
  host.knots.callStatic("keepOpen", libraryJar("h2"));
  CHECK(descriptorsThatExecKeeps() == before);
}

TEST_CASE("a forked child leaves the connections of its parent's sources alone") {
  const TempFolder folder;
  folder.write("a", "served");
  const WebServer server(folder.path());
  const std::set<int> before = descriptorsThatExecKeeps();
  auto source = GENERATE(true, false) ? http::open(server.url(), {.proxy = ""})
                                      : sqlite::open(folder.write("empty.db", ""), {"SELECT 'served' WHERE ? = 'a'"});
  REQUIRE(source->read("a"));
  CHECK(descriptorsThatExecKeeps() == before);
  CHECK(holdsInChild([&] {
    try {
      source->read("b");
      return false;
    } catch (const SourceError& error) {
      source.reset();
      return std::string_view(error.what()).find("fork()") != std::string_view::npos;
    }
  }));
  CHECK(source->read("a").value_or(Bytes()).text() == "served");
}

}  // namespace
}  // namespace classload::test
