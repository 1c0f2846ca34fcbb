#include <boost/filesystem/operations.hpp>

#include "plugins/reach.hpp"
#include "support/open_file_limit.hpp"
#include "support/zip_writer.hpp"

namespace classload::test {
namespace {

/// How many of the process's descriptors lead to `path` or below it.
int descriptorsFor(const std::string& path) {
  int count = 0;
  for (const auto& entry : boost::filesystem::directory_iterator("/proc/self/fd")) {
    boost::system::error_code gone;
    count += boost::filesystem::read_symlink(entry.path(), gone).string().starts_with(path) ? 1 : 0;
  }
  return count;
}

TEST_CASE_METHOD(OnEachJdk, "a plug-in's open files are counted and limited") {
  Runtime runtime(with());
  const Resident strict(runtime, "Reach", {.limits = {.openFiles = 3}});
  const Resident other(runtime, "Reach", {.limits = {.openFiles = 5}});
  CHECK(strict.call<int>("hoard") == 3);
  CHECK(other.call<int>("hoard") == 5);
  CHECK(strict.plugin.usage().openFiles == 3);
  CHECK(strict.call<std::string>("useTheJdk") == "Europe/Paris 4 JPY 1");
  strict.call("closeAll");
  CHECK(strict.plugin.usage().openFiles == 0);
  CHECK(strict.call<int>("hoard") == 3);
}

TEST_CASE_METHOD(OnEachJdk, "a plug-in with no limit on files leaves some of the Runtime's to its neighbours") {
  Runtime runtime(with({.limits = {.openFiles = 40}}));
  const Resident hoarder(runtime, "Reach");
  const Resident neighbour(runtime, "Reach");
  CHECK(hoarder.call<int>("hoard") == 30);
  CHECK(hoarder.call<int>("hoard") == 0);
  CHECK(neighbour.call<int>("hoard") == 7);
}

TEST_CASE_METHOD(OnEachJdk, "a ZipFile counts as an open file until it is closed or collected") {
  const std::string zip = folder.write("a.zip", zipOf({{"data", "x"}}));
  Runtime runtime(with());
  const Resident reader(runtime, "Reach", {.limits = {.openFiles = 3}, .permissions = {.read = {zip}}});
  for (const std::string_view release : {"closeAll", "dropKept"}) {
    for (int count = 0; count < 3; ++count) CHECK(reader.failure("keep", "zip", zip).empty());
    CHECK(reader.failure("keep", "zip", zip) == "java.io.FileNotFoundException");
    CHECK(reader.plugin.usage().openFiles == 3);
    reader.call(release);
    if (release == "dropKept") runtime.collect();
    CHECK(reader.plugin.usage().openFiles == 0);
  }
}

TEST_CASE_METHOD(OnEachJdk, "mappings count as open files only while they are reachable") {
  Runtime runtime(with());
  const Resident mapper(runtime, "Reach", {.limits = {.openFiles = 3}, .permissions = {.read = {folder.path()}}});
  auto mapNewFile = [&, files = 0]() mutable {
    return mapper.failure("keep", "mapping", folder.write(std::to_string(++files), "content"));
  };
  for (int round = 0; round < 3; ++round) {
    for (int count = 0; count < 3; ++count) CHECK(mapNewFile().empty());
    CHECK(mapNewFile() == "java.nio.file.FileSystemException");
    mapper.call("dropKept");
  }
}

TEST_CASE_METHOD(OnEachJdk, "the JDK starts although a guest has used up the files") {
  Runtime runtime(with({.classPath = {javaClasses("Reach")}, .limits = {.openFiles = GENERATE(0U, 10U)}}));
  const Class reach = runtime.systemLoader()->loadClass("Reach");
  const OpenFileLimit limit(256);
  const int taken = reach.callStatic<int>("hoard");
  CHECK((taken == 10 || taken == 192));
  CHECK(reach.callStatic<std::string>("useTheJdk") == "Europe/Paris 4 JPY 1");
}

TEST_CASE_METHOD(OnEachJdk, "stopping a plug-in closes what it has open, even if others still refer to it") {
  const std::string file = folder.write("file", "content");
  const std::string zip = folder.write("a.zip", zipOf({{"data", "x"}}));
  const Plugin::Options options{.permissions = {.write = {folder.path()}}};
  Runtime runtime(with());
  Resident untidy(runtime, "Reach", options);
  const Resident neighbour(runtime, "Reach", options);
  std::map<std::string, Object> opened;
  for (const auto& [how, path] : std::map<std::string, std::string>{
           {"stream", file}, {"lock", file}, {"mapping", file}, {"folder", folder.path()}, {"zip", zip}}) {
    untidy.call("keep", how, path);
    opened.emplace(how, untidy.call<Object>("lastKept"));
  }
  CHECK(untidy.plugin.usage().openFiles == 5);

  std::vector<std::string> sentences = untidy.stop().cleanedUp;
  std::erase_if(sentences, [&](const std::string& each) { return each.find(folder.path()) == std::string::npos; });
  const std::string closed = "closed the file ";
  CHECK(sentences == std::vector{closed + folder.path(), closed + zip, closed + file, closed + file});
  CHECK(untidy.plugin.usage().openFiles == 0);
  CHECK(descriptorsFor(folder.path()) == 0);

  neighbour.call("keep", "stream", file);
  CHECK(neighbour.failure("readFrom", opened.at("stream")) == "java.io.IOException");
  CHECK(neighbour.failure("readFrom", opened.at("mapping")) == "java.lang.InternalError");
  CHECK(neighbour.failure("readFrom", opened.at("zip")) == "java.lang.IllegalStateException");
}

TEST_CASE_METHOD(OnEachJdk, "a stopped plug-in's lock is released, and a jar that it shared stays open") {
  const std::string file = folder.write("file", "content");
  const std::string zip = folder.write("a.zip", zipOf({{"data", "x"}}));
  const Plugin::Options options{.permissions = {.write = {folder.path()}}};
  Runtime runtime(with());
  Resident first(runtime, "Reach", options);
  const Resident second(runtime, "Reach", options);
  first.call("keep", "lock", file);
  first.call("keep", "zip", zip);
  CHECK(first.call<int>("readFrom", first.call<Object>("lastKept")) == 'x');
  second.call("keep", "zip", zip);
  CHECK(first.stop().unloaded);
  CHECK(second.call<int>("readFrom", second.call<Object>("lastKept")) == 'x');
  CHECK(second.failure("keep", "lock", file).empty());
}

}  // namespace
}  // namespace classload::test
