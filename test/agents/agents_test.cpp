#include "support/catch.hpp"
#include "support/command.hpp"
#include "support/paths.hpp"
#include "support/runnable_jdks.hpp"
#include "support/small_world.hpp"
#include "support/temp_folder.hpp"
#include "support/zip_writer.hpp"

namespace classload::test {
namespace {

/// A folder that holds the agent Spy in spy.jar.
struct SpyFolder : TempFolder {
  SpyFolder() {
    const auto classes = testing::compileJava({{"Spy", readFile(sourcePath("test/agents/Spy.java"))}});
    std::vector<ZipEntry> entries{{"META-INF/MANIFEST.MF", "Premain-Class: Spy\n"}};
    for (const std::string& file : classes->list().value_or(Names())) {
      entries.push_back({file, std::string(classes->read(file).value_or(Bytes()).text())});
    }
    jar = write("spy.jar", zipOf(entries));
  }

  std::string jar;
};

std::string jarOf(const ClassBuilder& type) {
  return zipOf({{classFilePath(type.name()), std::string(type.build().text())}});
}

}  // namespace

TEST_CASE("a host's agent sees the classes of a plug-in, which still unloads") {
  const SpyFolder folder;
  std::string out;
  Runtime runtime(
      {.javaHome = GENERATE(from_range(runnableJdks())), .out = [&](std::string_view text) { out += text; }});
  runtime.startAgent(folder.jar, "care");
  Plugin plugin(loaderOf("plugin", runtime.systemLoader(), {ClassBuilder("t.A")}));
  plugin.loader()->loadClass("t.A");
  CHECK(out == "started with care\nt/A of plugin\n");
  CHECK(plugin.stop().unloaded);
}

TEST_CASE("an agent is told a module that was made after start-up") {
  const SpyFolder folder;
  std::string out;
  Runtime runtime({.out = [&](std::string_view text) { out += text; }});
  runtime.startAgent(folder.jar);
  const auto module = runtime.systemLoader()->loadClass("Spy").callStatic<std::string>("moduleOfProxy");
  CHECK(module.starts_with("module jdk.proxy"));
  CHECK_THAT(out, containsText("a proxy in " + module + "\n"));
}

TEST_CASE("an agent that returns an empty array changes nothing") {
  const SpyFolder folder;
  Runtime runtime({.out = [](std::string_view /*text*/) {}});
  runtime.startAgent(folder.jar);
  CHECK(loaderOf("plugin", runtime.systemLoader(), {ClassBuilder("t.Emptied")})->tryLoadClass("t.Emptied"));
}

TEST_CASE("a thread does not wait for a class of the JDK that an agent has in hand") {
  const SpyFolder folder;
  Runtime runtime({.javaHome = GENERATE(from_range(runnableJdks())), .out = [](std::string_view /*text*/) {}});
  runtime.startAgent(folder.jar);
  CHECK(runtime.systemLoader()->loadClass("Spy").callStatic<bool>("loadWhileAwaited"));
}

TEST_CASE("a limit stops an agent's transformer, and the class is not defined") {
  const SpyFolder folder;
  Runtime runtime({.limits = {.instructions = 5'000'000}});
  runtime.startAgent(folder.jar);
  const LoaderPtr loader = loaderOf("plugin", runtime.systemLoader(), {ClassBuilder("t.Endless"), ClassBuilder("t.A")});
  CHECK_THROWS_AS(loader->loadClass("t.Endless"), LimitExceeded);
  CHECK_FALSE(loader->findLoadedClass("t.Endless"));
  CHECK(loader->tryLoadClass("t.A"));
}

TEST_CASE("an agent that cannot start says why") {
  const SpyFolder folder;
  Runtime runtime;
  const auto start = [&](const std::string& name, const std::string& manifest) {
    runtime.startAgent(folder.write(name, zipOf({{"META-INF/MANIFEST.MF", manifest}})));
  };
  CHECK_THROWS_WITH(runtime.startAgent(folder.path("absent.jar")), containsText("Error opening zip file"));
  CHECK_THROWS_WITH(start("plain.jar", "Main-Class: A\n"), containsText("Failed to find Premain-Class"));
  CHECK(outcomeOf([&] { start("empty.jar", "Premain-Class: Gone\n"); }) == "ClassNotFoundException: Gone");
  CHECK(outcomeOf([&] { start("typed.jar", "Premain-Class: Unended"); }) == "ClassNotFoundException: Unended");
  CHECK(outcomeOf([&] { runtime.startAgent(folder.jar, "fail"); }) == "IllegalStateException: no licence");
  CHECK_THROWS_WITH(Runtime({.core = Core::BuiltIn}).startAgent(folder.jar), containsText("takes a JDK"));
}

TEST_CASE("a program whose agent fails ends at once") {
  const SpyFolder folder;
  const CommandResult failed = runCommand({{commandPath(), "run", "-javaagent:spy.jar=fail", "Spy"}, folder.path()});
  CHECK(failed.status == 1);
  CHECK(failed.out.empty());
  CHECK_THAT(failed.err, containsText("no licence") && containsText("the agent in spy.jar failed to start"));

  const CommandResult absent = runCommand({{commandPath(), "run", "-javaagent:absent.jar", "Spy"}, folder.path()});
  CHECK(absent.status == 1);
  CHECK_THAT(absent.err, containsText("absent.jar"));

  const CommandResult byVariable =
      runCommand({{commandPath(), "run", "Spy"}, folder.path(), {"JAVA_TOOL_OPTIONS=-javaagent:spy.jar"}});
  CHECK(byVariable.out == "started with null\nmain\n");
}

TEST_CASE("Java code can append to the system loader only what it may read") {
  const SpyFolder folder;
  const std::string granted = folder.write("granted/a.jar", jarOf(ClassBuilder("t.Granted")));
  const std::string withheld = folder.write("withheld/a.jar", jarOf(ClassBuilder("t.Withheld")));
  Runtime runtime({.classPath = {folder.jar},
                   .permissions = {.read = {folder.path("granted")}},
                   .addOpens = {"java.base/jdk.internal.loader"}});
  const LoaderPtr app = runtime.systemLoader();
  const auto append = [&](const std::string& location) {
    return outcomeOf([&] { app->loadClass("Spy").callStatic<void>("append", location); });
  };
  CHECK(append(granted) == "ok");
  CHECK(app->tryLoadClass("t.Granted"));
  CHECK_THAT(append(withheld), containsText("SecurityException: reading " + withheld));
  CHECK_THAT(append("jar:file:" + withheld + "!/"), containsText("SecurityException: reading " + withheld));
  CHECK_FALSE(app->tryLoadClass("t.Withheld"));
  CHECK_THAT(append("http://127.0.0.1:1/a.jar"), containsText("can append only local files"));
}

}  // namespace classload::test
