#include <future>

#include "plugins/unruly.hpp"

namespace classload::test {
namespace {

/// Runs `method(how)` of Unruly, and checks that the host gets what has stopped it.
void stopIn(const Class& unruly, const char* method, const std::string& how) {
  unruly.bindNative("callHost", [] { throw std::out_of_range("the host's own"); });
  if (how == "spinning") CHECK_THROWS_AS(unruly.callStatic(method, how), LimitExceeded);
  if (how == "exit") CHECK_THROWS_AS(unruly.callStatic(method, how), ExitRequested);
  if (how == "host") CHECK_THROWS_AS(unruly.callStatic(method, how), std::out_of_range);
}

TEST_CASE("a stop runs the stopped code's finally blocks and rethrowing handlers, but not its catch clauses") {
  UnrulyHost host(GENERATE(from_range(runnableJdks())), UnrulyHost::kFewInstructions);
  const Class unruly = host.load();
  stopIn(unruly, "withEveryHandler", GENERATE("spinning", "exit", "host"));
  CHECK(host.notes() == "rethrown finally closed");
  CHECK_FALSE(unruly.callStatic<bool>("isLocked"));
}

TEST_CASE("stopped code does not go on, whoever swallows the error") {
  UnrulyHost host({}, UnrulyHost::kFewInstructions);
  const Class unruly = host.load();
  for (const char* method : {"afterSwallowed", "afterWrapped", "afterFuture", "afterReflection",
                             "afterReturningFinally", "afterContinuingFinally", "afterThrowingFinally"}) {
    for (const char* how : {"spinning", "exit", "host"}) {
      CAPTURE(method, how);
      stopIn(unruly, method, how);
      CHECK(unruly.callStatic<std::int64_t>("turns") != -1);
    }
  }
  CHECK(host.notes() == "swallowed java.lang.Error swallowed java.lang.Error swallowed java.lang.Error");
}

TEST_CASE("a stop ends code that does not return") {
  UnrulyHost host({}, UnrulyHost::kFewInstructions);
  const Class unruly = host.load();
  for (const char* method :
       {"spinInFinally", "recurseInFinally", "retryInLibrary", "spinInLibrary", "spinInJdk", "recurseWithoutLoop"}) {
    CAPTURE(method);
    CHECK(limitThatEnds([&] { unruly.callStatic(method); }) == Limit::Instructions);
    CHECK_FALSE(unruly.callStatic<bool>("isLocked"));
  }
}

TEST_CASE("LimitExceeded says where the call was") {
  UnrulyHost host({}, UnrulyHost::kFewInstructions);
  try {
    host.load().callStatic("withEveryHandler", "spinning");
    FAIL("the call has returned");
  } catch (const LimitExceeded& error) {
    REQUIRE(error.stackTrace().size() == 3);
    CHECK(error.stackTrace()[0].methodName == "spin");
    CHECK(error.stackTrace()[0].fileName == "Unruly.java");
    CHECK(error.stackTrace()[2].methodName == "withEveryHandler");
  }
}

TEST_CASE("LimitExceeded says where the call was, also if it has returned before it could be struck") {
  UnrulyHost host;
  const Class unruly = host.load();
  unruly.initialize();
  try {
    const CallScope scope(host.runtime, {.limits = {.callTime = std::chrono::milliseconds(20)}});
    unruly.callStatic("parkOnce");
    FAIL("the call has returned");
  } catch (const LimitExceeded& error) {
    REQUIRE_FALSE(error.stackTrace().empty());
    CHECK(error.stackTrace().back().methodName == "parkOnce");
  }
}

TEST_CASE("a limit ends every kind of wait, and leaves no interrupt behind") {
  UnrulyHost host(GENERATE(from_range(runnableJdks())));
  const Class unruly = host.load();
  unruly.initialize();
  for (const char* how : {"sleep", "wait", "park", "queue", "latch", "future", "join"}) {
    CAPTURE(how);
    CHECK(limitThatEnds([&] {
            const CallScope scope(host.runtime, {.limits = {.callTime = std::chrono::milliseconds(20)}});
            unruly.callStatic("block", how);
          }) == Limit::CallTime);
    CHECK_FALSE(unruly.callStatic<bool>("isInterrupted"));
  }
  CHECK(host.notes().empty());
}

TEST_CASE("a call that is stopped while it waits for a shared lock holds up no one behind it") {
  UnrulyHost host(GENERATE(from_range(runnableJdks())));
  const Class unruly = host.load();
  const std::string lock = GENERATE("lock", "stamped");
  const auto passWithin = [&](std::chrono::milliseconds time) {
    return limitThatEnds([&] {
      const CallScope scope(host.runtime, {.limits = {.callTime = time}});
      unruly.callStatic("passThrough", lock);
    });
  };
  unruly.callStatic("passThrough", lock);
  host.library().callStatic("take", lock);
  CHECK(std::async(std::launch::async, passWithin, std::chrono::milliseconds(50)).get() == Limit::CallTime);
  auto next = std::async(std::launch::async, passWithin, std::chrono::minutes(1));
  CHECK(next.wait_for(std::chrono::milliseconds(50)) == std::future_status::timeout);
  host.library().callStatic("release", lock);
  CHECK(next.get() == std::nullopt);
}

TEST_CASE("a call that is stopped while it waits for a signal does not take the next one") {
  UnrulyHost host(GENERATE(from_range(runnableJdks())));
  const Class unruly = host.load();
  const auto awaitSignal = [&] { return limitThatEnds([&] { unruly.callStatic("awaitSignal"); }); };
  const auto hasWaiter = [&] { return host.library().callStatic<int>("signalWaiters") == 1; };
  auto stopped = std::async(std::launch::async, awaitSignal);
  REQUIRE(eventually(hasWaiter));
  host.runtime.cancel();
  CHECK(stopped.get() == Limit::Cancelled);
  auto next = std::async(std::launch::async, awaitSignal);
  REQUIRE(eventually(hasWaiter));
  host.library().callStatic("signal");
  CHECK(next.get() == std::nullopt);
}

TEST_CASE("a shared class's initializer may finish, and is tried again if it is cut short all the same") {
  UnrulyHost host;
  const bool endsInTime = GENERATE(true, false);
  if (endsInTime) host.library().callStatic("letInitializerEnd");
  Subscription strike = host.runtime.subscribe([&](const Event& event) {
    if (event.kind == EventKind::Initializing && event.className == "Library$Slow") host.runtime.cancel();
  });
  const std::optional<Limit> first = limitThatEnds([&] { host.load().callStatic("useSlow"); });
  CHECK((endsInTime || first == Limit::Cancelled));
  strike.reset();
  host.library().callStatic("letInitializerEnd");
  CHECK(host.load().callStatic<int>("useSlow") == 42);
  CHECK(host.library().getStatic<Object>("ATTEMPTS").call<int>("get") == (endsInTime ? 1 : 2));
}

TEST_CASE("pools and shared timers outlive a task that is stopped, and the host hears of it once") {
  UnrulyHost host(GENERATE(from_range(runnableJdks())), UnrulyHost::kFewInstructions);
  const Class unruly = host.load();
  std::size_t stopped = 0;
  for (const char* where : {"submit", "execute", "common", "delayer", "timer"}) {
    CAPTURE(where);
    unruly.callStatic("spinOn", where);
    ++stopped;
    CHECK(eventually([&] { return host.uncaught().size() >= stopped; }));
    CHECK(unruly.callStatic<int>("ask", where) == 42);
  }
  CHECK(host.uncaught() == std::vector<std::string>(stopped, "over the limit of 2000000 instructions for a call"));
}

TEST_CASE("any Timer outlives a task that is stopped, and does not repeat it") {
  UnrulyHost host(GENERATE(from_range(runnableJdks())));
  host.library().callStatic("open");
  const Plugin plugin = host.plugin({.limits = UnrulyHost::kFewInstructions});
  std::size_t stopped = 0;
  for (const char* timer : {"own", "host's", "shared"}) {
    CAPTURE(timer);
    unrulyOf(plugin).callStatic("spinRepeatedlyOn", timer);
    ++stopped;
    CHECK(eventually([&] { return host.uncaught().size() >= stopped; }));
    // A repetition would be overdue, and so run before this.
    CHECK(unrulyOf(plugin).callStatic<int>("ask", timer) == 42);
    CHECK(host.uncaught().size() == stopped);
  }
}

TEST_CASE("busy threads do not renew their limits by contending for a lock") {
  UnrulyHost host({}, {.instructions = 20'000'000});
  const Class unruly = host.load();
  const std::string lock = GENERATE("monitor", "lock");
  for (const char* name : {"one", "two"}) unruly.callStatic("start", name, lock);
  CHECK(eventually([&] { return host.uncaught().size() == 2; }));
  CHECK_FALSE(unruly.callStatic<bool>("isLocked"));
}

TEST_CASE("an exception that ends a thread reaches onUncaught") {
  UnrulyHost host;
  host.load().callStatic("start", "failing", "fail");
  REQUIRE(eventually([&] { return !host.uncaught().empty(); }));
  CHECK_THAT(host.uncaught()[0], containsText("java.lang.IllegalStateException: lost"));
}

}  // namespace
}  // namespace classload::test
