#include <future>

#include "plugins/lodging.hpp"

namespace classload::test {
namespace {

TEST_CASE("owners: the threads of shared pools and timers belong to no plug-in, and hold nothing of it") {
  const Lodging host({.javaHome = GENERATE(from_range(runnableJdks()))});
  Plugin plugin = host.plugin();
  lodgerOf(plugin).callStatic("useServices");
  CHECK(plugin.usage().threads == 0);
  CHECK(host.amenities().callStatic<std::string>("inheritanceOfWorker") == "app null");
  CHECK(plugin.stop(kEndlessGrace).whyAlive == "");
  host.amenities().callStatic("useServices");
}

TEST_CASE("owners: a thread or a worker belongs to the plug-in that constructed it or its pool, whoever starts it") {
  const Lodging host({.javaHome = GENERATE(from_range(runnableJdks()))});
  Plugin maker = host.plugin();
  Plugin user = host.plugin();
  for (const char* step : {"sharePool", "shareThread"}) lodgerOf(maker).callStatic(step);
  for (const char* step : {"askKept", "startKept"}) lodgerOf(user).callStatic(step);
  CHECK(maker.usage().threads == 2);
  CHECK(user.usage().threads == 0);
  CHECK(user.stop(kEndlessGrace).whyAlive == "");
  CHECK(host.amenities().callStatic<int>("askKept") == 42);
  maker.stop(kEndlessGrace);
  CHECK_THROWS_WITH(host.amenities().callStatic("askKept"), containsText("RejectedExecutionException"));
}

TEST_CASE("owners: with no Plugin, cancel() spares shared threads and the workers of pools") {
  const Lodging host({.javaHome = GENERATE(from_range(runnableJdks()))});
  const Class lodger = host.loader()->loadClass("Lodger");
  lodger.callStatic("sharePool");
  auto call = std::async(std::launch::async, [&] { lodger.callStatic("useServicesAndSpin"); });
  REQUIRE(eventually([&] { return host.notes() == "spinning"; }));
  const auto threads = host.amenities().callStatic<std::vector<Object>>("daemonsAndWorkers");
  host.runtime->cancel();
  CHECK_THROWS_AS(call.get(), LimitExceeded);
  host.amenities().callStatic("useServices");
  host.amenities().callStatic("askKept");
  CHECK(threads.size() >= 6);
  for (const Object& thread : threads) CHECK(thread.call<bool>("isAlive"));
  CHECK(host.uncaught.text() == "");
}

TEST_CASE("owners: cancel() ends the task on a pool that the call has made") {
  const Lodging host;
  Plugin plugin = host.plugin();
  auto call = std::async(std::launch::async, [&] { lodgerOf(plugin).callStatic("spinOnNewPool"); });
  REQUIRE(eventually([&] { return host.notes() == "spinning"; }));
  plugin.cancel();
  CHECK_THROWS_AS(call.get(), LimitExceeded);
  CHECK(plugin.stop(kEndlessGrace).unloaded);
}

}  // namespace
}  // namespace classload::test
