#include "plugins/pantry.hpp"

namespace classload::test {
namespace {

bool comesToFinalize(PantryHost& host, int count) {
  return eventually([&] {
    host.pantry().callStatic("gc");
    return host.pantry().callStatic<int>("finalized") == count;
  });
}

TEST_CASE("an object is finalized once, however it was made") {
  for (const std::string& javaHome : runnableJdks()) {
    PantryHost host("Mortal", {}, javaHome);
    const Class mortal = host.newLoader()->loadClass("Mortal");
    for (const std::string how : {"new", "subclass", "clone", "reflection", "deserialization"}) {
      CAPTURE(javaHome, how);
      CHECK(mortal.callStatic<int>("finalizersOf", how) == 1);
    }
    CHECK(mortal.callStatic<int>("finalizersOf", "empty override") == 0);
    CHECK(mortal.callStatic<int>("finalizersOf", "never constructed") == 0);
  }
}

TEST_CASE("a weak reference is cleared before the finalizer runs, and a phantom one only after it") {
  PantryHost host("Mortal");
  CHECK(host.newLoader()->loadClass("Mortal").callStatic<std::string>("revive") == "true false 1, true 1");
}

TEST_CASE("collect() runs the finalizers of a loader's objects, and then unloads it") {
  PantryHost host("Mortal");
  std::shared_ptr<ClassLoader> loader = host.newLoader();
  loader->loadClass("Mortal").callStatic("keep");
  const std::weak_ptr<ClassLoader> dropped = std::exchange(loader, nullptr);
  host.runtime.collect();
  CHECK(host.pantry().callStatic<int>("finalized") == 1);
  CHECK(dropped.expired());
}

TEST_CASE("a plug-in's finalizer that misbehaves does not hold up its neighbour's, nor its own unloading") {
  const std::string deed = GENERATE("throw", "block", "spin");
  CAPTURE(deed);
  PantryHost host("Mortal");
  Plugin wild = host.plugin();
  const Plugin steady = host.plugin();
  host.classOf(wild).callStatic("drop", deed);
  REQUIRE(comesToFinalize(host, 1));
  host.classOf(steady).callStatic("drop", "");
  CHECK(comesToFinalize(host, 2));

  host.classOf(wild).callStatic("keep");
  host.classOf(wild).callStatic("drop", "block");
  host.pantry().callStatic("gc");
  const StopReport report = wild.stop();
  CAPTURE(report.whyAlive);
  CHECK(report.unloaded);
}

TEST_CASE("a limit ends a finalizer that spins, and the plug-in's next one runs") {
  PantryHost host("Mortal");
  const Plugin plugin = host.plugin({.instructions = 2'000'000});
  for (int count = 0; count < 3; ++count) host.classOf(plugin).callStatic("drop", "spin");
  CHECK(comesToFinalize(host, 3));
}

TEST_CASE("the thread of an executor that has been dropped ends") {
  for (const std::string& javaHome : runnableJdks()) {
    CAPTURE(javaHome);
    PantryHost host("Mortal", {}, javaHome);
    const Plugin plugin = host.plugin();
    host.classOf(plugin).callStatic("dropExecutors", 10);
    CHECK(eventually([&] {
      host.runtime.collect();
      return plugin.usage().threads == 0;
    }));
  }
}

}  // namespace
}  // namespace classload::test
