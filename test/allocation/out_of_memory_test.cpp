// Fails each allocation in turn. The host must get bad_alloc or an OutOfMemoryError, and a Runtime that still works.
#include <future>

#include "allocation/shortage.hpp"
#include "source/store/class_store.hpp"
#include "support/catch.hpp"
#include "support/footprint.hpp"
#include "support/small_world.hpp"
#include "support/temp_folder.hpp"
#include "support/zip_writer.hpp"

namespace classload::test {
namespace {

using Kind = Shortage::Kind;

/// A jar whose t.Plugin uses an interface, a superclass, an initializer, small and large objects and an exception.
class PluginJar {
 public:
  PluginJar() {
    const Classes classes{
        face("t.Api").abstractMethod("size", "(Ljava/lang/String;)I"),
        ClassBuilder("t.Base").implements("t.Api").staticField("extra", 2).staticField("name", std::string("base")),
        ClassBuilder("t.Plugin").extends("t.Base").method("size", "(Ljava/lang/String;)I", R"(
            sipush 10000, newarray long, pop, iconst_1, anewarray t.Api, pop
            from: aconst_null, arraylength, to: ireturn
            caught: pop, aload_1, invokevirtual java.lang.String.length ()I, getstatic t.Base.extra I, iadd, ireturn
            .catch from to caught java.lang.NullPointerException)")};
    std::vector<ZipEntry> entries;
    for (const ClassBuilder& type : classes)
      entries.push_back({classFilePath(type.name()), std::string(type.build().text())});
    path_ = folder_.write("plugin.jar", zipOf(entries));
  }

  /// Loads, links, calls and unloads the plug-in.
  void use(Runtime& runtime) const {
    {
      const LoaderPtr loader = UrlClassLoader::create("plugin", runtime.systemLoader(), {path_});
      callIn(*loader);
    }
    runtime.collect();
    if (!runtime.registry().findAll("t.Plugin").empty()) throw Error("the plug-in was not unloaded");
  }

  static void callIn(ClassLoader& loader) {
    const Class type = loader.loadClass("t.Plugin");
    type.link();
    if (type.newInstance().call<int>("size", "four") != 6) throw Error("a wrong answer");
  }

  const std::string& path() const { return path_; }

 private:
  TempFolder folder_;
  std::string path_;
};

struct Outcome {
  bool hasStruck = false;
  bool hasFailed = false;
};

/// Runs `action` in a shortage. Throws what it throws, unless that says that memory ran out.
Outcome runShort(Kind kind, std::size_t allowed, const std::function<void()>& action) {
  const Shortage shortage(kind, allowed);
  try {
    action();
    return {shortage.hasStruck(), false};
  } catch (const std::bad_alloc&) {
    if (!shortage.hasStruck()) throw;
  } catch (const JavaException& error) {
    if (!shortage.hasStruck() || error.javaType() != "java.lang.OutOfMemoryError") throw;
  }
  return {true, true};
}

/// Whether `action` leaves memory or a file behind each time. Under ASan, its leak checker sees to memory.
bool leaks(const std::function<void()>& action) {
  // The first uses of a library, and malloc's cache for this thread, may add a little now and then.
  for (int tries = 0; tries < 10; ++tries) {
    const Footprint before = Footprint::now();
    std::async(std::launch::async, action).get();  // a thread's end empties malloc's cache for it
    const Footprint after = Footprint::now();
    if (after.allocatedBytes <= before.allocatedBytes && after.mappedBytes <= before.mappedBytes &&
        after.descriptors <= before.descriptors) {
      return false;
    }
  }
  return true;
}

/// Calls `attempt` with 0, 1, 2 and so on, until it needs no more allocations than that.
void failEachAllocation(const std::function<Outcome(std::size_t allowed)>& attempt) {
  std::size_t failures = 0;
  Outcome outcome{.hasStruck = true};
  for (std::size_t allowed = 0; outcome.hasStruck; ++allowed) {
    CAPTURE(allowed);
    REQUIRE_FALSE(leaks([&] {
      outcome = attempt(allowed);
      vm::ClassStore::ofProcess().dropUnused();  // so that the next attempt parses and verifies too
    }));
    failures += outcome.hasFailed ? 1 : 0;
  }
  CHECK(failures > 0);
}

TEST_CASE("a Runtime survives a failed allocation anywhere from its making to a plug-in's unloading") {
  const Kind kind = GENERATE(Kind::Once, Kind::Lasting, Kind::HeapPages);
  CAPTURE(kind);
  const PluginJar jar;
  failEachAllocation([&](std::size_t allowed) {
    std::optional<Runtime> runtime;
    const Outcome outcome =
        runShort(kind, allowed, [&] { jar.use(runtime.emplace(Runtime::Options{.core = Core::BuiltIn})); });
    if (runtime) jar.use(*runtime);
    const Shortage atTheEnd(Kind::Lasting, 0);
    runtime.reset();
    return outcome;
  });
}

TEST_CASE("a class that could not be loaded or linked for lack of memory can be tried again") {
  const PluginJar jar;
  failEachAllocation([&](std::size_t allowed) {
    const Runtime runtime({.core = Core::BuiltIn, .classPath = {jar.path()}});
    const Outcome outcome =
        runShort(Kind::Once, allowed, [&] { runtime.systemLoader()->loadClass("t.Plugin").link(); });
    PluginJar::callIn(*runtime.systemLoader());
    return outcome;
  });
}

TEST_CASE("a failed allocation leaves the files that another Runtime shares whole") {
  const PluginJar jar;
  const Runtime neighbour({.core = Core::BuiltIn, .classPath = {jar.path()}});
  PluginJar::callIn(*neighbour.systemLoader());
  failEachAllocation([&](std::size_t allowed) {
    Runtime runtime({.core = Core::BuiltIn});
    const Outcome outcome = runShort(Kind::Once, allowed, [&] { jar.use(runtime); });
    jar.use(runtime);
    return outcome;
  });
  PluginJar::callIn(*neighbour.systemLoader());
}

TEST_CASE("an initializer that runs out of memory leaves no class for other threads to wait on") {
  const PluginJar jar;
  failEachAllocation([&](std::size_t allowed) {
    const Runtime runtime({.core = Core::BuiltIn, .classPath = {jar.path()}});
    const Class type = runtime.systemLoader()->loadClass("t.Base");
    type.link();
    const Outcome outcome = runShort(Kind::Lasting, allowed, [&] { type.initialize(); });
    if (type.state() == ClassState::Initializing) throw Error("the class is still being initialized");
    return outcome;
  });
}

TEST_CASE("a Runtime on a JDK survives a failed allocation too") {
  const Kind kind = GENERATE(Kind::Once, Kind::Lasting, Kind::HeapPages);
  CAPTURE(kind);
  const PluginJar jar;
  Runtime runtime({.core = Core::Jdk});
  jar.use(runtime);
  std::size_t failures = 0;
  Outcome outcome{.hasStruck = true};
  for (std::size_t allowed = 0; outcome.hasStruck; ++allowed) {
    CAPTURE(allowed);
    REQUIRE_NOTHROW(outcome = runShort(kind, allowed, [&] { jar.use(runtime); }));
    REQUIRE_NOTHROW(jar.use(runtime));
    failures += outcome.hasFailed ? 1 : 0;
  }
  CHECK(failures > 0);
}

}  // namespace
}  // namespace classload::test
