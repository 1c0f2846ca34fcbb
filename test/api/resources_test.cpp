#include <classload/explain.hpp>

#include <boost/filesystem/operations.hpp>

#include "fixtures.hpp"
#include "support/catch.hpp"
#include "support/open_file_limit.hpp"
#include "support/temp_folder.hpp"
#include "support/zip_writer.hpp"

namespace classload::test {
namespace {

/// guest.Resources in a loader that also has `path`.
Class resourcesOn(const Runtime& runtime, ClassPath path) {
  path.add(guests());
  return UrlClassLoader::create("resources", runtime.systemLoader(), path)->loadClass("guest.Resources");
}

}  // namespace

TEST_CASE("a resource is inflated only as far as Java code reads it") {
  using namespace std::string_literals;
  // Its deflated data is one stored block of 65,535 bytes, and then a block of a type that does not exist.
  const std::string start = "text" + std::string(65'531, '.');
  const ZipEntry damaged{.name = "damaged", .statedSize = 1'000'000, .stream = "\0\xFF\xFF\0\0"s + start + '\7'};
  std::vector<ZipEntry> entries{damaged, {"sound", start + start}};
  const TempFolder folder;
  const std::string jar = zipOf(entries);
  for (ZipEntry& entry : entries) entry.name.insert(0, "classes/");
  const std::vector<ClassPath> paths{{folder.write("plain.jar", jar)},
                                     {folder.write("outer.jar", zipOf({{"inner.jar", jar}})) + "!/inner.jar"},
                                     {folder.write("folder.jar", zipOf(entries)) + "!/classes/"},
                                     {openBytes(Bytes::copyOf(jar), "memory")}};

  const Runtime runtime({.core = Core::Jdk});
  for (const ClassPath& path : paths) {
    const Class resources = resourcesOn(runtime, path);
    CHECK(resources.callStatic<std::int64_t>("length", "damaged") == 1'000'000);
    for (const bool byUrl : {false, true}) {
      CAPTURE(path.text(), byUrl);
      CHECK(resources.callStatic<std::string>("head", "damaged", byUrl) == "text");
      const std::string error = javaErrorOf([&] { resources.callStatic<std::string>("all", "damaged", byUrl); });
      CHECK((error == "java.io.IOException" || error == "java.util.zip.ZipException"));
      CHECK((resources.callStatic<std::string>("all", "sound", byUrl) == start + start));
    }
  }
}

TEST_CASE("a file too large to read whole is streamed, and closed when its stream is collected") {
  const TempFolder folder;
  boost::filesystem::resize_file(folder.write("huge", "text"), std::uintmax_t{3} << 30U);
  Runtime runtime({.core = Core::Jdk});
  const Class resources = resourcesOn(runtime, {folder.path()});
  const std::size_t before = Footprint::now().descriptors;
  CHECK(resources.callStatic<std::string>("head", "huge", false) == "text");
  runtime.collect();
  CHECK(Footprint::now().descriptors == before);
}

TEST_CASE("Java code reads by URL from more jars than the process may have open files") {
  const TempFolder folder;
  const OpenFileLimit limit(128);
  ClassPath path;
  for (int number = 1; number <= 200; ++number) {
    path.add(folder.write(std::to_string(number) + ".jar", zipOf({{"number", std::to_string(number)}})));
  }
  const Runtime runtime({.core = Core::Jdk});
  const Class resources = resourcesOn(runtime, path);
  CHECK(resources.callStatic<int>("sumOfAll", "number") == 20'100);
  CHECK(Footprint::now().descriptors < 64);
}

TEST_CASE("a miss opens no location of a loader that was not asked") {
  const CoreRuntime runtime;
  int opened = 0;
  const auto open = [&](const std::string& /*url*/) {
    ++opened;
    return sourceOf({ClassBuilder("t.Far")});
  };
  const auto other = UrlClassLoader::create(
      "other", runtime.systemLoader(), ClassPath{sourceOf({ClassBuilder("t.Near")}), "vault:far"}.with({.open = open}));
  other->loadClass("t.Near");

  CHECK_THROWS_AS(runtime.systemLoader()->loadClass("t.Far"), ClassNotFoundException);
  CHECK(opened == 0);
  CHECK_THAT(explain(*runtime.systemLoader(), "t.Far").nearMisses.at(0), containsText("(loader other) has it"));
  CHECK(opened == 1);
}

}  // namespace classload::test
