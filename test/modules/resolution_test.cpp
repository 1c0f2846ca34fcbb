#include <classload/testing/sources.hpp>

#include <random>

#include "modules/module_builder.hpp"
#include "support/catch.hpp"
#include "support/paths.hpp"
#include "support/temp_folder.hpp"
#include "support/zip_writer.hpp"

namespace classload::test {
namespace {

using testing::ClassBuilder;
using Strings = std::vector<std::string>;

/// "ok", or the whole text of the error.
std::string resolving(const ClassPath& path, const std::string& mainModule = "a") {
  try {
    const Runtime runtime({.javaHome = defaultJdk(), .modulePath = path, .mainModule = mainModule});
    return "ok";
  } catch (const ModuleError& error) {
    return error.javaType() + ": " + error.what();
  }
}

/// The outcome of loading a class of `user` that extends one of another module.
std::string extending(const std::vector<ModuleSpec>& others, const ModuleSpec& user, const std::string& superclass,
                      Runtime::Options options = {}) {
  const auto source = explodedModule(user);
  source->put("user/Sub.class", ClassBuilder("user.Sub").extends(superclass).build());
  options.javaHome = defaultJdk();
  options.modulePath = pathOf(others).add(source);
  options.addModules = {"ALL-MODULE-PATH"};
  try {
    Runtime(options).systemLoader()->loadClass("user.Sub");
    return "ok";
  } catch (const JavaException& error) {
    return error.what();
  }
}

TEST_CASE("a missing module is reported with the chain that requires it") {
  const ClassPath path = pathOf({{"a", {"b"}}, {"b", {"static absent", "c"}}, {"spare"}});
  try {
    const Runtime runtime({.javaHome = defaultJdk(), .modulePath = path, .mainModule = "a"});
    FAIL("resolved");
  } catch (const ModuleError& error) {
    CHECK(error.javaType() == "java.lang.module.FindException");
    CHECK(error.chain() == Strings{"a", "b", "c"});
    CHECK(std::string(error.what()) ==
          "Module c not found, required by b\n"
          "  a (a) is a root\n"
          "  a requires b (b)\n"
          "  b requires c\n"
          "  c is not in the JDK or the module path a:b:spare\n"
          "  the module path has a, b, spare");
  }
}

TEST_CASE("modules that do not fit together are refused") {
  const auto [modules, complaint] = GENERATE(table<std::vector<ModuleSpec>, std::string>({
      {{{"a", {"b"}}, {"b", {"c"}}, {"c", {"static b"}}}, "ResolutionException: Cycle detected: b -> c -> b"},
      {{{"a", {"b", "c"}}, {"b", {}, {"p"}, {"p/B"}}, {"c", {}, {"p"}, {"p/C"}}},
       "ResolutionException: Modules b and c export package p to module a"},
      {{{"a", {"b"}, {}, {"p/A"}}, {"b", {"transitive c"}}, {"c", {}, {"p to a"}, {"p/C"}}},
       "Module a contains package p, module c exports package p to a"},
      {{{"a", {"b"}, {}, {"p/A"}}, {"b", {}, {}, {"p/B"}}},
       "LayerInstantiationException: Package p in both module a and module b"},
      {{{"a", {}, {}, {"sun/nio/ch/A"}}}, "Package sun.nio.ch in both module java.base and module a"},
      {{{"a", {}, {}, {"java/acme/A"}}}, "prohibited package name: java.acme"},
      {{{"a", {}, {}, {}, {"p/Service"}}}, "does not read a module that exports p"},
      {{{"a", {}, {}, {}, {"java/lang/Runnable"}}, {"b", {"gone"}, {}, {"b/B"}, {}, {"java/lang/Runnable with b/B"}}},
       "a uses a service that b (b) provides\n  b requires gone"},
      {{{"b"}}, "FindException: Module a not found"},
  }));
  CHECK_THAT(resolving(pathOf(modules)), containsText(complaint));
}

TEST_CASE("a malformed module is refused, even if nothing requires it") {
  const auto [module, complaint] = GENERATE(table<ModuleSpec, std::string>({
      {{"b", {"b"}}, "Dependence on self"},
      {{"b", {"a", "a"}}, "Dependence upon a already declared"},
      {{.name = "b", .lacksJavaBase = true}, "must have an entry for java.base"},
      {{.name = "b", .requirements = {"static java.base"}, .majorVersion = 55}, "has ACC_STATIC_PHASE set"},
      {{.name = "b", .majorVersion = 200}, "Unsupported major.minor version 200.0"},
      {{"b", {}, {"p", "p"}, {"p/B"}}, "Exported package p already declared"},
      {{"b", {}, {}, {"Loose"}}, "Loose.class found in top-level directory"},
      {{"b", {}, {}, {}, {}, {"java/lang/Runnable with p/Absent"}}, "Package p not found in module"},
      {{"b", {"c@1"}}, "Illegal name in the Module constant"},
      {{"b", {}, {}, {}, {"p/int"}}, "'int' is not a Java identifier"},
  }));
  const std::string outcome = resolving(pathOf({{"a"}, module}));
  CHECK_THAT(outcome, containsText("Error reading module: b\nCaused by: java.lang.module.InvalidModuleDescriptor"));
  CHECK_THAT(outcome, containsText(complaint));
}

TEST_CASE("a damaged module-info gives a ModuleError, or a module that Java accepts too") {
  const ModuleSpec spec{"a", {"transitive java.logging"}, {"p to b"}, {"p/A"}, {"p/A"}, {"p/A with p/A"}};
  const std::string whole(moduleInfoOf(spec).text());
  Runtime runtime({.javaHome = defaultJdk()});
  int refused = 0;
  std::minstd_rand random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same damage in each run
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string damaged = whole;
    damaged[at] = static_cast<char>(random());
    for (const std::string& file : {damaged, whole.substr(0, at)}) {
      CAPTURE(at, file.size());
      const auto source = explodedModule(spec);
      source->put("module-info.class", Bytes::copyOf(file));
      try {
        const Object layer = ModuleLayer::create("damaged", runtime.systemLoader(), {source})->javaLayer();
        CHECK(layer.call<Object>("modules").call<int>("size") == 1);
      } catch (const ModuleError&) {
        ++refused;
      }
    }
  }
  CHECK(refused > static_cast<int>(whole.size()));
}

TEST_CASE("an automatic module gets its name from its file") {
  const auto [file, name] = GENERATE(table<std::string, std::string>({
      {"commons-lang3-3.12.0.jar", "commons.lang3"},
      {"log4j-1.2-api-2.jar", "log4j"},
      {"a__b--c.jar", "a.b.c"},
      {"tool-v2.jar", "tool.v2"},
      {"odd-1.0-.jar", "odd"},
  }));
  const TempFolder folder;
  const Runtime runtime({.javaHome = defaultJdk()});
  const auto layer = ModuleLayer::create("one", runtime.systemLoader(), {folder.write(file, zipOf({{"a.txt"}}))});
  CHECK(layer->modules() == Strings{name});
  CHECK(layer->javaLayer().call<std::string>("toString") == name);
}

TEST_CASE("a folder of modules is checked as java checks it") {
  const TempFolder folder;
  folder.write("a-1.jar", zipOf({{"p/A.class"}}));
  folder.write("notes.txt", "");
  folder.write("empty/file", "");
  CHECK(resolving({folder.path()}) == "ok");
  CHECK(resolving({folder.path("*"), folder.path("absent")}) == "ok");
  const auto [file, content, complaint] = GENERATE(table<std::string, std::string, std::string>({
      {"a-2.jar", zipOf({{"p/A.class"}}), "Two versions of module a found in"},
      {"1st.jar", zipOf({{"q/B.class"}}), "1st: Invalid module name"},
      {"b.jar", zipOf({{"META-INF/services/q.S", "q.Absent"}}), "Provider class q.Absent not in "},
      {"b.jar", zipOf({{"p/B.class"}}), "contains package p, module "},
      {"b.jar", "no zip file", "Error reading"},
  }));
  folder.write(file, content);
  CHECK_THAT(resolving({folder.path()}), containsText(complaint));
}

TEST_CASE("linking follows who reads whom and what is exported, with no bytecode run") {
  const std::vector<ModuleSpec> others{{"lib", {}, {"open", "few to friend"}, {"open/A", "few/A", "inner/A"}},
                                       {"passes", {"transitive lib"}},
                                       {"keeps", {"lib"}}};
  CHECK(extending(others, {"user", {"passes"}}, "open.A") == "ok");
  CHECK(extending(others, {"user", {"static lib"}}, "open.A") == "ok");
  CHECK_THAT(extending(others, {"user", {"keeps"}}, "open.A"), containsText("module user does not read module lib"));
  CHECK(extending(others, {"user"}, "open.A", {.addReads = {"user=lib"}}) == "ok");
  CHECK(extending(others, {"friend", {"lib"}}, "few.A") == "ok");
  CHECK_THAT(extending(others, {"user", {"lib"}}, "few.A"), containsText("does not export few to module user"));
  CHECK(extending(others, {"user", {"lib"}}, "inner.A", {.addExports = {"lib/inner=user"}}) == "ok");
  CHECK_THAT(extending(others, {"user"}, "java.sql.Date"), containsText("does not read module java.sql"));
}

TEST_CASE("the classes of modules and of patches are verified") {
  const auto unsafe = [](const std::string& name) {
    return ClassBuilder(name).staticMethod("run", "()V", "pop, return").build();
  };
  const auto module = explodedModule({"a"});
  module->put("p/Bad.class", unsafe("p.Bad"));
  const auto patch = std::make_shared<MemorySource>();
  patch->put("java/sql/Date.class", unsafe("java.sql.Date"));
  patch->put("java/sql/Added.class", unsafe("java.sql.Added"));
  const Runtime runtime(
      {.javaHome = defaultJdk(), .addModules = {"a"}, .modulePath = {module}, .patchModules = {{"java.sql", {patch}}}});
  for (const char* name : {"p.Bad", "java.sql.Date", "java.sql.Added"}) {
    CHECK_THROWS_AS(runtime.systemLoader()->loadClass(name).link(), VerifyError);
  }
}

TEST_CASE("a miss names the module that has the package") {
  const Runtime runtime({.javaHome = defaultJdk(),
                         .modulePath = pathOf({{"a", {}, {}, {"p/A"}}, {"spare", {}, {}, {"q/B"}}}),
                         .mainModule = "a",
                         .limitModules = {"java.base"}});
  const auto system = runtime.systemLoader();
  CHECK_THROWS_WITH(system->loadClass("p.Absent"), containsText("not in a, whose module a owns the package"));
  CHECK_THROWS_WITH(system->loadClass("q.B"), containsText("module spare (spare), which nothing requires"));
  CHECK_THROWS_WITH(system->loadClass("java.sql.Date"), containsText("module java.sql, which is not resolved"));
}

TEST_CASE("a loader that sees only the JDK does not see the module path") {
  const Runtime runtime(
      {.javaHome = defaultJdk(), .modulePath = pathOf({{"a", {}, {"p"}, {"p/A"}}}), .mainModule = "a"});
  const auto isolated = UrlClassLoader::create("isolated", runtime.systemLoader(),
                                               {testing::sourceOf({ClassBuilder("p.A")})}, Delegation::Isolated);
  CHECK(isolated->loadClass("p.A").loader() == isolated);
  CHECK_FALSE(FilterClassLoader::create("none", runtime.systemLoader(), {})->tryLoadClass("p.A"));
  CHECK(FilterClassLoader::create("some", runtime.systemLoader(), {"p"})->tryLoadClass("p.A"));
}

TEST_CASE("modules load on each JDK that has them, and are refused on the others") {
  Strings homes = otherJdks();
  homes.push_back(defaultJdk());
  for (const std::string& home : homes) {
    CAPTURE(home);
    const Runtime::Options options{.javaHome = home, .modulePath = pathOf({{"a", {}, {}, {"p/A"}}}), .mainModule = "a"};
    const Runtime plain({.javaHome = home});
    if (plain.javaVersion() == 8) {
      CHECK_THROWS_WITH(Runtime(options), containsText("JDK 9 or later"));
      CHECK_THROWS_WITH(ModuleLayer::create("a", plain.systemLoader(), options.modulePath),
                        containsText("JDK 9 or later"));
    } else {
      CHECK(Runtime(options).systemLoader()->loadClass("p.A").origin() == "a");
      CHECK(ModuleLayer::create("a", plain.systemLoader(), options.modulePath)->loadClass("p.A").origin() == "a");
    }
  }
}

}  // namespace
}  // namespace classload::test
