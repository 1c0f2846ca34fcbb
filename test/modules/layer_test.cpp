#include <thread>

#include "modules/module_builder.hpp"
#include "support/catch.hpp"
#include "support/paths.hpp"
#include "support/runnable_jdks.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {
namespace {

using ModuleNames = std::vector<std::string>;

Runtime::Options withApi(const std::string& home) {
  return {.javaHome = home, .addModules = {"api"}, .modulePath = {compiledModule("api")}};
}

std::shared_ptr<ModuleLayer> bothGreeters(const Runtime& runtime) {
  return ModuleLayer::create("greeters", runtime.systemLoader(), {compiledModule("english"), compiledModule("french")},
                             {.loaderPerModule = true});
}

Object greeterOf(const ModuleLayer& layer, const std::string& module) {
  return layer.findLoader(module)->loadClass("impl.Impl").newInstance();
}

std::string answer(const Object& greeter, const std::string& question, const std::string& subject = "") {
  return greeter.call<std::string>("ask", question, subject);
}

TEST_CASE("a host runs the main class of a module") {
  std::string printed;
  Runtime runtime({.javaHome = GENERATE(from_range(runnableJdks())),
                   .out = [&](std::string_view text) { printed += text; },
                   .modulePath = {compiledModule("app"), compiledModule("api"), compiledModule("french")},
                   .mainModule = "app/app.Main"});
  CHECK(runtime.runMainModule({"you"}) == 0);
  CHECK(printed == "salut you app/app.Main you");
  CHECK_THROWS_WITH(Runtime().runMainModule(), containsText("no Options::mainModule"));
}

TEST_CASE("Java code sees a host's layer as a real one") {
  const Runtime runtime(withApi(GENERATE(from_range(runnableJdks()))));
  const auto layer = bothGreeters(runtime);
  CHECK(layer->modules() == ModuleNames{"english", "french"});
  CHECK(layer->findLoader("api") == runtime.systemLoader());
  CHECK(layer->findLoader("french")->getParent() == layer);
  CHECK_THROWS_WITH(layer->findLoader("german"), containsText("no module german"));

  const Object french = greeterOf(*layer, "french");
  CHECK(answer(french, "in loader") == "[hello, salut]");
  CHECK(answer(french, "in layer") == "[hello, salut]");
  CHECK(answer(french, "layer") == "[module english, module french]");
  CHECK(answer(french, "on boot") == "true");
  CHECK(answer(french, "loader", "english") == "greeters:english");
  CHECK(answer(french, "reads") == "[api, java.base]");
  CHECK(answer(french, "class", "impl.Impl") == "french");
  CHECK(answer(french, "location") == "classload:/french");
  CHECK(layer->services("api.Greeter").size() == 2);
  CHECK(runtime.systemLoader()->services("api.Greeter").empty());
}

TEST_CASE("making a layer and linking its classes runs no Java code") {
  Runtime runtime(withApi(defaultJdk()));
  int initialized = 0;
  const Subscription counting =
      runtime.subscribe([&](const Event& event) { initialized += event.kind == EventKind::Initialized ? 1 : 0; });
  const Class type = bothGreeters(runtime)->findLoader("english")->loadClass("impl.Impl");
  type.link();
  CHECK(initialized == 0);
  type.initialize();
  CHECK(initialized != 0);
}

TEST_CASE("a layer takes its modules from any source") {
  const TempFolder folder;
  const Runtime runtime({.javaHome = defaultJdk()});
  const std::string api = jarOf(*compiledModule("api"));
  const auto jars = std::make_shared<MemorySource>(MemorySource::Files{
      {"api.jar", Bytes::copyOf(api)}, {"english.jar", Bytes::copyOf(jarOf(*compiledModule("english")))}});
  const std::string outer = folder.write("outer.zip", jarOf(*jars));
  const auto unlisted =
      std::make_shared<GeneratingSource>([](std::string_view path) { return compiledModule("english")->read(path); });
  const std::vector<ClassPath> paths{
      {jars}, {outer + "!/api.jar", outer + "!/english.jar"}, {"file:" + folder.write("api.jar", api), unlisted}};
  for (const ClassPath& path : paths) {
    const auto layer = ModuleLayer::create("plugins", runtime.systemLoader(), path);
    CHECK(layer->modules() == ModuleNames{"api", "english"});
    CHECK(layer->loadClass("impl.Impl").loader() == layer);
    CHECK(layer->services("api.Greeter").at(0).call<std::string>("greet") == "hello");
  }
  const auto bound = ModuleLayer::create("plugins", runtime.systemLoader(), {compiledModules()},
                                         {.loaderPerModule = true, .roots = {"api"}});
  CHECK(bound->modules() == ModuleNames{"api", "english", "french"});
}

TEST_CASE("a layer that cannot be made says why") {
  const Runtime runtime(withApi(defaultJdk()));
  const auto create = [&](const ClassPath& path, const ModuleLayer::Options& options = {}) {
    return ModuleLayer::create("plugins", runtime.systemLoader(), path, options);
  };
  const auto english = compiledModule("english");
  CHECK_THROWS_WITH(create({english, compiledModule("french")}), containsText("takes a loader for each module"));
  CHECK_THROWS_WITH(create({"absent.jar"}), containsText("No such file or folder: absent.jar"));
  CHECK_THROWS_WITH(create({std::make_shared<MemorySource>()}), containsText("No module in memory"));
  CHECK_THROWS_WITH(create({}), containsText("No module in an empty path"));
  CHECK_THROWS_WITH(create({compiledModule("api")}, {.parentModules = {"api"}}), containsText("are parentModules"));
  CHECK_THROWS_WITH(create({english}, {.parentModules = {"apj"}}), containsText("apj is one of the parentModules"));
  CHECK_THROWS_WITH(create({english}, {.addReads = {"english=typo"}}), containsText("Unknown module: typo"));
  CHECK_THROWS_WITH(create({english}, {.addOpens = {"english/typo"}}), containsText("package typo not in english"));
  CHECK_THROWS_WITH(create(pathOf({{"a", {}, {}, {"java/acme/A"}}})), containsText("prohibited package"));
  CHECK_THROWS_WITH(create(pathOf({{"java.xml"}, {"a", {"java.xml", "java.sql"}}})),
                    containsText("Module a reads more than one module named java.xml"));
  CHECK_THROWS_WITH(ModuleLayer::create("plugins", nullptr, {english}), containsText("null parent"));
}

TEST_CASE("a module of the path hides that of the parent, unless it is a parent module") {
  const Runtime runtime(withApi(defaultJdk()));
  const ClassPath path{compiledModule("api"), compiledModule("english")};
  const auto own = ModuleLayer::create("own", runtime.systemLoader(), path);
  CHECK(own->loadClass("api.Greeter").loader() == own);
  const auto shared = ModuleLayer::create("shared", runtime.systemLoader(), path, {.parentModules = {"api"}});
  CHECK(shared->loadClass("api.Greeter").loader() == runtime.systemLoader());
}

TEST_CASE("the loader of a module sees only what is exported to that module") {
  const Runtime runtime({.javaHome = defaultJdk()});
  const ClassPath path = pathOf({{"lib", {}, {"open"}, {"open/A", "inner/A"}}, {"user", {"lib"}}, {"stranger"}});
  const auto layer = ModuleLayer::create("l", runtime.bootstrapLoader(), path, {.loaderPerModule = true});
  CHECK(layer->findLoader("user")->loadClass("open.A") == layer->loadClass("open.A"));
  CHECK_THROWS_WITH(layer->findLoader("user")->loadClass("inner.A"), containsText("does not export it to user"));
  CHECK_THROWS_WITH(layer->findLoader("stranger")->loadClass("open.A"), containsText("which stranger does not read"));

  const auto widened = ModuleLayer::create(
      "l", runtime.bootstrapLoader(), path,
      {.loaderPerModule = true, .addReads = {"stranger=lib,java.sql"}, .addExports = {"lib/inner=stranger"}});
  CHECK(widened->findLoader("stranger")->tryLoadClass("inner.A"));
  CHECK(widened->findLoader("stranger")->tryLoadClass("java.sql.Date"));
}

TEST_CASE("the host gets the providers of a service that is not exported to all") {
  const Runtime runtime({.javaHome = GENERATE(from_range(runnableJdks()))});
  const auto api = compiledModule("api");
  api->put("module-info.class", moduleInfoOf({"api", {}, {"api to english"}}));
  const auto layer = ModuleLayer::create("plugins", runtime.systemLoader(), {api, compiledModule("english")});
  CHECK(layer->services("api.Greeter").at(0).call<std::string>("greet") == "hello");
}

TEST_CASE("a module reads its own resources, which its loader hides") {
  const Runtime runtime(withApi(GENERATE(from_range(runnableJdks()))));
  const auto english = compiledModule("english");
  english->put("impl/secret.txt", Bytes::copyOf("secret"));
  english->put("top.txt", Bytes::copyOf("top"));
  const auto layer =
      ModuleLayer::create("plugins", runtime.systemLoader(), {english}, {.loaderPerModule = GENERATE(false, true)});
  const Object greeter = greeterOf(*layer, "english");
  CHECK(greeter.call<std::string>("read", "secret.txt") == "secret");
  CHECK(answer(greeter, "resource", "impl/secret.txt") == "false");
  CHECK(answer(greeter, "resource", "top.txt") == "true");
  CHECK(answer(greeter, "reader", "impl/secret.txt") ==
        "[impl/Impl.class, impl/secret.txt, module-info.class, top.txt]secret");
  CHECK(layer->getResources("top.txt").size() == 1);
  CHECK_FALSE(layer->getResource("impl/secret.txt"));
}

TEST_CASE("layers stack, whether the host or Java code makes them") {
  const TempFolder folder;
  const Runtime runtime({.javaHome = GENERATE(from_range(runnableJdks())), .permissions = {.read = {folder.path()}}});
  const auto upper =
      ModuleLayer::create("upper", runtime.systemLoader(), {compiledModule("api")}, {.loaderPerModule = true});
  const auto lower = ModuleLayer::create("lower", upper, {compiledModule("english")});
  const Object english = greeterOf(*lower, "english");
  CHECK(answer(english, "parent") == "[module api]");
  CHECK(answer(english, "loader", "api") == "upper:api");
  CHECK(answer(english, "below", folder.write("french.jar", jarOf(*compiledModule("french")))) == "[hello, salut]");
  CHECK(upper->services("api.Greeter").empty());
}

TEST_CASE("a layer stays while any part of it is used, and then goes as a whole") {
  Runtime runtime(withApi(GENERATE(from_range(runnableJdks()))));
  auto layer = bothGreeters(runtime);
  const std::weak_ptr<ClassLoader> watched = layer->findLoader("english");
  std::optional<Object> french = greeterOf(*layer, "french");
  layer.reset();
  runtime.collect();
  CHECK(answer(*french, "in layer") == "[hello, salut]");
  french.reset();
  runtime.collect();
  CHECK(runtime.whyAlive(watched).empty());
  CHECK(watched.expired());
}

TEST_CASE("a layer is a plug-in, which may read its own files and be replaced") {
  const TempFolder folder;
  Runtime runtime(withApi(GENERATE(from_range(runnableJdks()))));
  const bool loaderPerModule = GENERATE(false, true);
  const std::string other = folder.write("other.txt", "");
  for (const std::string edition : {"first", "the second"}) {
    const auto english = compiledModule("english");
    english->put("impl/edition.txt", Bytes::copyOf(edition));
    const std::string content = jarOf(*english);
    const std::string jar = folder.write("english.jar", content);
    Plugin plugin(ModuleLayer::create("plugins", runtime.systemLoader(), {jar}, {.loaderPerModule = loaderPerModule}),
                  {.limits = {.instructions = 20'000'000}});
    {
      const Object greeter = plugin.loader()->services("api.Greeter").at(0);
      CHECK(greeter.call<std::string>("read", "edition.txt") == edition);
      CHECK(answer(greeter, "file", jar) == std::to_string(content.size()));
      CHECK_THROWS_WITH(answer(greeter, "file", other), containsText("other.txt"));
      CHECK_THROWS_AS(greeter.getClass().callStatic("spin"), LimitExceeded);
      CHECK(plugin.usage().classBytes > 0);
    }
    const StopReport report = plugin.stop();
    CHECK(report.whyAlive.empty());
    CHECK(report.unloaded);
  }
}

TEST_CASE("threads that race for Java's view of a layer get the same one") {
  const Runtime runtime(withApi(defaultJdk()));
  const auto layer = bothGreeters(runtime);
  std::vector<std::optional<Object>> views(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(views.size());
    for (std::optional<Object>& view : views) threads.emplace_back([&] { view = layer->javaLayer(); });
  }
  for (const std::optional<Object>& view : views) CHECK(view == layer->javaLayer());
}

}  // namespace
}  // namespace classload::test
