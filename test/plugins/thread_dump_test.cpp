#include <filesystem>
#include <fstream>
#include <future>
#include <latch>
#include <regex>

#include "plugins/knots.hpp"

namespace classload::test {
namespace {

/// The first dump that has `text`, with every address as "<>".
std::string dumpWith(const Runtime& runtime, const std::string& text) {
  std::string dump;
  eventually([&] { return (dump = runtime.threadDump()).find(text) != std::string::npos; });
  return std::regex_replace(dump, std::regex("<0x[0-9a-f]{16}>"), "<>");
}

/// The lines about one thread.
std::string entryOf(const std::string& dump, const std::string& name) {
  const std::size_t start = dump.find("\n\"" + name + "\" ");
  return start == std::string::npos ? "" : dump.substr(start + 1, dump.find("\n\n\"", start) - start);
}

std::string nameInProc(const std::filesystem::path& task) {
  std::string name;
  std::getline(std::ifstream(task / "comm"), name);
  return name;
}

bool hasSystemThread(const std::string& name) {
  return std::ranges::any_of(std::filesystem::directory_iterator("/proc/self/task"),
                             [&](const auto& task) { return nameInProc(task.path()) == name; });
}

TEST_CASE("a thread dump shows a deadlock across a monitor and a lock") {
  using Catch::Contains;
  Runtime runtime({.javaHome = GENERATE(from_range(runnableJdks()))});
  const Plugin plugin = makePlugin(runtime, "knots", {knotClasses()});
  CHECK_THAT(runtime.threadDump(), !Contains("deadlock"));
  plugin.loader()->loadClass("Knots").callStatic("tieMonitorAndLock");
  const std::string dump = dumpWith(runtime, "Found 1 deadlock.");
  const std::string lock = "<> (a java.util.concurrent.locks.ReentrantLock$NonfairSync)";

  CHECK_THAT(entryOf(dump, "one"), Contains(" daemon prio=5 ") && Contains(" plug-in=\"knots\"\n") &&
                                       Contains("State: WAITING (parking)\n") &&
                                       Contains("\t- parking to wait for " + lock + ", held by \"two\"\n") &&
                                       Contains("(Knots.java:33)\n\t- locked <> (a Knots$Door)\n"));
  CHECK_THAT(entryOf(dump, "two"), Contains("State: BLOCKED (on object monitor)\n\tat Knots.pass(Knots.java:") &&
                                       Contains("\t- waiting to lock <> (a Knots$Door), held by \"one\"\n") &&
                                       Contains("Locked ownable synchronizers:\n\t- " + lock));
  CHECK_THAT(dump, Contains("\"one\":\n  parking to wait for " + lock + ",\n  which is held by \"two\"\n") &&
                       Contains("\"two\":\n  waiting to lock <> (a Knots$Door),\n  which is held by \"one\"\n"));
}

TEST_CASE("a thread dump shows a deadlock of two initializers") {
  Runtime runtime({.classPath = {knotClasses()}});
  runtime.systemLoader()->loadClass("Knots").callStatic("tieInitializers");
  CHECK_THAT(
      dumpWith(runtime, "Found 1 deadlock."),
      Catch::Contains("\"hen\":\n  waiting for the initialization of Knots$Egg,\n  which is held by \"egg\"") &&
          Catch::Contains("\"egg\":\n  waiting for the initialization of Knots$Hen,\n  which is held by \"hen\""));
}

TEST_CASE("a callback can ask for a thread dump, which shows the plug-in that the host has called") {
  Runtime runtime;
  const Plugin plugin = makePlugin(runtime, "knots", {knotClasses()});
  const Class knots = plugin.loader()->loadClass("Knots");
  std::string dump;
  knots.bindNative("callHost", [&] { dump = dumpWith(runtime, ""); });
  knots.callStatic("startIdle", "two\nlines");
  knots.callStatic("holdAndCallHost");
  CHECK_THAT(entryOf(dump, "main"), Catch::Contains(" in-plug-in=\"knots\"\n") &&
                                        Catch::Contains("\tat Knots.callHost(Native Method)\n") &&
                                        Catch::Contains("\t- locked <> (a Knots$Door)\n"));
  CHECK_FALSE(entryOf(dump, "two\\nlines").empty());
}

TEST_CASE("a thread dump on the built-in core shows who waits for a class to be loaded") {
  struct SlowLoader : ClassLoader {
    explicit SlowLoader(const Runtime& runtime) : ClassLoader("slow", runtime.systemLoader()) {}
    std::optional<Class> findClass(std::string_view /*name*/) override {
      mayGoOn.wait();
      return std::nullopt;
    }
    std::latch mayGoOn{1};
  };
  const Runtime runtime({.core = Core::BuiltIn});
  const auto loader = std::make_shared<SlowLoader>(runtime);
  const auto load = [&] { loader->loadClass("acme.Late"); };
  const std::array loads{std::async(std::launch::async, load), std::async(std::launch::async, load)};
  const std::string dump = dumpWith(runtime, "waiting for");
  loader->mayGoOn.count_down();
  CHECK_THAT(dump, Catch::Contains("- waiting for the loading of acme.Late by loader \"slow\", held by \"host-") &&
                       !Catch::Contains("deadlock"));
}

TEST_CASE("a system thread carries its Java name, unless it is the host's") {
  Runtime runtime({.javaHome = GENERATE(from_range(runnableJdks())), .classPath = {knotClasses()}});
  const Class knots = runtime.systemLoader()->loadClass("Knots");
  knots.callStatic("startIdle", "order-writer");
  CHECK(eventually([] { return hasSystemThread("order-writer"); }));
  // The system keeps 15 bytes, and the last letter would take the 15th and the 16th.
  knots.callStatic("renameLatest", "fourteen-bytesé");
  CHECK(hasSystemThread("fourteen-bytes"));

  const std::string ownName = nameInProc("/proc/thread-self");
  knots.callStatic("renameSelf", "renamed");
  CHECK(nameInProc("/proc/thread-self") == ownName);
}

}  // namespace
}  // namespace classload::test
