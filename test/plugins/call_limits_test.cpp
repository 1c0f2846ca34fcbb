#include <future>
#include <thread>

#include "plugins/unruly.hpp"

namespace classload::test {
namespace {

/// Starts `method` on another thread, and returns once it spins.
template <class... Arguments>
std::future<std::optional<Limit>> spinning(const Class& unruly, const char* method, Arguments... arguments) {
  const auto before = unruly.callStatic<std::int64_t>("turns");
  auto call =
      std::async(std::launch::async, [=] { return limitThatEnds([&] { unruly.callStatic(method, arguments...); }); });
  REQUIRE(eventually([&] { return unruly.callStatic<std::int64_t>("turns") != before; }));
  return call;
}

TEST_CASE("a plug-in's limits on a call take the place of the Runtime's, and zero leaves those") {
  UnrulyHost host({}, {.instructions = 2'000'000});
  const Plugin strict = host.plugin({.limits = {.instructions = 100'000}});
  const Plugin generous = host.plugin({.limits = {.instructions = 200'000'000}});
  const Plugin plain = host.plugin();
  const auto count = [](const Plugin& plugin, int times) {
    return limitThatEnds([&] { unrulyOf(plugin).callStatic("count", times); });
  };
  for (const Plugin* plugin : {&generous, &plain}) CHECK(count(*plugin, 50'000) == std::nullopt);
  CHECK(count(strict, 50'000) == Limit::Instructions);
  CHECK(count(strict, 10) == std::nullopt);
  CHECK(count(plain, 1'000'000) == Limit::Instructions);
  CHECK(count(generous, 1'000'000) == std::nullopt);
}

TEST_CASE("a plug-in's limits apply when shared code calls it, and that code goes on") {
  UnrulyHost host;
  const Plugin wild = host.plugin({.limits = UnrulyHost::kFewInstructions});
  const Plugin steady = host.plugin();
  const auto spinner = unrulyOf(wild).callStatic<Object>("spinner");
  CHECK(host.library().callStatic<std::string>("runEach", spinner, unrulyOf(steady).callStatic<Object>("noter")) ==
        "swallowed java.lang.Error ran");
  CHECK(limitThatEnds([&] { host.library().callStatic("run", spinner); }) == Limit::Instructions);
}

TEST_CASE("a plug-in's limits apply on a shared pool, and its own onUncaught hears of them") {
  UnrulyHost host;
  std::atomic<int> heard = 0;
  const Plugin wild =
      host.plugin({.limits = UnrulyHost::kFewInstructions, .onUncaught = [&](const std::exception_ptr&) { ++heard; }});
  unrulyOf(wild).callStatic("spinOn", "common");
  CHECK(eventually([&] { return heard == 1; }));
  CHECK(host.uncaught().empty());
}

TEST_CASE("a plug-in that the host calls for another has its own limits, and the caller goes on") {
  UnrulyHost host;
  const Plugin wild = host.plugin({.limits = UnrulyHost::kFewInstructions});
  const Plugin steady = host.plugin();
  std::optional<Limit> inner;
  unrulyOf(steady).bindNative("callHost", [&] { inner = limitThatEnds([&] { unrulyOf(wild).callStatic("spin"); }); });
  CHECK_NOTHROW(unrulyOf(steady).callStatic("viaHost"));
  CHECK(inner == Limit::Instructions);
}

TEST_CASE("each plug-in has its own size of stack and number of threads") {
  UnrulyHost host;
  const Plugin small = host.plugin({.limits = {.stackBytes = 128 << 10, .threads = 1}});
  const Plugin large = host.plugin({.limits = {.stackBytes = 4 << 20}});
  const int usual = host.load().callStatic<int>("depth");
  CHECK(unrulyOf(small).callStatic<int>("depth") < usual / 4);
  CHECK(unrulyOf(large).callStatic<int>("depth") > usual * 3);
  CHECK(host.load().callStatic<int>("depth") == usual);

  for (const Plugin* plugin : {&small, &large, &large}) unrulyOf(*plugin).callStatic("start", "idle", "sleep");
  CHECK_THROWS_WITH(unrulyOf(small).callStatic("start", "more", "sleep"), containsText("1 threads of the plug-in"));
  CHECK(small.usage().threads == 1);
  CHECK(large.usage().threads == 2);
}

TEST_CASE("cancel() ends calls and the threads that they have started, and no other") {
  UnrulyHost host(GENERATE(from_range(runnableJdks())));
  Plugin plugin = host.plugin();
  const Class unruly = unrulyOf(plugin);
  unruly.callStatic("start", "earlier", "sleep");
  for (const bool isOfPlugin : {false, true}) {
    for (const char* how : {"sleep", "queue"}) {
      auto call = spinning(unruly, "startAndSpin", "own", how);
      isOfPlugin ? plugin.cancel() : host.runtime.cancel();
      CHECK(call.get() == Limit::Cancelled);
      CHECK(eventually([&] { return !unruly.callStatic<bool>("isAlive", "own"); }));
    }
  }
  CHECK(unruly.callStatic<bool>("isAlive", "earlier"));
}

TEST_CASE("a thread of a cancelled call does not live on by starting another") {
  UnrulyHost host;
  Plugin plugin = host.plugin();
  auto call = spinning(unrulyOf(plugin), "respawnAndSpin");
  plugin.cancel();
  CHECK(call.get() == Limit::Cancelled);
  CHECK(eventually([&] { return plugin.usage().threads == 0; }));
}

TEST_CASE("a task on a shared pool does not outlive stop() by queueing itself again") {
  UnrulyHost host(GENERATE(from_range(runnableJdks())));
  Plugin plugin = host.plugin();
  unrulyOf(plugin).callStatic("requeue");
  CHECK(eventually([&] { return plugin.stop(std::chrono::milliseconds(20)).unloaded; }));
  CHECK(host.uncaught().empty());
}

TEST_CASE("a plug-in unloads although a shared worker takes its next task as it is stopped") {
  UnrulyHost host(GENERATE(from_range(runnableJdks())));
  Plugin plugin = host.plugin();
  unrulyOf(plugin).callStatic("fillCommonPool");
  REQUIRE(eventually([&] { return unrulyOf(plugin).callStatic<std::int64_t>("turns") != 0; }));
  CHECK(plugin.stop(std::chrono::milliseconds(20)).whyAlive == "");
}

TEST_CASE("a plug-in unloads although more of its threads are busy than there are processors") {
  UnrulyHost host;
  Plugin plugin = host.plugin();
  unrulyOf(plugin).callStatic("startManyInJdk");
  CHECK(plugin.stop(std::chrono::milliseconds(20)).whyAlive == "");
}

TEST_CASE("a pool works on after the call that has started its worker is cancelled") {
  UnrulyHost host;
  const Class unruly = host.load();
  auto call = spinning(unruly, "askPoolAndSpin");
  host.runtime.cancel();
  CHECK(call.get() == Limit::Cancelled);
  for (int i = 0; i < 30; ++i) {
    CHECK(unruly.callStatic<int>("askPool") == 42);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

TEST_CASE("cancelling a plug-in leaves its neighbour's call alone") {
  UnrulyHost host;
  Plugin first = host.plugin();
  Plugin second = host.plugin();
  auto firstCall = spinning(unrulyOf(first), "spin");
  auto secondCall = spinning(unrulyOf(second), "spin");
  first.cancel();
  CHECK(firstCall.get() == Limit::Cancelled);
  CHECK(unrulyOf(first).callStatic<int>("answer") == 42);
  CHECK(secondCall.wait_for(std::chrono::milliseconds(50)) == std::future_status::timeout);
  second.cancel();
  CHECK(secondCall.get() == Limit::Cancelled);
}

TEST_CASE("a thread that a cancelled call starts while it unwinds ends too") {
  UnrulyHost host;
  Plugin plugin = host.plugin();
  unrulyOf(plugin).callStatic("start", "late", "fail");  // so that the finally block has nothing to link
  auto call = spinning(unrulyOf(plugin), "spinAndThenStart", "late", "sleep");
  plugin.cancel();
  CHECK(call.get() == Limit::Cancelled);
  CHECK(eventually([&] { return plugin.usage().threads == 0; }));
}

TEST_CASE("cancelling a plug-in spares a neighbour's thread that its call has had started") {
  UnrulyHost host;
  Plugin caller = host.plugin();
  const Plugin neighbour = host.plugin();
  unrulyOf(caller).bindNative("callHost", [&] { unrulyOf(neighbour).callStatic("start", "writer", "sleep"); });
  auto call = spinning(unrulyOf(caller), "viaHostAndSpin");
  caller.cancel();
  CHECK(call.get() == Limit::Cancelled);
  CHECK(unrulyOf(neighbour).callStatic<bool>("outlivesMoment", "writer"));
  CHECK(host.uncaught().empty());
}

TEST_CASE("cancelling a plug-in spares a neighbour's task on a worker that its call has started") {
  UnrulyHost host;
  host.library().callStatic("open");
  Plugin caller = host.plugin();
  const Plugin neighbour = host.plugin();
  auto call = spinning(unrulyOf(caller), "askLibraryPoolAndSpin");
  auto task = std::async(std::launch::async, [&] { return unrulyOf(neighbour).callStatic<int>("waitOnLibraryPool"); });
  CHECK(eventually([&] { return host.library().callStatic<int>("signalWaiters") == 1; }));
  caller.cancel();
  CHECK(call.get() == Limit::Cancelled);
  host.library().callStatic("signal");
  CHECK(task.get() == 42);
}

TEST_CASE("a plug-in unloads after a limit has ended a wait for one of its objects") {
  UnrulyHost host(GENERATE(from_range(runnableJdks())));
  Plugin plugin = host.plugin({.limits = {.callTime = std::chrono::milliseconds(200)}});
  CHECK(limitThatEnds([&] { unrulyOf(plugin).callStatic("joinOwnTask"); }) == Limit::CallTime);
  CHECK(plugin.stop().whyAlive == "");
}

TEST_CASE("processor time is charged to the plug-in that uses it") {
  UnrulyHost host;
  const Plugin busy = host.plugin();
  const Plugin idle = host.plugin();
  const Method answer = unrulyOf(busy).method("answer");
  answer.call();
  unrulyOf(idle).callStatic("answer");
  const Usage idleBefore = idle.usage();
  for (const bool isLong : {true, false}) {
    const Usage before = busy.usage();
    if (isLong) unrulyOf(busy).callStatic("count", 1'000'000);
    for (int i = 0; !isLong && i < 1000; ++i) answer.call();
    CHECK(busy.usage().cpuTime > before.cpuTime);
  }
  CHECK(idle.usage().cpuTime == idleBefore.cpuTime);
}

TEST_CASE("an interrupt that one plug-in leaves on the host's thread does not reach the next") {
  UnrulyHost host;
  const Class first = host.load();
  first.callStatic("interruptSelf");
  CHECK(first.callStatic<bool>("isInterrupted"));
  CHECK_FALSE(host.load().callStatic<bool>("isInterrupted"));
}

TEST_CASE("a CallScope's limits hold for each call in it, and scopes nest") {
  UnrulyHost host({}, {.instructions = 2'000'000});
  const Plugin plugin = host.plugin({.limits = {.instructions = 3'000'000}});
  const Class unruly = GENERATE(true, false) ? unrulyOf(plugin) : host.load();
  const auto count = [&](int times) { return limitThatEnds([&] { unruly.callStatic("count", times); }); };
  {
    const CallScope generous(host.runtime, {.limits = {.instructions = 20'000'000}});
    for (int i = 0; i < 5; ++i) CHECK(count(1'000'000) == std::nullopt);
    {
      const CallScope strict(host.runtime, {.limits = {.instructions = 1000}});
      CHECK(count(10'000) == Limit::Instructions);
      CHECK(std::async(std::launch::async, count, 10'000).get() == std::nullopt);
    }
    const CallScope silent(host.runtime, {});
    CHECK(count(1'000'000) == std::nullopt);
  }
  CHECK(count(1'000'000) == Limit::Instructions);
}

TEST_CASE("a CallScope in a callback does not lift the limits of the call around it") {
  UnrulyHost host({}, UnrulyHost::kFewInstructions);
  const Class unruly = host.load();
  unruly.bindNative("callHost", [&] {
    const CallScope scope(host.runtime, {.limits = {.instructions = UINT64_MAX}});
    unruly.callStatic("spin");
  });
  CHECK(limitThatEnds([&] { unruly.callStatic("viaHost"); }) == Limit::Instructions);
}

TEST_CASE("a stop token ends the call under way, the threads that it has started, and later calls in the scope") {
  UnrulyHost host;
  const Class unruly = host.load();
  std::stop_source source;
  {
    const CallScope scope(host.runtime, {.stopToken = source.get_token()});
    unruly.callStatic("start", "earlier", "sleep");
    const std::jthread watchdog([&] {
      eventually([&] { return unruly.callStatic<std::int64_t>("turns") > 0; });
      source.request_stop();
    });
    CHECK(limitThatEnds([&] { unruly.callStatic("startAndSpin", "own", "sleep"); }) == Limit::Cancelled);
    CHECK(limitThatEnds([&] { unruly.callStatic("answer"); }) == Limit::Cancelled);
  }
  CHECK(eventually([&] { return !unruly.callStatic<bool>("isAlive", "own"); }));
  CHECK(unruly.callStatic<bool>("isAlive", "earlier"));
}

TEST_CASE("a CallScope's loader is the context loader") {
  UnrulyHost host;
  const Class unruly = host.load();
  {
    const CallScope scope(host.runtime, {.loader = UrlClassLoader::create("chosen", host.runtime.systemLoader(), {})});
    CHECK(unruly.callStatic<std::string>("contextName") == "chosen");
    std::string inCallback;
    unruly.bindNative("callHost", [&] { inCallback = unruly.callStatic<std::string>("contextName"); });
    unruly.callStatic("viaHost");
    CHECK(inCallback == "chosen");
  }
  CHECK(unruly.callStatic<std::string>("contextName") == "unruly");
}

TEST_CASE("a CallScope's loader is the caller that caller-sensitive methods see") {
  UnrulyHost host(GENERATE(from_range(runnableJdks())));
  const Class unruly = host.load();
  const Class type = host.runtime.systemLoader()->loadClass("java.lang.Class");
  {
    const CallScope scope(host.runtime, {.loader = unruly.loader()});
    CHECK(type.callStatic<Class>("forName", "Unruly") == unruly);
  }
  CHECK_THROWS_AS(type.callStatic<Class>("forName", "Unruly"), ClassNotFoundException);
}

TEST_CASE("a CallScope refuses what it cannot do, and may outlive its Runtime") {
  auto host = std::make_unique<UnrulyHost>();
  Runtime other;
  CHECK_THROWS_WITH(CallScope(host->runtime, {.limits = {.heapBytes = 1}}), containsText("cannot limit heapBytes"));
  CHECK_THROWS_WITH(CallScope(host->runtime, {.loader = other.systemLoader()}), containsText("another Runtime"));
  std::stop_source source;
  const CallScope scope(host->runtime, {.stopToken = source.get_token()});
  host.reset();
  CHECK(source.request_stop());
}

}  // namespace
}  // namespace classload::test
