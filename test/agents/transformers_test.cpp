#include <atomic>
#include <thread>

#include "support/catch.hpp"
#include "support/small_world.hpp"
#include "support/temp_folder.hpp"
#include "support/zip_writer.hpp"

namespace classload::test {
namespace {

/// If it is given a class whose `run` returns `result`, it appends `digit` to both.
Transformer appending(char digit, std::string& result) {
  return [digit, &result](const ClassDefinition& definition) {
    if (definition.classFile != running(definition.name, "sipush " + result).build()) return std::optional<Bytes>();
    result += digit;
    return std::optional(running(definition.name, "sipush " + result).build());
  };
}

Transformer noting(Names& seen) {
  return [&seen](const ClassDefinition& definition) {
    seen.push_back(definition.name + " of " + definition.loader.name() + " from " + definition.origin);
    return std::nullopt;
  };
}

}  // namespace

TEST_CASE("a loader's transformers run before the Runtime's, and each gets what the last one gave") {
  std::string result = "9";
  SmallWorld world({running("t.A", "sipush 9")});
  world.runtime.addTransformer(appending('3', result));
  world.app->addTransformer(appending('1', result));
  world.app->addTransformer(appending('2', result));
  CHECK(world.run("t.A") == "9123");
  CHECK(world.get("t.A").origin() == "app.jar");
}

TEST_CASE("a transformer sees each class that is defined once, and none of the class library") {
  Names seenByRuntime;
  Names seenByLoader;
  SmallWorld world({ClassBuilder("t.Base"), ClassBuilder("t.Early")});
  world.get("t.Early");
  const LoaderPtr plugin = loaderOf("plugin", world.app, {ClassBuilder("t.Sub").extends("t.Base")});
  const LoaderPtr child =
      loaderOf("child", plugin, {ClassBuilder("t.Leaf").extends("java.lang.IllegalStateException")});
  world.runtime.addTransformer(noting(seenByRuntime));
  plugin->addTransformer(noting(seenByLoader));
  for (const char* name : {"t.Sub", "t.Leaf", "t.Early", "t.Sub", "[Lt.Sub;"}) child->loadClass(name);
  CHECK(seenByRuntime ==
        Names{"t.Sub of plugin from plugin.jar", "t.Base of app from app.jar", "t.Leaf of child from child.jar"});
  CHECK(seenByLoader == Names{"t.Sub of plugin from plugin.jar"});
}

TEST_CASE("a transformer learns the name that a file declares if the loader gave none") {
  Names seen;
  const SmallWorld world;
  const auto loader = std::make_shared<ScriptedLoader>("own", world.app);
  loader->addTransformer(noting(seen));
  loader->defineClass("", ClassBuilder("t.Grüße").build(), "here");
  CHECK_THROWS_AS(loader->defineClass("", Bytes::copyOf("no class"), "there"), ClassFormatError);
  CHECK(seen == Names{"t.Grüße of own from here", " of own from there"});
}

TEST_CASE("what a transformer gives is checked and verified") {
  const SmallWorld world({ClassBuilder("t.Cut"), ClassBuilder("t.Renamed"), ClassBuilder("t.Unsound")});
  world.app->addTransformer([](const ClassDefinition& definition) {
    if (definition.name == "t.Cut") return definition.classFile.slice(0, 20);
    return (definition.name == "t.Renamed" ? ClassBuilder("t.Other") : running("t.Unsound", "aconst_null")).build();
  });
  CHECK_THAT(world.initialize("t.Cut"), containsText("ClassFormatError"));
  CHECK(world.initialize("t.Renamed") == "NoClassDefFoundError: t/Renamed (wrong name: t/Other)");
  CHECK_THAT(world.initialize("t.Unsound"), containsText("VerifyError"));
}

TEST_CASE("a class that is linked ahead keeps what the transformer gave, not the jar's compressed copy") {
  const TempFolder folder;
  const std::string jar =
      folder.write("a.jar", zipOf({{"t/A.class", std::string(running("t.A", "iconst_1").build().text())}}));
  const SmallWorld world;
  const auto loader = UrlClassLoader::create("plugin", world.app, {jar});
  loader->addTransformer([](const ClassDefinition& /*definition*/) { return running("t.A", "iconst_2").build(); });
  preload(*loader);
  REQUIRE(loader->findLoadedClass("t.A"));
  CHECK(loader->loadClass("t.A").callStatic<int>("run") == 2);
}

TEST_CASE("a transformer that throws keeps the class from being defined, and is asked again") {
  const SmallWorld world({running("t.A", "iconst_1")});
  world.app->addTransformer([isFirst = true](const ClassDefinition& /*definition*/) mutable {
    if (std::exchange(isFirst, false)) throw std::range_error("not now");
    return std::nullopt;
  });
  CHECK_THROWS_AS(world.get("t.A"), std::range_error);
  CHECK(world.run("t.A") == "1");
}

TEST_CASE("a transformer may load other classes, which are transformed too") {
  Names seen;
  const SmallWorld world({ClassBuilder("t.A"), ClassBuilder("t.Helper"), ClassBuilder("t.Itself")});
  world.app->addTransformer([&](const ClassDefinition& definition) {
    if (definition.name != "t.Helper") definition.loader.loadClass(definition.name == "t.A" ? "t.Helper" : "t.Itself");
    seen.push_back(definition.name);
    return std::nullopt;
  });
  world.get("t.A");
  CHECK(seen == Names{"t.Helper", "t.A"});
  CHECK_THAT(world.load("t.Itself"), containsText("StackOverflowError"));
}

TEST_CASE("a loader's transformer goes with the loader") {
  SmallWorld world;
  auto token = std::make_shared<int>();
  const std::weak_ptr<int> watched = token;
  LoaderPtr plugin = loaderOf("plugin", world.app, {ClassBuilder("t.A")});
  plugin->addTransformer([held = std::move(token)](const ClassDefinition& definition) { return definition.classFile; });
  plugin->loadClass("t.A");
  world.runtime.collect();
  CHECK_FALSE(watched.expired());
  plugin.reset();
  world.runtime.collect();
  CHECK(watched.expired());
}

TEST_CASE("transformers and locations can be added while other threads load") {
  constexpr int kCount = 200;
  std::atomic<int> calls = 0;
  SmallWorld world;
  const auto nameOf = [](int index) { return "t.C" + std::to_string(index); };
  std::thread loading([&] {
    for (int index = 0; index < kCount; ++index) {
      while (!world.app->tryLoadClass(nameOf(index))) std::this_thread::yield();
    }
  });
  for (int index = 0; index < kCount; ++index) {
    world.runtime.addTransformer([&calls, name = nameOf(index)](const ClassDefinition& definition) {
      calls += definition.name == name ? 1 : 0;
      return std::nullopt;
    });
    world.runtime.appendToClassPath(sourceOf({ClassBuilder(nameOf(index))}, nameOf(index)));
  }
  loading.join();
  CHECK(calls == kCount);
}

TEST_CASE("a null transformer is refused") {
  SmallWorld world;
  CHECK_THROWS_WITH(world.runtime.addTransformer({}), "the transformer is null");
  CHECK_THROWS_WITH(world.app->addTransformer({}), "the transformer is null");
}

TEST_CASE("what is appended to the class path is searched last") {
  Runtime runtime({.core = Core::BuiltIn});
  const LoaderPtr app = runtime.systemLoader();
  CHECK_FALSE(app->tryLoadClass("t.A"));
  runtime.appendToClassPath(sourceOf({ClassBuilder("t.A")}, "first.jar"));
  runtime.appendToClassPath(sourceOf({ClassBuilder("t.A"), ClassBuilder("t.B")}, "second.jar"));
  CHECK(app->loadClass("t.A").origin() == "first.jar");
  CHECK(app->loadClass("t.B").origin() == "second.jar");
  CHECK(app->getResources("t/A.class").size() == 2);
  CHECK(app->locations() == Names{"first.jar", "second.jar"});
}

}  // namespace classload::test
