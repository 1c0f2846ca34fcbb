#include "plugins/pantry.hpp"

namespace classload::test {
namespace {

std::string define(const Class& definer, const std::string& how, int count, bool keeps = true) {
  return definer.callStatic<std::string>("define", how, count, keeps);
}

TEST_CASE("a plug-in that defines classes without end is refused, and its neighbour is not") {
  const std::string how = GENERATE("loader", "hidden", "proxy");
  for (const std::string& javaHome : runnableJdks()) {
    CAPTURE(how, javaHome);
    PantryHost host("Definer", {}, javaHome);
    const Plugin wild = host.plugin({.classBytes = kMegabyte});
    const Plugin steady = host.plugin({.classBytes = kMegabyte});
    CHECK(define(host.classOf(wild), how, 1000) ==
          "Metaspace: the classes of the plug-in \"Definer\" are limited to 1048576 bytes");
    CHECK(wild.usage().classBytes > kMegabyte * 9 / 10);
    CHECK(define(host.classOf(steady), how, 20) == "done");

    host.classOf(wild).callStatic("letGo");
    CHECK(define(host.classOf(wild), how, 300, false) == "done");
    host.runtime.collect();
    CHECK(wild.usage().classBytes < kMegabyte / 10);
  }
}

TEST_CASE("the Runtime's limit on classes applies with no Plugin, and leaves a plug-in's neighbours some room") {
  PantryHost host("Definer", {.classBytes = 2 * kMegabyte});
  CHECK(define(host.newLoader()->loadClass("Definer"), "loader", 1000) ==
        "Metaspace: classes are limited to 2097152 bytes");
  const Plugin wild = host.plugin();
  const Plugin steady = host.plugin();
  CHECK_THAT(define(host.classOf(wild), "loader", 1000), containsText("has used up its share"));
  CHECK(define(host.classOf(steady), "loader", 10) == "done");
}

TEST_CASE("classes that were loaded before the Plugin was made count too") {
  PantryHost host("Definer");
  const std::shared_ptr<ClassLoader> loader = host.newLoader();
  define(loader->loadClass("Definer"), "hidden", 20);
  const Plugin early(loader, {});
  const Plugin late = host.plugin();
  CHECK(late.usage().classBytes == 0);
  define(host.classOf(late), "hidden", 20);
  CHECK(late.usage().classBytes > 0);
  CHECK(early.usage().classBytes == late.usage().classBytes);
}

TEST_CASE("a loader that a shared library makes is not that of the plug-in which has called it") {
  PantryHost host("Definer");
  const Plugin plugin = host.plugin({.classBytes = kMegabyte});
  CHECK(define(host.classOf(plugin), "library", 300) == "done");
  CHECK(plugin.usage().classBytes < kMegabyte / 10);
}

TEST_CASE("collect() unloads a loader that only soft references hold, and leaves other soft references") {
  PantryHost host("Definer");
  const Class live = host.newLoader()->loadClass("Definer");
  live.callStatic("cacheSoftly");
  std::shared_ptr<ClassLoader> loader = host.newLoader();
  loader->loadClass("Definer").callStatic("cacheSoftly");
  const std::weak_ptr<ClassLoader> dropped = std::exchange(loader, nullptr);

  host.pantry().callStatic("gc");
  CHECK(host.pantry().callStatic<int>("cached") == 2);
  host.runtime.collect();
  CHECK(dropped.expired());
  CHECK(host.pantry().callStatic<int>("cached") == 1);
}

TEST_CASE("new loaders bring on the collections that unload the softly held ones") {
  PantryHost host("Definer");
  for (int version = 0; version < 400; ++version) host.newLoader()->loadClass("Definer").callStatic("cacheSoftly");
  CHECK(host.pantry().callStatic<int>("cached") < 100);
}

}  // namespace
}  // namespace classload::test
