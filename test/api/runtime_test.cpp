#include <atomic>
#include <boost/thread/thread_only.hpp>
#include <future>

#include "api/fixtures.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {
namespace {

using namespace std::chrono_literals;

void checkStillWorks(const GuestRuntime& runtime) { CHECK(runtime.guest("Unruly").callStatic<int>("answer") == 42); }

void onSmallStack(const std::function<void()>& action) {
  boost::thread::attributes attributes;
  attributes.set_stack_size(std::size_t{64} << 10);
  std::packaged_task<void()> task(action);
  boost::thread(attributes, [&] { task(); }).join();
  task.get_future().get();
}

TEST_CASE("a wrong javaHome is an error, and never a reason to fall back") {
  CHECK_THROWS_WITH(Runtime({.javaHome = "/no/such/jdk"}), containsText("/no/such/jdk"));
  CHECK_THROWS_AS(Runtime({.addOpens = {"nonsense"}}), Error);
  CHECK(CoreRuntime().javaVersion() == 0);
}

TEST_CASE("properties and assertions reach Java code") {
  const GuestRuntime runtime({.properties = {{"größe", "XL"}}, .assertions = {"-ea:guest..."}});
  CHECK(runtime.loader->loadClass("java.lang.System").callStatic<std::string>("getProperty", "größe") == "XL");
  CHECK(
      runtime.guest("Values").callStatic<Object>("same", runtime.guest("Values")).call<bool>("desiredAssertionStatus"));
}

TEST_CASE("loading and linking run no bytecode") {
  GuestRuntime runtime;
  Texts initialized;
  const Subscription subscription = runtime.subscribe([&](const Event& event) {
    if (event.kind == EventKind::Initializing) initialized.push_back(event.className);
  });
  for (const Verdict& verdict : preload(*runtime.loader, {.jobs = 1})) CHECK_FALSE(verdict.error);
  CHECK_FALSE(runtime.loader->tryLoadClass("guest.Absent"));
  CHECK(initialized.empty());
  CHECK(runtime.heapBytesUsed() == 0);
}

TEST_CASE("a limit stops a call without running its handlers, and the Runtime goes on") {
  const auto [limits, limit] = GENERATE(std::pair(Limits{.instructions = 100'000}, Limit::Instructions),
                                        std::pair(Limits{.callTime = 300ms}, Limit::CallTime));
  const GuestRuntime runtime({.limits = limits});
  const Class unruly = runtime.guest("Unruly");
  CHECK((limitOf([&] { unruly.callStatic("spin"); }) == limit));
  CHECK_FALSE(unruly.getStatic<bool>("handlerRan"));

  const Class spins = runtime.guest("Unruly$Spins");
  CHECK((limitOf([&] { spins.initialize(); }) == limit));
  CHECK(spins.state() == ClassState::Failed);
  CHECK_THROWS_AS(spins.initialize(), NoClassDefFoundError);
  checkStillWorks(runtime);
}

TEST_CASE("the time limit ends a wait") {
  const GuestRuntime runtime({.limits = {.callTime = 100ms}});
  CHECK((limitOf([&] { runtime.guest("Unruly").callStatic("sleep"); }) == Limit::CallTime));
}

TEST_CASE("the JDK's start-up is exempt from limits") {
  const GuestRuntime runtime({.limits = {.instructions = 50}});
  checkStillWorks(runtime);
}

TEST_CASE("guest code is not exempt when an initializer of the JDK calls it") {
  const GuestRuntime runtime({.properties = {{"java.util.logging.manager", "guest.Unruly$SpinningLogs"}},
                              .limits = {.instructions = 1'000'000}});
  CHECK((limitOf([&] { runtime.guest("Unruly").callStatic("log"); }) == Limit::Instructions));
  checkStillWorks(runtime);
}

TEST_CASE("calls back into Java count towards the outermost call") {
  const GuestRuntime runtime({.limits = {.instructions = 10'000}});
  const Class natives = runtime.guest("Natives");
  natives.bindNative("host", [&] {
    for (int call = 0; call < 1'000'000; ++call) natives.callStatic("bounce", 0);
  });
  CHECK((limitOf([&] { natives.callStatic("host"); }) == Limit::Instructions));
}

TEST_CASE("running out of heap, stack or threads is a Java error, and the Runtime goes on") {
  const GuestRuntime runtime({.limits = {.heapBytes = 8 << 20, .stackBytes = 128 << 10, .threads = 3}});
  const Class unruly = runtime.guest("Unruly");
  CHECK(javaErrorOf([&] { unruly.callStatic("hoard"); }) == "java.lang.OutOfMemoryError");
  CHECK(javaErrorOf([&] { unruly.newArray(10'000'000); }) == "java.lang.OutOfMemoryError");
  CHECK(javaErrorOf([&] { unruly.callStatic("recurse", 0); }) == "java.lang.StackOverflowError");
  unruly.callStatic("startSleepers", 3);
  CHECK(javaErrorOf([&] { unruly.callStatic("startSleepers", 1); }) == "java.lang.OutOfMemoryError");
  checkStillWorks(runtime);
}

TEST_CASE("deep recursion of any kind is a StackOverflowError on a host thread with a small stack") {
  guests();
  Texts errors;
  int depth = 0;
  onSmallStack([&] {
    const GuestRuntime runtime({.limits = {.stackBytes = 256 << 10}});
    errors.push_back(javaErrorOf([&] { runtime.guest("Unruly").callStatic("recurse", 0); }));

    const Class natives = runtime.guest("Natives");
    natives.bindNative("descend", [&](int left) { return natives.callStatic<int>("bounce", left); });
    depth = natives.callStatic<int>("bounce", 100);
    errors.push_back(javaErrorOf([&] { natives.callStatic("bounce", -1); }));

    // Class "c.N" needs "c.N+1", as its superclass or in its initializer.
    for (const bool inherits : {true, false}) {
      const auto endless = std::make_shared<ScriptedLoader>(
          "endless", runtime.systemLoader(), [&](ScriptedLoader& self, std::string_view name) {
            const std::string next = "c.N" + std::to_string(std::stoi(std::string(name.substr(3))) + 1);
            ClassBuilder type{std::string(name)};
            return self.defineClass(
                name, (inherits ? type.extends(next) : type.initializer("new " + next + ", pop")).build());
          });
      errors.push_back(javaErrorOf([&] { endless->loadClass("c.N0").initialize(); }));
    }
  });
  CHECK(depth == 100);
  CHECK(errors == Texts(4, "java.lang.StackOverflowError"));
}

TEST_CASE("another thread can cancel a call that spins or sleeps") {
  GuestRuntime runtime;
  const char* method = GENERATE("announceAndSpin", "announceAndSleep");
  const Class unruly = runtime.guest("Unruly");
  std::promise<void> started;
  unruly.bindNative("started", [&] { started.set_value(); });
  auto stopped = std::async(std::launch::async, [&] { return limitOf([&] { unruly.callStatic(method); }); });
  started.get_future().wait();
  runtime.cancel();
  CHECK((stopped.get() == Limit::Cancelled));
  checkStillWorks(runtime);
}

TEST_CASE("exit reaches the host, and shutdown hooks wait for the end of the Runtime") {
  std::string printed;
  {
    const GuestRuntime runtime({.out = [&](std::string_view text) { printed += text; }});
    runtime.guest("Unruly").callStatic("addHook");
    CHECK_THROWS_WITH(runtime.guest("Unruly").callStatic("exit"), containsText("status 7"));
    checkStillWorks(runtime);
    CHECK(printed.empty());
  }
  CHECK(!printed.empty());
}

TEST_CASE("exit and halt run finally blocks, and release monitors") {
  const GuestRuntime runtime;
  const Class unruly = runtime.guest("Unruly");
  CHECK_THROWS_AS(unruly.callStatic("leaveGuarded", GENERATE(false, true)), ExitRequested);
  CHECK(unruly.getStatic<bool>("handlerRan"));
  CHECK(std::async(std::launch::async, [&] { return unruly.callStatic<bool>("canLock"); }).get());
}

TEST_CASE("an exit or a limit on a thread that Java code started goes to onUncaught") {
  std::promise<void> ended;
  const GuestRuntime runtime({.limits = {.instructions = 1'000'000},
                              .onUncaught = [&](const std::exception_ptr& error) { ended.set_exception(error); }});
  SECTION("an exit") {
    runtime.guest("Unruly").callStatic("onNewThread", true);
    CHECK_THROWS_AS(ended.get_future().get(), ExitRequested);
  }
  SECTION("a limit") {
    runtime.guest("Unruly").callStatic("onNewThread", false);
    CHECK_THROWS_AS(ended.get_future().get(), LimitExceeded);
  }
}

TEST_CASE("runMain behaves as the launcher does") {
  std::string out;
  std::string err;
  Runtime runtime({.core = Core::Jdk,
                   .classPath = {guests()},
                   .out = [&](std::string_view text) { out += text; },
                   .err = [&](std::string_view text) { err += text; }});
  SECTION("when another thread exits") { CHECK(runtime.runMain("guest.Unruly", {"5"}) == 5); }
  SECTION("when main throws") {
    CHECK(runtime.runMain("guest.Unruly") == 1);
    CHECK_THAT(err, containsText("Exception in thread \"main\" java.lang.IllegalStateException: no arguments"));
  }
  CHECK(out == "worker hook");
}

TEST_CASE("Java code reads only the files that it is permitted to") {
  const TempFolder folder;
  const std::string open = folder.write("open/file", "content");
  const std::string secret = folder.write("secret", "content");
  const GuestRuntime runtime({.permissions = {.read = {folder.path("open")}}});
  CHECK(runtime.guest("Unruly").callStatic<std::string>("read", open) == "content");
  CHECK_THROWS_AS(runtime.guest("Unruly").callStatic("read", secret), SecurityException);
}

TEST_CASE("a JavaException from host code becomes a throwable") {
  const GuestRuntime runtime;
  const Class natives = runtime.guest("Natives");
  natives.bindNative("host", [] { throw JavaException("guest.Values$Failure", "from C++"); });
  CHECK(natives.callStatic<std::string>("caught") == "guest.Values$Failure: from C++");
  natives.bindNative("host", [&] { runtime.guest("Values").callStatic("fail"); });
  CHECK(natives.callStatic<std::string>("caught") == "java.lang.IllegalArgumentException: outer");
}

TEST_CASE("any other exception runs finally blocks, releases its monitors and arrives as it was thrown") {
  struct Own {};
  const GuestRuntime runtime;
  const Class natives = runtime.guest("Natives");
  natives.bindNative("host", [] { throw Own(); });
  CHECK_THROWS_AS(natives.callStatic("guarded"), Own);
  CHECK(natives.getStatic<bool>("handlerRan"));
  CHECK(std::async(std::launch::async, [&] { return natives.callStatic<bool>("canLock"); }).get());
}

TEST_CASE("on a thread that Java code started, it goes to onUncaught") {
  std::promise<void> ended;
  const GuestRuntime runtime({.onUncaught = [&](const std::exception_ptr& error) { ended.set_exception(error); }});
  const Class natives = runtime.guest("Natives");
  natives.bindNative("host", [] { throw std::domain_error("mine"); });
  natives.callStatic("onNewThread");
  CHECK_THROWS_AS(ended.get_future().get(), std::domain_error);
}

TEST_CASE("a resolution that is cut short is not remembered") {
  CoreRuntime runtime;
  const Class user = runtime
                         .loaderOf({ClassBuilder("t.User").staticMethod("f", "()I", "getstatic t.Used.n I, ireturn"),
                                    ClassBuilder("t.Used").staticField("n", 1)})
                         ->loadClass("t.User");
  user.initialize();
  Subscription subscription = runtime.subscribe([](const Event& /*event*/) { throw std::domain_error("mine"); });
  CHECK_THROWS_AS(user.callStatic("f"), std::domain_error);
  subscription.reset();
  CHECK(user.callStatic<int>("f") == 1);
}

TEST_CASE("host code is a safepoint, and holds no lock that other threads need") {
  GuestRuntime runtime;
  int visits = 0;
  const auto elsewhere = [&] {
    inParallel(1, [&](std::size_t /*index*/) {
      runtime.collect();
      runtime.guest("Unruly").callStatic("answer");
    });
    ++visits;
  };
  const auto source = std::make_shared<GeneratingSource>([&](std::string_view /*path*/) {
    elsewhere();
    return ClassBuilder("t.A").method("f", "()V", "", testing::access::kNative).build();
  });
  const Subscription subscription = runtime.subscribe([&](const Event& event) {
    if (event.className == "t.A" && event.kind == EventKind::Defined) elsewhere();
  });
  const Class type = UrlClassLoader::create("calling", runtime.systemLoader(), {source})->loadClass("t.A");
  type.bindNative("f", elsewhere);
  type.newInstance().call("f");
  CHECK(visits == 3);
}

TEST_CASE("a subscriber may end its own subscription, and one may outlive its Runtime") {
  Subscription survivor;
  CoreRuntime runtime;
  survivor = runtime.subscribe([](const Event& /*event*/) {});
  int events = 0;
  Subscription once;
  once = runtime.subscribe([&](const Event& /*event*/) {
    once.reset();
    ++events;
  });
  runtime.systemLoader()->loadClass("java.lang.String");
  CHECK(events == 1);
}

TEST_CASE("ending a subscription waits for its subscriber") {
  CoreRuntime runtime;
  std::promise<void> entered;
  std::atomic<bool> left = false;
  Subscription subscription = runtime.subscribe([&](const Event& event) {
    if (event.kind != EventKind::Defined || event.className != "java.lang.String") return;
    entered.set_value();
    std::this_thread::sleep_for(50ms);
    left = true;
  });
  const auto loading = std::async(std::launch::async, [&] { runtime.systemLoader()->loadClass("java.lang.String"); });
  entered.get_future().wait();
  subscription.reset();
  CHECK(left);
}

TEST_CASE("destroying a Runtime ends the calls of other threads") {
  std::optional<GuestRuntime> runtime(std::in_place);
  const char* method = GENERATE("announceAndSpin", "announceAndSleep");
  const Class unruly = runtime->guest("Unruly");
  std::promise<void> started;
  unruly.bindNative("started", [&] { started.set_value(); });
  auto call = std::async(std::launch::async, [&] { unruly.callStatic(method); });
  started.get_future().wait();
  runtime.reset();
  CHECK_THROWS_AS(call.get(), RuntimeClosed);
}

TEST_CASE("a callback may destroy its own Runtime") {
  auto runtime = std::make_unique<GuestRuntime>();
  const Class unruly = runtime->guest("Unruly");
  const std::weak_ptr<ClassLoader> watch = runtime->loader;
  unruly.bindNative("started", [&] { runtime.reset(); });
  CHECK_THROWS_AS(unruly.callStatic("announceAndSpin"), RuntimeClosed);
  CHECK(watch.expired());
}

TEST_CASE("handles may be copied, used and dropped while their Runtime is destroyed") {
  for (int round = 0; round < 20; ++round) {
    std::optional<CoreRuntime> runtime(std::in_place);
    const auto loader = runtime->loaderOf({ClassBuilder("t.A")});
    std::atomic<int> calls = 0;
    std::atomic<int> refusals = 0;
    inParallel(3, [&](std::size_t index) {
      if (index == 0) {
        calls.wait(0);
        return runtime.reset();
      }
      try {
        for (std::vector<Object> kept;; calls.notify_all()) {
          kept.assign(3, loader->loadClass("t.A").newInstance());
          ++calls;
        }
      } catch (const RuntimeClosed&) {
        ++refusals;
      }
    });
    REQUIRE(refusals == 2);
  }
}

}  // namespace
}  // namespace classload::test
