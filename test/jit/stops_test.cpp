#include <future>

#include "jit/compiling_host.hpp"

namespace classload::test {
namespace {

constexpr std::int64_t kForEver = INT64_MAX;

/// Calls `method` of Work for ever on another thread, and returns once it turns.
std::future<std::optional<Limit>> turning(const Class& work, const char* method) {
  const auto before = work.callStatic<std::int64_t>("turns");
  auto call = std::async(std::launch::async, [=] { return limitEnding([&] { work.callStatic(method, kForEver); }); });
  CHECK(comesToHold([&] { return work.callStatic<std::int64_t>("turns") > before + 1000; }));
  return call;
}

TEST_CASE("limits end compiled loops and recursions") {
  CompilingHost host(eachMode());
  const Plugin plugin = host.plugin();
  const Class work = workOf(plugin);
  for (const std::string method : {"count", "idle", "fan", "rethrow"}) {
    CAPTURE(method);
    host.heat("Work." + method, [&] { work.callStatic(method, 200); });
    const auto endUnder = [&](const Limits& limits) {
      const CallScope scope(host.runtime, {.limits = limits});
      return limitEnding([&] { work.callStatic(method, kForEver); });
    };
    CHECK(endUnder({.instructions = 1'000'000}) == Limit::Instructions);
    CHECK(endUnder({.callTime = std::chrono::milliseconds(10)}) == Limit::CallTime);
  }
  CHECK(work.callStatic<std::int64_t>("count", 1000) == countedTo(1000));
}

TEST_CASE("an instruction limit allows about as much work as in the interpreter") {
  const auto turnsAllowed = [](Runtime& runtime, const Class& work) {
    const auto before = work.callStatic<std::int64_t>("turns");
    const CallScope scope(runtime, {.limits = {.instructions = 5'000'000}});
    CHECK(limitEnding([&] { work.callStatic("spin", kForEver); }) == Limit::Instructions);
    return work.callStatic<std::int64_t>("turns") - before;
  };
  Runtime interpreting({.classPath = {pluginClasses()}});
  const std::int64_t expected = turnsAllowed(interpreting, interpreting.systemLoader()->loadClass("Work"));

  CompilingHost host(eachMode());
  const Plugin plugin = host.plugin();
  host.heat("Work.spin", [&] { workOf(plugin).callStatic("spin", 1000); });
  const std::int64_t turns = turnsAllowed(host.runtime, workOf(plugin));
  CHECK(turns > expected * 9 / 10);
  CHECK(turns < expected * 11 / 10);
}

TEST_CASE("a stop in compiled code runs finally blocks with the right locals, skips catch clauses and unlocks") {
  CompilingHost host(eachMode());
  const Plugin plugin = host.plugin({.limits = {.instructions = 3'000'000}});
  const Class work = workOf(plugin);
  host.heat("Work.guarded", [&] { work.callStatic("guarded", 1000); });
  for (int round = 0; round < 20; ++round) {
    const int finished = work.callStatic<int>("finished");
    const auto turns = work.callStatic<std::int64_t>("turns");
    try {
      work.callStatic("guarded", kForEver);
      FAIL("the call has returned");
    } catch (const LimitExceeded& error) {
      CHECK(error.stackTrace().at(0).methodName == "guarded");
    }
    CHECK(work.callStatic<int>("finished") == finished + 1);
    CHECK(work.callStatic<std::int64_t>("guardedCount") == work.callStatic<std::int64_t>("turns") - turns);
    CHECK_FALSE(work.callStatic<bool>("holdsLockAfter", 1));
  }
  CHECK(work.callStatic<int>("caught") == 0);
}

TEST_CASE("cancelling ends a compiled loop") {
  CompilingHost host(eachMode());
  Plugin plugin = host.plugin();
  const Class work = workOf(plugin);
  host.heat("Work.spin", [&] { work.callStatic("spin", 1000); });
  for (const bool isOfPlugin : {false, true}) {
    auto call = turning(work, "spin");
    isOfPlugin ? plugin.cancel() : host.runtime.cancel();
    CHECK(call.get() == Limit::Cancelled);
  }

  std::stop_source source;
  const auto before = work.callStatic<std::int64_t>("turns");
  const std::jthread watchdog([&] {
    comesToHold([&] { return work.callStatic<std::int64_t>("turns") > before + 1000; });
    source.request_stop();
  });
  const CallScope scope(host.runtime, {.stopToken = source.get_token()});
  CHECK(limitEnding([&] { work.callStatic("spin", kForEver); }) == Limit::Cancelled);
}

TEST_CASE("a loop that is already running is compiled, and a thread dump shows it") {
  CompilingHost host({});
  Plugin plugin = host.plugin();
  auto call = turning(workOf(plugin), "guarded");
  CHECK(comesToHold([&] { return host.hasCompiled("Work.guarded (loop)"); }));
  CHECK_THAT(host.runtime.threadDump(), containsText("Work.guarded(Work.java:") && containsText("locked"));
  plugin.cancel();
  CHECK(call.get() == Limit::Cancelled);
}

TEST_CASE("a plug-in whose thread is in a compiled loop stops and unloads") {
  CompilingHost host(eachMode());
  Plugin plugin = host.plugin();
  workOf(plugin).callStatic("startSpinner");
  REQUIRE(comesToHold([&] { return host.hasCompiled("Work.spin (loop)"); }));
  CHECK(comesToHold([&] { return plugin.stop(std::chrono::milliseconds(20)).unloaded; }));
}

TEST_CASE("a Runtime is destroyed while its thread is in a compiled loop") {
  std::optional<CompilingHost> host(std::in_place, eachMode());
  const Class work = UrlClassLoader::create("work", host->runtime.systemLoader(), {pluginClasses()})->loadClass("Work");
  work.callStatic("startSpinner");
  REQUIRE(comesToHold([&] { return host->hasCompiled("Work.spin (loop)"); }));
  host.reset();
  CHECK_THROWS_AS(work.callStatic("turns"), RuntimeClosed);
}

}  // namespace
}  // namespace classload::test
