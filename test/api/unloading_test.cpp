#include <classload/testing/recorder.hpp>

#include <atomic>
#include <future>

#include "api/fixtures.hpp"
#include "support/command.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {
namespace {

using WeakLoader = std::weak_ptr<ClassLoader>;

ClassBuilder pluginVersion(int version) { return ClassBuilder("t.Plugin").methodReturning("version", version); }

/// The class t.Plugin of a new loader that nothing else holds.
Class loadPlugin(const Runtime& runtime, WeakLoader& watch) {
  const auto loader = UrlClassLoader::create("plugin", runtime.systemLoader(), {sourceOf({pluginVersion(1)})});
  watch = loader;
  return loader->loadClass("t.Plugin");
}

bool unloads(Runtime& runtime, const WeakLoader& watch) {
  runtime.collect();
  return watch.expired();
}

TEST_CASE("each kind of handle keeps a loader, and is named as the reason") {
  CoreRuntime runtime;
  WeakLoader watch;
  std::shared_ptr<void> held;
  std::string reason;
  SECTION("a Class") {
    held = std::make_shared<Class>(loadPlugin(runtime, watch));
    reason = "a Class or Method handle";
  }
  SECTION("a Method") {
    held = std::make_shared<Method>(loadPlugin(runtime, watch).method("version"));
    reason = "a Class or Method handle";
  }
  SECTION("an Object") {
    held = std::make_shared<Object>(loadPlugin(runtime, watch).newInstance());
    reason = "an Object handle held by the host -> t.Plugin";
  }
  SECTION("a shared_ptr") {
    held = loadPlugin(runtime, watch).loader();
    reason = "std::shared_ptr to loader \"plugin\"";
  }
  SECTION("a child") {
    const auto child = UrlClassLoader::create("child", loadPlugin(runtime, watch).loader(), {});
    child->loadClass("java.lang.Object");
    held = child;
    reason = "std::shared_ptr to loader \"child\"";
  }
  CHECK_FALSE(unloads(runtime, watch));
  CHECK_THAT(runtime.whyAlive(watch), containsText(reason));
  held.reset();
  CHECK(runtime.whyAlive(watch).empty());
  CHECK(unloads(runtime, watch));
}

TEST_CASE("a loader that Java code pins stays, and the host learns why") {
  GuestRuntime runtime;
  const Class pins = runtime.guest("Pins");
  WeakLoader watch;
  std::function<void()> release;
  std::string reason;
  SECTION("in a static field") {
    pins.setStatic("cache", loadPlugin(runtime, watch).newInstance());
    release = [&] { pins.setStatic("cache", nullptr); };
    reason = "static field guest.Pins.cache -> t.Plugin";
  }
  SECTION("in a ThreadLocal") {
    pins.callStatic("inThreadLocal", loadPlugin(runtime, watch).newInstance());
    release = [&] { pins.callStatic("clearThreadLocal"); };
    reason = "thread main -> java.lang.Thread.threadLocals";
  }
  SECTION("in a thread") {
    pins.callStatic("inThread", loadPlugin(runtime, watch).newInstance());
    release = [&] { pins.callStatic("endThread"); };
    reason = "thread holder";
  }
  CHECK_FALSE(unloads(runtime, watch));
  // The asker's own pointer is not the answer.
  CHECK_THAT(runtime.whyAlive(watch.lock()), containsText(reason));
  release();
  CHECK(unloads(runtime, watch));
}

TEST_CASE("one collection unloads a whole chain, even of loaders that hold their parents") {
  CoreRuntime runtime;
  const testing::Recorder recorder(runtime);
  Texts ended;
  {
    LoaderPtr last = runtime.systemLoader();
    for (const std::string name : {"t.A", "t.B", "t.C"}) {
      const auto loader = std::make_shared<ScriptedLoader>(name, last);
      loader->defineClass(name, ClassBuilder(name).build());
      loader->atEnd = [&, name, parent = name == "t.C" ? last : nullptr] { ended.push_back(name); };
      last = loader;
    }
  }
  CHECK(ended.empty());
  runtime.collect();
  CHECK(ended == Texts{"t.C", "t.B", "t.A"});
  CHECK(recorder.unloaded() == ended);
  CHECK(runtime.registry().loaders().size() == 3);
}

TEST_CASE("a loader's destructor may use the Runtime, from another thread too") {
  CoreRuntime runtime;
  std::size_t copies = 1;
  {
    const auto loader = std::make_shared<ScriptedLoader>("ending", runtime.systemLoader());
    loader->defineClass("t.A", ClassBuilder("t.A").build());
    loader->atEnd = [&] {
      runtime.collect();
      inParallel(1, [&](std::size_t /*index*/) { copies = runtime.registry().findAll("t.A").size(); });
    };
  }
  runtime.collect();
  CHECK(copies == 0);
}

TEST_CASE("a loader that stores its own handle stays until its Runtime goes") {
  WeakLoader watch;
  {
    CoreRuntime runtime;
    auto loader = std::make_shared<ScriptedLoader>("hoarder", runtime.systemLoader());
    loader->atEnd = [own = loader->defineClass("t.A", ClassBuilder("t.A").build())] {};
    watch = std::exchange(loader, nullptr);
    CHECK_FALSE(unloads(runtime, watch));
  }
  CHECK(watch.expired());
}

TEST_CASE("a weak_ptr that is locked in the middle of an unload gives a loader that refuses") {
  CoreRuntime runtime;
  WeakLoader watch;
  loadPlugin(runtime, watch);
  LoaderPtr revived;
  const Subscription subscription = runtime.subscribe([&](const Event& event) {
    if (event.kind == EventKind::Unloaded) revived = watch.lock();
  });
  runtime.collect();
  REQUIRE(revived);
  CHECK_THROWS_WITH(revived->loadClass("t.Plugin"), containsText("has been unloaded"));
  CHECK_THROWS_WITH(UrlClassLoader::create("child", revived, {})->loadClass("t.Plugin"),
                    containsText("has been unloaded"));
  CHECK(runtime.whyAlive(revived).empty());
}

TEST_CASE("a bound function goes with its class") {
  CoreRuntime runtime;
  auto state = std::make_shared<int>();
  const std::weak_ptr<int> watch = state;
  runtime.loaderOf({ClassBuilder("t.A").method("f", "()V", "", testing::access::kNative)})
      ->loadClass("t.A")
      .bindNative("f", [held = std::move(state)] {});
  CHECK_FALSE(watch.expired());
  runtime.collect();
  CHECK(watch.expired());
}

TEST_CASE("a failed reload leaves the old version serving") {
  CoreRuntime runtime;
  PluginSlot slot("t.Plugin");
  CHECK_THROWS_WITH(slot.call("version"), containsText("empty"));
  slot.reload(runtime.loaderOf({pluginVersion(1)}));

  CHECK_THROWS_AS(slot.reload(runtime.loaderOf({})), ClassNotFoundException);
  CHECK_THROWS_AS(slot.reload(runtime.loaderOf({pluginVersion(2).staticMethod("f", "()I", "return")})), VerifyError);
  CHECK_THROWS_AS(slot.reload(runtime.loaderOf({pluginVersion(2).initializer("iconst_1, iconst_0, idiv, pop")})),
                  ExceptionInInitializerError);
  CHECK_THROWS_AS(slot.reload(nullptr), Error);
  CHECK(slot.call<int>("version") == 1);

  const WeakLoader old = slot.reload(runtime.loaderOf({pluginVersion(3)}));
  CHECK(slot.call<int>("version") == 3);
  CHECK_FALSE(old.expired());
  CHECK(unloads(runtime, old));
  CHECK(runtime.registry().findAll("t.Plugin").size() == 1);
}

TEST_CASE("a call in flight finishes on the version that it began on") {
  CoreRuntime runtime;
  std::promise<void> entered;
  std::promise<void> swapped;
  PluginSlot slot("t.Plugin", [&](const Class& type) {
    type.bindNative("pause", [&] {
      entered.set_value();
      swapped.get_future().wait();
    });
    return type.newInstance();
  });
  const auto version = [&](int number) {
    return runtime.loaderOf(
        {pluginVersion(number)
             .method("pause", "()V", "", testing::access::kNative)
             .method(
                 "slowly", "()I",
                 "aload_0, invokevirtual t.Plugin.pause ()V, aload_0, invokevirtual t.Plugin.version ()I, ireturn")});
  };
  slot.reload(version(1));
  std::future<int> answer = std::async(std::launch::async, [&] { return slot.call<int>("slowly"); });
  entered.get_future().wait();
  const WeakLoader old = slot.reload(version(2));
  CHECK_FALSE(unloads(runtime, old));
  swapped.set_value();
  CHECK(answer.get() == 1);
  CHECK(unloads(runtime, old));
}

TEST_CASE("10,000 reloads under two calling threads lose no call, and leave memory and descriptors flat", "[long]") {
  const TempFolder folder;
  for (const int version : {1, 2}) {
    const std::string name = "v" + std::to_string(version);
    folder.write(name + "/t/Plugin.class", pluginVersion(version).build().span());
    REQUIRE(runCommand({{"zip", "-qr", "../" + name + ".jar", "t"}, folder.path(name)}).status == 0);
  }
  Runtime runtime{{.core = Core::Jdk}};
  PluginSlot slot("t.Plugin");
  const auto reload = [&](int times) {
    for (int round = 0; round < times; ++round) {
      slot.reload(UrlClassLoader::create("plugin", runtime.systemLoader(),
                                         {folder.path(round % 2 == 0 ? "v1.jar" : "v2.jar")}));
    }
    runtime.collect();
    return Footprint::now();
  };
  reload(1);
  std::atomic<bool> done = false;
  std::atomic<std::size_t> calls = 0;
  std::atomic<std::size_t> wrong = 0;
  Footprint early{};
  Footprint late{};
  inParallel(3, [&](std::size_t index) {
    if (index == 0) {
      const std::shared_ptr<void> stopCallers(nullptr, [&](void* /*none*/) { done = true; });
      early = reload(1000);
      late = reload(9000);
    }
    for (; !done; ++calls) {
      const int version = slot.call<int>("version");
      if (version != 1 && version != 2) ++wrong;
    }
  });
  CHECK(calls > 0);
  CHECK(wrong == 0);
  // Each caller may still be inside an older version.
  CHECK(late.descriptors <= early.descriptors + 2);
  CHECK(late.allocatedBytes <= early.allocatedBytes + (256 << 10));
  runtime.collect();
  CHECK(runtime.registry().findAll("t.Plugin").size() == 1);
}

TEST_CASE("a million allocating calls stay flat in memory", "[long]") {
  GuestRuntime runtime({.limits = {.heapBytes = 16 << 20}});
  const Object values = runtime.guest("Values").newInstance();
  const Method allocate = values.getClass().method("allocate");
  const auto afterCalls = [&](int calls) {
    for (int call = 0; call < calls; ++call) allocate.call<Object>(values, 8);
    runtime.collect();
    return runtime.heapBytesUsed() + Footprint::now().allocatedBytes;
  };
  const std::size_t early = afterCalls(100'000);
  CHECK(afterCalls(900'000) <= early + (256 << 10));
}

}  // namespace
}  // namespace classload::test
