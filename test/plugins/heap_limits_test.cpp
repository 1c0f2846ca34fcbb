#include "plugins/pantry.hpp"

namespace classload::test {
namespace {

constexpr Limits kSixteenMegabytes{.heapBytes = 16 * kMegabyte};

std::size_t megabytesOf(PantryHost& host, const Plugin& plugin) {
  host.runtime.collect();
  return plugin.usage().heapBytes / kMegabyte;
}

TEST_CASE("a plug-in that hoards is refused at its limit, its neighbour is not, and it recovers") {
  const std::string way =
      GENERATE("inLocals", "inStatics", "inThreadLocal", "onOwnThread", "onCommonPool", "inDirectBuffers");
  for (const std::string& javaHome : runnableJdks()) {
    CAPTURE(way, javaHome);
    PantryHost host("Hoarder", {}, javaHome);
    const Plugin wild = host.plugin(kSixteenMegabytes);
    const Plugin steady = host.plugin(kSixteenMegabytes);
    const int taken = host.classOf(wild).callStatic<int>(way, 100);
    CHECK(taken >= 14);
    CHECK(taken <= 17);
    CHECK(host.classOf(steady).callStatic<int>("inLocals", 12) == 12);
    CHECK(megabytesOf(host, steady) == 0);
    host.classOf(wild).callStatic("letGo");
    CHECK(host.classOf(wild).callStatic<int>("inLocals", 12) == 12);
  }
}

TEST_CASE("a plug-in cannot get round its limit by hoarding in shared state") {
  const std::string way = GENERATE("inSharedLibrary", "inProperties");
  CAPTURE(way);
  PantryHost host("Hoarder", {.heapBytes = 64 * kMegabyte});
  const Plugin wild = host.plugin(kSixteenMegabytes);
  const Plugin steady = host.plugin(kSixteenMegabytes);
  const int taken = host.classOf(wild).callStatic<int>(way, 100);
  CHECK(taken >= 14);
  CHECK(taken <= 23);
  CHECK(host.classOf(steady).callStatic<int>("inLocals", 12) == 12);
  host.classOf(wild).callStatic("letGo");
  CHECK(host.classOf(wild).callStatic<int>("inLocals", 12) == 12);
}

TEST_CASE("what one plug-in puts into shared state does not count against another on the same thread") {
  PantryHost host("Hoarder", {.heapBytes = 64 * kMegabyte});
  const Plugin wild = host.plugin();
  const Plugin steady = host.plugin();
  const Class shelver = host.classOf(wild);
  const Class waster = host.classOf(steady);
  for (int round = 0; round < 16 * 1024; ++round) {
    shelver.callStatic("shelveOne");
    waster.callStatic("wasteSome");
  }
  CHECK(megabytesOf(host, steady) == 0);
  CHECK(megabytesOf(host, wild) >= 6);
  CHECK(megabytesOf(host, wild) <= 18);
}

TEST_CASE("the JDK's caches do not count against the plug-in that is the first to need them") {
  PantryHost host("Hoarder", {.heapBytes = 256 * kMegabyte});
  const Plugin plugin = host.plugin();
  host.classOf(plugin).callStatic("useLocales");
  CHECK(megabytesOf(host, plugin) == 0);
}

TEST_CASE("what the host holds of a plug-in's making counts against it") {
  PantryHost host("Hoarder");
  const Plugin wild = host.plugin(kSixteenMegabytes);
  const Class hoarder = host.classOf(wild);
  SECTION("an instance of its class") {
    const Object instance = hoarder.newInstance();
    CHECK(instance.call<int>("inItself", 10) == 10);
    CHECK(megabytesOf(host, wild) == 10);
    CHECK(instance.call<int>("inItself", 100) <= 7);
  }
  SECTION("its results") {
    std::vector<Object> held;
    const auto hold = [&] {
      while (held.size() < 100) held.push_back(hoarder.callStatic<Object>("megabyte"));
    };
    CHECK_THROWS_WITH(hold(), containsText("the plug-in \"Hoarder\" is limited to 16777216 bytes"));
    CHECK(megabytesOf(host, wild) == held.size());
  }
  SECTION("the host's list, while the plug-in fills it") {
    CHECK(hoarder.callStatic<int>("fill", host.pantry().callStatic<Object>("newList"), 100) <= 17);
  }
  CHECK(megabytesOf(host, wild) == 0);
}

TEST_CASE("what is shared, and of no plug-in's making, counts against none") {
  PantryHost host("Hoarder");
  const Plugin first = host.plugin(kSixteenMegabytes);
  const Plugin second = host.plugin(kSixteenMegabytes);
  SECTION("a library's table, which the plug-in has been the first to need") {
    host.classOf(first).callStatic("keepSharedTable");
  }
  SECTION("what two plug-ins hold") {
    const auto list = host.pantry().callStatic<Object>("newList");
    list.call("add", host.pantry().callStatic<Object>("newArray", 24));
    for (const Plugin* plugin : {&first, &second}) host.classOf(*plugin).callStatic("keep", list);
  }
  for (const Plugin* plugin : {&first, &second}) {
    CHECK(megabytesOf(host, *plugin) == 0);
    CHECK(host.classOf(*plugin).callStatic<int>("inLocals", 12) == 12);
  }
}

TEST_CASE("a plug-in's object stays its own when a neighbour holds it too") {
  PantryHost host("Hoarder");
  const Plugin provider = host.plugin();
  const Plugin user = host.plugin();
  const Object service = host.classOf(provider).newInstance();
  host.classOf(user).callStatic("keep", service);
  service.call<int>("inItself", 10);
  CHECK(megabytesOf(host, provider) == 10);
  CHECK(megabytesOf(host, user) == 0);
}

TEST_CASE("garbage does not count against a plug-in") {
  const std::string kind = GENERATE("arrays", "buffers", "soft", "finalizable");
  CAPTURE(kind);
  PantryHost host("Hoarder");
  host.pantry().callStatic("cache", host.pantry().callStatic<Object>("newList"));
  const Plugin plugin = host.plugin({.heapBytes = 4 * kMegabyte});
  CHECK_NOTHROW(host.classOf(plugin).callStatic<int>("churn", kind, 64));
  CHECK(host.pantry().callStatic<int>("cached") == 1);
}

TEST_CASE("a plug-in that is close to its limit does not bring on a collection for every few objects") {
  PantryHost host("Hoarder");
  const Plugin plugin = host.plugin(kSixteenMegabytes);
  REQUIRE(host.classOf(plugin).callStatic<int>("inStatics", 15) == 15);
  CHECK(host.classOf(plugin).callStatic<int>("churn", "arrays", 200) < 40);
}

TEST_CASE("plug-ins with no limit of their own leave their neighbours some of the Runtime's heap") {
  const std::string way = GENERATE("inStatics", "inDirectBuffers");
  CAPTURE(way);
  PantryHost host("Hoarder", {.heapBytes = 128 * kMegabyte});
  const Plugin largest = host.plugin();
  const Plugin second = host.plugin();
  const Plugin steady = host.plugin();
  const int taken = host.classOf(largest).callStatic<int>(way, 200);
  CHECK(taken > 90);
  CHECK(taken < 112);
  CHECK(host.classOf(steady).callStatic<int>(way, 12) == 12);
  host.classOf(steady).callStatic("letGo");
  CHECK(host.classOf(second).callStatic<int>(way, 200) < 32);
  CHECK(host.classOf(steady).callStatic<int>(way, 1) == 1);
}

TEST_CASE("java.lang.Runtime shows a plug-in its own limit") {
  PantryHost host("Hoarder", {.heapBytes = 128 * kMegabyte});
  const Plugin limited = host.plugin(kSixteenMegabytes);
  const Plugin plain = host.plugin();
  CHECK(host.classOf(plain).callStatic<std::int64_t>("maxMemory") == 128 << 20);
  host.classOf(plain).callStatic<int>("inStatics", 30);
  host.classOf(limited).callStatic<int>("inStatics", 10);
  CHECK(host.classOf(limited).callStatic<std::int64_t>("maxMemory") == 16 << 20);
  host.runtime.collect();
  CHECK(host.classOf(limited).callStatic<std::int64_t>("freeMemory") >> 20 == 5);
}

}  // namespace
}  // namespace classload::test
