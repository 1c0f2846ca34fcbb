#include <classload/testing/sources.hpp>

#include <filesystem>
#include <future>

#include "plugins/lodging.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {
namespace {

TEST_CASE("stop: idle pools, Timers, sleepers and cleaners end without the grace period, and are reported") {
  const Lodging host({.javaHome = GENERATE(from_range(runnableJdks()))});
  Plugin plugin = host.plugin();
  for (const char* step : {"startPools", "startSleeper", "startCleaner"}) lodgerOf(plugin).callStatic(step);
  host.runtime->collect();  // nothing refers to the Timer
  const StopReport report = plugin.stop(kEndlessGrace);
  CHECK(report.whyAlive == "");
  CHECK(report.unloaded);
  CHECK(plugin.usage().threads == 0);
  CHECK_THAT(cleanedUpIn(report), containsText("shut down the thread pool of \"pool-1-thread-1\"") &&
                                      containsText("ForkJoinPool-1-worker") &&
                                      containsText("Timer thread \"ticker\"") &&
                                      containsText("interrupted the thread \"sleeper\", which was left running"));
  CHECK(host.notes() == "interrupted");
  CHECK(host.uncaught.text() == "");
}

TEST_CASE("stop: virtual threads end as others do") {
  const Lodging host({.javaHome = GENERATE(from_range(runnableJdks()))});
  if (host.runtime->javaVersion() < 21) return;
  Plugin plugin = host.plugin();
  lodgerOf(plugin).callStatic("startVirtual");
  CHECK(plugin.usage().threads == 2);
  CHECK(plugin.stop(kEndlessGrace).whyAlive == "");
  CHECK(host.notes() == "interrupted interrupted");
}

TEST_CASE("stop: only the plug-in's own hooks run, side by side, and with its pools and its output") {
  Lodging host({.javaHome = GENERATE(from_range(runnableJdks()))});
  Transcript own;
  Plugin plugin = host.plugin({.out = own.writer()});
  Plugin neighbour = host.plugin();
  for (const char* step : {"addHooksThatMeet", "addSharedHook", "addThrowingHook"}) lodgerOf(plugin).callStatic(step);
  lodgerOf(neighbour).callStatic("addHook", "before");
  const StopReport report = plugin.stop(kEndlessGrace);
  CHECK(report.whyAlive == "");
  CHECK_THAT(cleanedUpIn(report), !containsText("thread"));
  CHECK(own.text() == "met\n");
  CHECK(host.printed.text() == "");
  CHECK_THAT(host.uncaught.text(), containsText("a bad hook"));

  lodgerOf(neighbour).callStatic("addHook", "after");
  neighbour.stop(kEndlessGrace);
  CHECK_THAT(host.printed.text(), containsText("before") && containsText("after") && !containsText("shared"));
  host.runtime.reset();
  CHECK_THAT(host.printed.text(), containsText("shared hook"));
}

TEST_CASE("stop: a hook runs although the plug-in has used up its threads") {
  const Lodging host;
  Plugin plugin = host.plugin({.limits = {.threads = 1}});
  lodgerOf(plugin).callStatic("startSleeper");
  lodgerOf(plugin).callStatic("addHook", "saved");
  CHECK(plugin.stop(kEndlessGrace).unloaded);
  CHECK(host.printed.text() == "saved\n");
}

TEST_CASE("stop: the limits and the stop token of the caller do not cut it short") {
  const Lodging host;
  Plugin plugin = host.plugin();
  for (const char* step : {"startPools", "addHooksThatMeet"}) lodgerOf(plugin).callStatic(step);
  const std::stop_source source;
  const CallScope scope(*host.runtime, {.limits = {.instructions = 1, .callTime = std::chrono::nanoseconds(1)},
                                        .stopToken = source.get_token()});
  source.request_stop();
  CHECK(plugin.stop(kEndlessGrace).unloaded);
  CHECK(host.printed.text() == "met\n");
}

TEST_CASE("stop: a running call finishes, and new ones are refused meanwhile") {
  const Lodging host;
  Plugin plugin = host.plugin();
  std::promise<void> entered;
  std::promise<void> release;
  host.onCallBack([&] { entered.set_value(), release.get_future().wait(); });
  const Class lodger = lodgerOf(plugin);
  auto call = std::async(std::launch::async, [&] { lodger.callStatic("callBack"); });
  entered.get_future().wait();
  auto stop = std::async(std::launch::async, [&] { return plugin.stop(kEndlessGrace); });
  CHECK(eventually([&] {
    try {
      lodger.newInstance();
      return false;
    } catch (const Error& error) {
      return std::string_view(error.what()) == "the plug-in \"lodger\" has been stopped";
    }
  }));
  release.set_value();
  call.get();
  CHECK_THAT(stop.get().whyAlive, containsText("held by the host"));
  CHECK(host.notes() == "returned");
}

TEST_CASE("stop: a call that never finishes is ended, and does not cost the hooks their turn") {
  const Lodging host;
  Plugin plugin = host.plugin();
  lodgerOf(plugin).callStatic("addHook", "saved");
  auto call = std::async(std::launch::async, [&] { lodgerOf(plugin).callStatic("noteAndSpin"); });
  REQUIRE(eventually([&] { return host.notes() == "spinning"; }));
  constexpr std::chrono::seconds kGrace{6};  // the hook's share must do for the Runtime's first println, under TSan
  CHECK_THAT(cleanedUpIn(plugin.stop(kGrace)), containsText("stopped a call that did not finish in time"));
  CHECK_THROWS_AS(call.get(), LimitExceeded);
  CHECK(host.printed.text() == "saved\n");
  CHECK(plugin.stop().unloaded);
}

TEST_CASE("stop: threads and hooks that spin, block or restart themselves are ended") {
  const Lodging host({.javaHome = GENERATE(from_range(runnableJdks()))});
  Plugin plugin = host.plugin();
  for (const char* step : {"startSpinner", "restartForEver", "addSpinningHook", "addSleepingHook"}) {
    lodgerOf(plugin).callStatic(step);
  }
  const StopReport report = plugin.stop(kShortGrace);
  CHECK(report.whyAlive == "");
  CHECK(plugin.usage().threads == 0);
  CHECK_THAT(cleanedUpIn(report), containsText("stopped the thread \"spinner\"") && containsText("\"hook\""));
  CHECK(host.uncaught.text() == "");
}

TEST_CASE("stop: the plug-in's task on the common pool is ended, and the pool lives on") {
  const Lodging host({.javaHome = GENERATE(from_range(runnableJdks()))});
  Plugin plugin = host.plugin();
  lodgerOf(plugin).callStatic("sleepOnCommonPool");
  REQUIRE(eventually([&] { return host.notes() == "sleeping"; }));
  CHECK_THAT(cleanedUpIn(plugin.stop(kShortGrace)), containsText("a task on a shared thread"));
  host.amenities().callStatic("useServices");
  CHECK(plugin.stop().whyAlive == "");
  CHECK(host.uncaught.text() == "");
}

TEST_CASE("stop: with no grace, hooks are removed and the plug-in still unloads") {
  Lodging host;
  Plugin plugin = host.plugin();
  lodgerOf(plugin).callStatic("startPools");
  lodgerOf(plugin).callStatic("addHook", "ran");
  const StopReport report = plugin.stop(std::chrono::seconds(GENERATE(0, -1)));
  CHECK(report.unloaded);
  CHECK_THAT(cleanedUpIn(report), containsText("no time was left"));
  host.runtime.reset();
  CHECK(host.printed.text() == "");
}

TEST_CASE("stop: the tasks that a pool has not begun are cancelled") {
  const Lodging host;
  Plugin plugin = host.plugin();
  lodgerOf(plugin).callStatic("queueBehindSleeper");
  plugin.stop(std::chrono::nanoseconds::max());
  CHECK(host.amenities().callStatic<bool>("isCancelled"));
}

TEST_CASE("stop: a thread that is stuck in the host's callback shows in whyAlive, and a later stop() unloads") {
  const Lodging host;
  Plugin plugin = host.plugin();
  std::promise<void> entered;
  std::promise<void> release;
  host.onCallBack([&] { entered.set_value(), release.get_future().wait(); });
  lodgerOf(plugin).callStatic("callBackOnThread");
  entered.get_future().wait();
  const StopReport report = plugin.stop(kShortGrace);
  release.set_value();
  CHECK(!report.unloaded);
  CHECK_THAT(report.whyAlive, containsText("thread caller"));
  CHECK(plugin.stop(kEndlessGrace).unloaded);
  CHECK(host.uncaught.text() == "");
}

TEST_CASE("stop: a callback may stop or destroy the plug-in that has made it") {
  const Lodging host;
  std::optional<Plugin> plugin = host.plugin();
  const std::weak_ptr<ClassLoader> loader = plugin->loader();
  const bool destroys = GENERATE(false, true);
  std::promise<void> started;
  std::promise<void> stopped;
  host.onCallBack([&] {
    started.get_future().wait();
    destroys ? plugin.reset() : static_cast<void>(plugin->stop(kEndlessGrace));
    stopped.set_value();
  });
  lodgerOf(*plugin).callStatic("addHook", "saved");
  lodgerOf(*plugin).callStatic("startPools");
  if (GENERATE(false, true)) {
    lodgerOf(*plugin).callStatic("callBackOnThread");
    started.set_value();
  } else {
    started.set_value();
    CHECK_THROWS_AS(lodgerOf(*plugin).callStatic("callBackAndSpin"), LimitExceeded);
  }
  stopped.get_future().wait();
  CHECK(host.printed.text() == "saved\n");
  CHECK(eventually([&] { return host.runtime->collect(), loader.expired(); }));
}

TEST_CASE("stop: several threads may stop a plug-in at once, and a hook's callback too") {
  const Lodging host;
  std::atomic<int> writes = 0;
  std::optional<Plugin> plugin;
  plugin = host.plugin({.out = [&](std::string_view text) {
    writes += text.starts_with("saved") && !plugin->stop(kEndlessGrace).unloaded ? 1 : 0;
  }});
  lodgerOf(*plugin).callStatic("addHook", "saved");
  std::vector<std::future<StopReport>> stops(4);
  for (auto& each : stops) each = std::async(std::launch::async, [&] { return plugin->stop(kEndlessGrace); });
  for (auto& each : stops) CHECK(each.get().unloaded);
  CHECK(writes == 1);
}

TEST_CASE("stop: whyAlive names what keeps the plug-in, and the host's functions are not among that") {
  const Lodging host;
  auto captured = std::make_shared<std::optional<Class>>();
  Plugin plugin = host.plugin({.out = [captured](std::string_view /*text*/) {}});
  *std::exchange(captured, nullptr) = lodgerOf(plugin);
  lodgerOf(plugin).callStatic("keepSelf");
  CHECK_THAT(plugin.stop().whyAlive, containsText("Amenities.KEPT"));
  CHECK_THROWS_WITH(plugin.loader(), containsText("has been stopped"));
  host.amenities().getStatic<Object>("KEPT").call("clear");
  const StopReport again = plugin.stop();
  CHECK(again.unloaded);
  CHECK(again.cleanedUp.empty());
}

TEST_CASE("stop: the plug-in's marked files are deleted, as far as it may delete them") {
  const TempFolder folder;
  const std::string own = folder.write("own/inner/file", "");
  const std::string foreign = folder.write("foreign", "");
  const std::string neighbours = folder.write("own/neighbours", "");
  Lodging host({.javaHome = GENERATE(from_range(runnableJdks())), .permissions = {.write = {folder.path()}}});
  Plugin plugin = host.plugin({.permissions = {.write = {folder.path("own")}}});
  const Plugin neighbour = host.plugin({.permissions = {.write = {folder.path("own")}}});
  for (const std::string& path : {folder.path("own/inner"), own, foreign})
    lodgerOf(plugin).callStatic("markFile", path);
  lodgerOf(neighbour).callStatic("markFile", neighbours);
  lodgerOf(neighbour).callStatic("markFile", foreign);
  CHECK(plugin.stop().unloaded);
  CHECK(!std::filesystem::exists(folder.path("own/inner")));
  CHECK(std::filesystem::exists(neighbours));
  host.runtime.reset();
  CHECK(!std::filesystem::exists(neighbours));
  CHECK(std::filesystem::exists(foreign));
}

TEST_CASE("stop: a plug-in that has run no code loads no class by stopping, on either core") {
  Runtime runtime({.core = GENERATE(Core::Jdk, Core::BuiltIn)});
  Plugin plugin = makePlugin(runtime, "idle", {testing::sourceOf({testing::ClassBuilder("Idle")})});
  plugin.loader()->loadClass("Idle");
  std::string loaded;
  const Subscription subscription = runtime.subscribe([&](const Event& event) {
    if (event.kind == EventKind::Defined) loaded += event.className + ' ';
  });
  const StopReport report = plugin.stop(kEndlessGrace);
  CHECK(report.unloaded);
  CHECK(report.cleanedUp.empty());
  CHECK(loaded == "");
}

TEST_CASE("stop: assigning to a Plugin stops it, and one that has been moved from throws") {
  const Lodging host;
  Plugin first = host.plugin();
  Plugin second = host.plugin();
  lodgerOf(first).callStatic("addHook", "first");
  lodgerOf(second).callStatic("addHook", "second");
  first = std::move(second);
  CHECK(host.printed.text() == "first\n");
  const auto moved = containsText("moved from");
  // NOLINTBEGIN(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
  CHECK_THROWS_WITH(second.loader(), moved);
  CHECK_THROWS_WITH(second.usage(), moved);
  CHECK_THROWS_WITH(second.cancel(), moved);
  CHECK_THROWS_WITH(second.stop(), moved);
  // NOLINTEND(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
}

TEST_CASE("stop: a Plugin may outlive its Runtime") {
  Lodging host;
  Plugin plugin = host.plugin();
  lodgerOf(plugin).callStatic("startPools");
  host.runtime.reset();
  CHECK_THROWS_AS(plugin.loader(), RuntimeClosed);
  CHECK_THROWS_AS(plugin.cancel(), RuntimeClosed);
  CHECK(plugin.usage().threads == 0);
  CHECK(plugin.stop().unloaded);
}

}  // namespace
}  // namespace classload::test
