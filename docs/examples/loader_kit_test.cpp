// The samples of docs/testing-loaders.md.
#include <classload/classload.hpp>
#include <classload/testing/catch_matchers.hpp>
#include <classload/testing/testing.hpp>

#include <future>

#include "support/catch.hpp"

using namespace classload;
using namespace classload::testing;
using Names = std::vector<std::string>;

TEST_CASE("a web application shares its container's classes") {
  Runtime runtime{{.core = Core::BuiltIn}};
  Recorder recorder{runtime};
  auto common = UrlClassLoader::create("common", runtime.systemLoader(),
                                       {sourceOf({ClassBuilder("t.Base").staticField("n", 1)})});
  auto web = UrlClassLoader::create("web", common, {sourceOf({ClassBuilder("t.Page").extends("t.Base")})});

  const Class page = web->loadClass("t.Page");
  CHECK_THAT(web->loadClass("t.Base"), definedBy(common, &recorder));
  CHECK_THAT(page, !isInitialized());

  page.initialize();
  CHECK(recorder.initialized() == Names{"t.Base", "t.Page"});
}

TEST_CASE("code, sound and broken") {
  Runtime runtime{{.core = Core::BuiltIn}};
  const auto classes = sourceOf({
      ClassBuilder("t.Math").staticMethod("abs", "(I)I", "iload_0, dup, ifge done, ineg, done: ireturn"),
      ClassBuilder("t.Broken").staticMethod("f", "()I", R"(ldc "no int", ireturn)"),
  });
  auto loader = UrlClassLoader::create("test", runtime.systemLoader(), {classes});

  CHECK(loader->loadClass("t.Math").callStatic<int>("abs", -3) == 3);
  CHECK_THAT([&] { loader->loadClass("t.Broken").link(); }, throwsJava("java.lang.VerifyError"));
}

TEST_CASE("a plug-in written in Java unloads") {
  Runtime runtime{{.core = Core::BuiltIn}};
  const auto classes = compileJava({{"t.Plugin", "package t; public class Plugin { static int version = 2; }"}});
  auto loader = UrlClassLoader::create("plugin", runtime.systemLoader(), {classes});
  CHECK(loader->loadClass("t.Plugin").getStatic<int>("version") == 2);

  const std::weak_ptr<ClassLoader> watch = loader;
  loader.reset();
  CHECK_THAT(watch, unloads(runtime));
}

TEST_CASE("a slow class does not hold up another") {
  Runtime runtime{{.core = Core::BuiltIn}};
  auto source = std::make_shared<FaultySource>(sourceOf({ClassBuilder("t.Slow"), ClassBuilder("t.Quick")}));
  auto loader = UrlClassLoader::create("test", runtime.systemLoader(), {source});

  source->blockOn("t/Slow.class");
  auto slow = std::async(std::launch::async, [&] { return loader->loadClass("t.Slow"); });
  source->awaitBlocked();
  CHECK(loader->tryLoadClass("t.Quick"));
  source->release();
  CHECK_THAT(slow.get(), definedBy(loader));
}

TEST_CASE("a child-first loader keeps the contract") {
  const auto make = [](auto parent, auto classes) {
    return UrlClassLoader::create("mine", parent, {classes}, Delegation::ChildFirst);
  };
  CHECK(checkLoaderContract({.make = make}) == Names{});
}

TEST_CASE("a loader written in Java keeps the contract") {
  const auto mine = compileJava({{"Mine",
                                  "public class Mine extends java.net.URLClassLoader {"
                                  "  Mine(java.net.URL jar) { super(new java.net.URL[] {jar}); } }"}});
  const std::string jar = "/usr/share/java/commons-codec.jar";
  const auto make = [&](auto parent, auto /*classes*/) {
    const Object url = parent->loadClass("java.net.URL").newInstance("file:" + jar);
    return parent->loadClass("Mine").newInstance(url).template as<std::shared_ptr<ClassLoader>>();
  };
  CHECK(checkLoaderContract({.make = make,
                             .classNames = {"org.apache.commons.codec.binary.Hex"},
                             .options = {.classPath = {mine}, .permissions = {.read = {jar}}}}) == Names{});
}
