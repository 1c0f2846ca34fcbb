#include <boost/filesystem/operations.hpp>
#include <fstream>
#include <thread>

#include "support/catch.hpp"
#include "support/paths.hpp"
#include "support/runnable_jdks.hpp"
#include "support/small_world.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {
namespace {

struct MappingPlugin {
  static Plugin makePlugin(const Runtime& runtime, const TempFolder& folder) {
    static const auto classes = testing::compileJava({{"Mappings", readFile(sourcePath("test/jdk/Mappings.java"))}});
    return {UrlClassLoader::create("mapper", runtime.systemLoader(), {classes}),
            {.permissions = {.write = {folder.path()}}}};
  }

  Class type() const { return plugin.loader()->loadClass("Mappings"); }
  Object map(bool isWritable) const { return type().callStatic<Object>("map", file, isWritable); }
  void overwriteFromOutside(char first) const { std::fstream(file).put(first); }

  TempFolder folder;
  std::string file = folder.write("data", "abc");
  // The cache of pages then holds 4 MiB.
  Runtime runtime{{.javaHome = GENERATE(from_range(runnableJdks())), .limits = {.heapBytes = 30 << 20}}};
  Plugin plugin = makePlugin(runtime, folder);
};

char firstOf(const Object& mapping) { return static_cast<char>(mapping.call<std::int8_t>("get", 0)); }

}  // namespace

TEST_CASE_METHOD(MappingPlugin, "a read-only mapping shows the Runtime's own writes at once, under any name") {
  boost::filesystem::create_hard_link(file, folder.path("link"));
  CHECK(type().callStatic<std::string>("afterOwnWrites", file, folder.path("link")) == "abcd!e!");
}

TEST_CASE_METHOD(MappingPlugin, "a write from outside shows at once in a writable or a new mapping, and soon in any") {
  const Object readOnly = map(false);
  const Object writable = map(true);
  CHECK(firstOf(readOnly) == 'a');
  CHECK(firstOf(writable) == 'a');
  overwriteFromOutside('x');
  CHECK(firstOf(writable) == 'x');
  CHECK(firstOf(map(false)) == 'x');

  overwriteFromOutside('y');
  std::this_thread::sleep_for(std::chrono::milliseconds(150));
  CHECK(firstOf(readOnly) == 'y');

  boost::filesystem::resize_file(file, 0);
  std::this_thread::sleep_for(std::chrono::milliseconds(150));
  CHECK_THAT(outcomeOf([&] { firstOf(readOnly); }), containsText("InternalError") && containsText("cut short"));
}

TEST_CASE_METHOD(MappingPlugin, "a read-only mapping that is larger than the cache gives the file's bytes") {
  CHECK(type().callStatic<bool>("agreesWithFile", file, (10 << 20) + 123));
}

TEST_CASE_METHOD(MappingPlugin, "the mappings of one file share a descriptor") {
  map(true);
  for (int count = 0; count < 50; ++count) map(count % 2 == 0);
  CHECK(plugin.usage().openFiles == 1);
}

}  // namespace classload::test
