// Real libraries, reloaded again and again. CLASSLOAD_RELOADS=N sets how often, and prints the figures as it goes.
// CLASSLOAD_RELOAD_JDK=21 keeps to one JDK.

#include <cstdio>
#include <cstdlib>

#include "base/text.hpp"
#include "plugins/tenants.hpp"
#include "support/footprint.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {
namespace {

const std::vector<std::string> kJacksonJars{"jackson-core", "jackson-databind", "jackson-annotations"};

int numberInVariable(const char* name, int otherwise) {
  const char* text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  return text != nullptr ? std::stoi(text) : otherwise;
}

ClassPath pathOfJars(const std::vector<std::string>& libraries, ClassPath path = {}) {
  for (const std::string& library : libraries) path.add(libraryJar(library));
  return path;
}

/// What the process holds after a reload.
struct Holdings {
  explicit Holdings(Runtime& runtime)
      : heapBytes(runtime.heapBytesUsed()), loaders(runtime.registry().loaders().size()) {}

  bool isLike(const Holdings& earlier) const {
    const auto hasGrown = [](std::size_t now, std::size_t before, std::size_t mebibytes) {
      return now > before + (mebibytes << 20);
    };
    const bool isSanitized = process.allocatedBytes == 0;
    return loaders <= earlier.loaders && process.descriptors <= earlier.process.descriptors &&
           !hasGrown(heapBytes, earlier.heapBytes, 1) &&
           !hasGrown(process.allocatedBytes, earlier.process.allocatedBytes, 4) &&
           (isSanitized || !hasGrown(process.residentBytes, earlier.process.residentBytes, 32));
  }

  std::string describe() const {
    return vm::concat("RSS ", process.residentBytes >> 10, " KiB, malloc ", process.allocatedBytes >> 10, " KiB, heap ",
                      heapBytes >> 10, " KiB, ", loaders, " loaders, ", process.descriptors, " descriptors, ",
                      process.threads, " threads");
  }

  Footprint process = Footprint::now();
  std::size_t heapBytes;
  std::size_t loaders;
};

/// The method `work(round, folder)` of `main` must return `round`.
void checkReloads(const char* main, const std::vector<std::string>& libraries) {
  Runtime runtime{{.javaHome = GENERATE(from_range(runnableJdks()))}};
  const int jdk = runtime.javaVersion();
  if (numberInVariable("CLASSLOAD_RELOAD_JDK", jdk) != jdk) return;
  const int asked = numberInVariable("CLASSLOAD_RELOADS", 0);
  const int reloads = std::max(asked, 3);
  const ClassPath path = pathOfJars(libraries, {javaClasses(main, libraries)});
  const TempFolder folder;
  const auto start = std::chrono::steady_clock::now();
  std::optional<Holdings> warm;
  for (int round = 0; round < reloads; ++round) {
    CAPTURE(jdk, round);
    Plugin plugin = makePlugin(runtime, main, path, {.permissions = {.write = {folder.path()}}});
    REQUIRE(plugin.loader()->loadClass(main).callStatic<int>("work", round, folder.path()) == round);
    // A busy machine must not cut a hook short.
    const StopReport report = plugin.stop(std::chrono::seconds(20));
    INFO(report.whyAlive);
    REQUIRE(report.unloaded);
    // The first two rounds start the parts of the JDK that the library needs.
    if (round == 1) warm.emplace(runtime);
    if (asked != 0 && (round < 2 || (round + 1) % std::max(reloads / 10, 1) == 0)) {
      const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
      std::printf("%s on JDK %d: %4d reloads in %5.1f s; %s\n", main, jdk, round + 1, time.count(),
                  Holdings(runtime).describe().c_str());
      std::fflush(stdout);
    }
  }

  // Cleaners free some things only after the collection that has unloaded the plug-in.
  const bool isFlat = eventually([&] {
    runtime.collect();
    return Holdings(runtime).isLike(*warm);
  });
  CAPTURE(jdk, warm->describe(), Holdings(runtime).describe());
  CHECK(isFlat);
}

TEST_CASE("reloads: a plug-in that bundles Jackson", "[long]") { checkReloads("JacksonReload", kJacksonJars); }

TEST_CASE("reloads: a plug-in that bundles H2 loses no committed row", "[long]") { checkReloads("H2Reload", {"h2"}); }

TEST_CASE("reloads: a plug-in that bundles log4j2 loses no line", "[long]") {
  checkReloads("Log4jReload", {"log4j-api", "log4j-core"});
}

TEST_CASE("reloads: a plug-in that bundles Spring", "[long]") {
  checkReloads("SpringReload", {"spring3-core", "spring3-beans", "spring3-context", "spring3-aop", "spring3-expression",
                                "aopalliance", "commons-logging"});
}

TEST_CASE("reloads: a plug-in that bundles Groovy", "[long]") { checkReloads("GroovyReload", {"groovy-all"}); }

TEST_CASE("reloads: a shared Jackson keeps a plug-in in its cache of types, and the report says so", "[long]") {
  Runtime runtime{{.classPath = pathOfJars(kJacksonJars)}};
  const ClassPath path{javaClasses("JacksonReload", kJacksonJars)};
  Plugin plugin = makePlugin(runtime, "first", path);
  CHECK(plugin.loader()->loadClass("JacksonReload").callStatic<int>("work", 7, "") == 7);
  CHECK_THAT(plugin.stop().whyAlive, containsText("com.fasterxml.jackson.databind.type.TypeFactory"));

  makePlugin(runtime, "second", path).loader()->loadClass("JacksonReload").callStatic("clearTypeCache");
  const StopReport report = plugin.stop();
  INFO(report.whyAlive);
  CHECK(report.unloaded);
}

TEST_CASE("plug-ins side by side each find the JDBC driver that they bundle", "[long]") {
  Runtime runtime;
  const ClassPath path = pathOfJars({"h2"}, {javaClasses("H2Reload", {"h2"})});
  const std::array<TempFolder, 2> folders;
  std::vector<Plugin> plugins;
  for (const TempFolder& folder : folders) {
    plugins.push_back(makePlugin(runtime, "shop", path, {.permissions = {.write = {folder.path()}}}));
    CHECK(plugins.back().loader()->loadClass("H2Reload").callStatic<int>("work", 0, folder.path()) == 0);
  }
}

}  // namespace
}  // namespace classload::test
