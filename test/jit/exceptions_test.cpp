#include <pthread.h>

#include "jit/compiling_host.hpp"
#include "support/runnable_jdks.hpp"

namespace classload::test {
namespace {

/// The cases of Faults.pick. Those from kFirstUnsafeFault on misuse Unsafe.
constexpr int kFaults = 22;
constexpr int kFirstUnsafeFault = 16;

/// The type, the message and the stack trace of what `call` throws.
std::string thrownBy(const std::function<void()>& call) {
  try {
    call();
    return "nothing";
  } catch (const JavaException& error) {
    std::string text = error.javaType() + ": " + error.message();
    for (const StackFrame& frame : error.stackTrace()) {
      text += '\n' + frame.className + '.' + frame.methodName + ':' + std::to_string(frame.line);
    }
    return text;
  }
}

/// Runs `work` on a thread whose stack has 128 KiB.
void onSmallStack(std::function<void()> work) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 128 << 10);
  pthread_t thread;
  const auto start = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  REQUIRE(pthread_create(&thread, &attributes, start, &work) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

TEST_CASE("each fault in compiled code has the interpreter's message and stack trace, and Unsafe stays checked") {
  const std::string jdk = GENERATE(from_range(runnableJdks()));
  const Plugin::Options options{.permissions = {.unsafe = GENERATE(false, true)}};
  Runtime interpreting({.javaHome = jdk});
  const Plugin reference(UrlClassLoader::create("work", interpreting.systemLoader(), {pluginClasses()}), options);
  const auto model = reference.loader()->loadClass("Faults").callStatic<Object>("broken");

  const CompilingHost host(eachMode(), jdk);
  const Plugin plugin = host.plugin(options);
  const Class faults = plugin.loader()->loadClass("Faults");
  const auto broken = faults.callStatic<Object>("broken");  // first, so that messages have the model's addresses
  const Object sound = faults.newInstance();
  host.heat("Faults.attempt", [&] {
    for (int fault = 0; fault < kFaults; ++fault) sound.call("attempt", fault, 20);
  });

  for (int fault = 0; fault < kFaults; ++fault) {
    CAPTURE(jdk, fault);
    const std::string expected = thrownBy([&] { model.call("attempt", fault, 1); });
    CAPTURE(expected);
    // Without the permission, some are a SecurityException.
    const bool isInternal = fault >= kFirstUnsafeFault && options.permissions.unsafe;
    REQUIRE(expected.starts_with(isInternal ? "java.lang.InternalError" : "java.lang."));
    // A path that is taken often is compiled too.
    for (int round = 0; round < 40; ++round) {
      REQUIRE(thrownBy([&] { broken.call("attempt", fault, 1); }) == expected);
      sound.call("attempt", fault, 100);
    }
  }
}

TEST_CASE("small methods that a hot loop calls keep their frames") {
  const CompilingHost host(eachMode());
  const Plugin plugin = host.plugin();
  const Class faults = plugin.loader()->loadClass("Faults");
  const Object sound = faults.newInstance();
  host.heat("Faults.outer", [&] { sound.call("outer", 1000); });
  CHECK(thrownBy([&] { faults.callStatic<Object>("broken").call("outer", 1); }) ==
        "java.lang.NullPointerException: Cannot read field \"index\" because \"this.next\" is null\n"
        "Faults.readField:40\nFaults.inner:96\nFaults.middle:97\nFaults.outer:101");
}

TEST_CASE("a StackWalker sees compiled frames") {
  const CompilingHost host({.compileEverything = true});
  const Plugin plugin = host.plugin();
  const Class faults = plugin.loader()->loadClass("Faults");
  host.heat("Faults.walk", [&] { REQUIRE(faults.callStatic<std::string>("walk") == "callers look walk "); });
}

TEST_CASE("what a bound function throws passes through compiled frames") {
  struct HostFailure {};
  const CompilingHost host(eachMode());
  const Plugin plugin = host.plugin();
  const Class work = workOf(plugin);
  std::function<void()> atThousand;
  work.bindNative("askHost", [&](int value) {
    if (value == 1000) atThousand();
    return value + 1;
  });
  host.heat("Work.viaHost", [&] { REQUIRE(work.callStatic<int>("viaHost", 400) == 800); });

  for (int round = 0; round < 20; ++round) {
    const int finished = work.callStatic<int>("finished");
    atThousand = [] { throw HostFailure(); };
    CHECK_THROWS_AS(work.callStatic("viaHost", 600), HostFailure);
    atThousand = [] { throw JavaException("java.lang.IllegalStateException", "from the host"); };
    CHECK(work.callStatic<int>("viaHost", 600) == -1000);
    CHECK(work.callStatic<int>("finished") == finished + 2);
    CHECK_FALSE(work.callStatic<bool>("holdsLockAfter", 1));
  }
  CHECK(work.callStatic<int>("caught") == 0);
}

TEST_CASE("compiled code overflows the stack about where the interpreter does") {
  Runtime interpreting({.classPath = {pluginClasses()}});
  const int expected = interpreting.systemLoader()->loadClass("Work").callStatic<int>("depthReached", INT32_MAX);

  const CompilingHost host(eachMode());
  const Plugin plugin = host.plugin();
  const Class work = workOf(plugin);
  host.heat("Work.sink", [&] { work.callStatic("depthReached", 1000); });
  for (int round = 0; round < 10; ++round) {
    const int depth = work.callStatic<int>("depthReached", INT32_MAX);
    CHECK(depth > expected / 2);
    CHECK(depth < expected * 2);
  }
}

TEST_CASE("compiled code recurses deeply on a host's thread with a small stack") {
  CompilingHost host(eachMode());
  const Plugin plugin = host.plugin({.limits = {.stackBytes = 32 << 20}});
  const Class work = workOf(plugin);
  const Method viaHost = work.method("descendViaHost");
  work.bindNative("askHost", [&](int depth) { return viaHost.call<int>(depth); });
  host.heat("Work.descend", [&] { work.callStatic("descend", 1000); });

  int depth = 0;
  std::string endless;
  std::string endlessViaHost;
  onSmallStack([&] {
    depth = work.callStatic<int>("descend", 200'000);
    endless = thrownBy([&] { work.callStatic("descend", -1); });
    const CallScope scope(host.runtime, {.limits = {.stackBytes = 64 << 10}});
    endlessViaHost = thrownBy([&] { viaHost.call(-1); });
  });
  CHECK(depth == 200'000);
  CHECK(endless.starts_with("java.lang.StackOverflowError"));
  CHECK(endlessViaHost.starts_with("java.lang.StackOverflowError"));
}

}  // namespace
}  // namespace classload::test
