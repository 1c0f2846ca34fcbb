#include <filesystem>

#include "plugins/lodging.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {
namespace {

TEST_CASE("shutdown: a Runtime's end runs its hooks and those of live plug-ins, and deletes marked files") {
  const TempFolder folder;
  const std::string file = folder.write("file", "");
  Transcript own;
  Lodging host({.javaHome = GENERATE(from_range(runnableJdks())),
                .permissions = {.write = {folder.path()}},
                .shutdownGrace = kEndlessGrace});
  const Plugin plugin = host.plugin({.out = own.writer()});
  lodgerOf(plugin).callStatic("addHooksThatMeet");
  host.amenities().callStatic("addHook", "saved");
  host.amenities().callStatic("markFile", "/not/permitted");
  host.amenities().callStatic("markFile", file);
  host.amenities().callStatic("markFile", "/nor/this");
  host.runtime.reset();
  CHECK(host.printed.text() == "saved\n");
  CHECK(own.text() == "met\n");
  CHECK(!std::filesystem::exists(file));
}

TEST_CASE("shutdown: hooks that spin or block are ended, and marked files are deleted all the same") {
  const TempFolder folder;
  const std::string file = folder.write("file", "");
  Lodging host({.permissions = {.write = {folder.path()}}, .shutdownGrace = kShortGrace});
  const Class lodger = host.loader()->loadClass("Lodger");
  for (const char* step : {"addSpinningHook", "addSleepingHook"}) lodger.callStatic(step);
  lodger.callStatic("markFile", file);
  host.runtime.reset();
  CHECK(!std::filesystem::exists(file));
}

TEST_CASE("shutdown: after a program, hooks do not run again, and after a halt not at all") {
  Lodging host;
  const std::string end = GENERATE("return", "exit", "halt");
  host.runtime->runMain("Amenities", {end});
  host.runtime.reset();
  CHECK(host.printed.text() == (end == "halt" ? "" : "hook\n"));
}

TEST_CASE("shutdown: a Runtime that its own callback destroys runs its hooks") {
  Lodging host({.shutdownGrace = kEndlessGrace});
  host.amenities().callStatic("addHook", "saved");
  host.onCallBack([&] { host.runtime.reset(); });
  CHECK_THROWS_AS(host.loader()->loadClass("Lodger").callStatic("callBackAndSpin"), RuntimeClosed);
  CHECK(host.printed.text() == "saved\n");
}

TEST_CASE("shutdown: with no hook and no marked file, a Runtime's end loads no class") {
  Lodging host;
  host.notes();
  int events = 0;
  const Subscription subscription = host.runtime->subscribe([&](const Event& /*event*/) { ++events; });
  host.runtime.reset();
  CHECK(events == 0);
}

TEST_CASE("shutdown: the rows that H2 has committed are there afterwards") {
  const TempFolder folder;
  const bool isPlugin = GENERATE(false, true);
  const auto run = [&](const char* step) {
    const Permissions permissions{.write = {folder.path()}};
    Runtime runtime({.permissions = permissions, .shutdownGrace = kEndlessGrace});
    const auto loader = UrlClassLoader::create("rows", runtime.systemLoader(), {javaClasses("Rows"), libraryJar("h2")});
    std::optional<Plugin> plugin;
    if (isPlugin) plugin.emplace(loader, Plugin::Options{.permissions = permissions});
    const int rows = loader->loadClass("Rows").callStatic<int>(step, folder.path("rows"));
    if (plugin) plugin->stop(kEndlessGrace);
    return rows;
  };
  CHECK(run("insert") == 100);
  CHECK(run("count") == 100);
}

}  // namespace
}  // namespace classload::test
