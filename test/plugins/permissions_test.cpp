#include <boost/filesystem/operations.hpp>
#include <cstdlib>

#include "plugins/reach.hpp"
#include "support/zip_writer.hpp"

namespace classload::test {
namespace {

std::string jarNaming(const std::string& classPath) {
  return zipOf({{"META-INF/MANIFEST.MF", "Manifest-Version: 1.0\nClass-Path: " + classPath + "\n"}});
}

TEST_CASE_METHOD(OnEachJdk, "a plug-in has its own permissions for files, whatever the Runtime's") {
  const std::string file = folder.write("data/file", "content");
  Runtime runtime(with({.permissions = Permissions::all()}));
  const Resident writer(runtime, "Reach", {.permissions = {.write = {folder.path("data")}}});
  const Resident reader(runtime, "Reach", {.permissions = {.read = {folder.path("data")}}});
  const Resident plain(runtime, "Reach");
  CHECK(reader.call<std::string>("read", file) == "content");
  CHECK(plain.failure("read", file) == kRefused);
  CHECK(reader.failure("write", file) == kRefused);
  CHECK_FALSE(reader.call<bool>("canWrite", file));
  CHECK(writer.call<bool>("canWrite", file));
  writer.call("write", file);
  CHECK(readFile(file) == "written");
}

TEST_CASE_METHOD(OnEachJdk, "a plug-in reads its own locations and its ancestors', and not its neighbours'") {
  const std::string own = folder.write("own/file", "own");
  const std::string other = folder.write("other/file", "other");
  const std::string shared = folder.write("shared/file", "shared");
  Runtime runtime(with({.classPath = {folder.path("shared")}}));
  const Resident first(runtime, "Reach", {}, {folder.path("own")});
  const Resident second(runtime, "Reach", {}, {folder.path("other")});
  CHECK(second.call<std::string>("read", other) == "other");
  CHECK(first.call<std::string>("read", own) == "own");
  CHECK(first.call<std::string>("read", shared) == "shared");
  CHECK(first.failure("read", other) == kRefused);

  const auto loader = UrlClassLoader::create("outside", runtime.systemLoader(), {javaClasses("Reach")});
  CHECK(loader->loadClass("Reach").callStatic<std::string>("read", shared) == "shared");
  CHECK_THROWS_AS(loader->loadClass("Reach").callStatic("read", own), SecurityException);

  const Plugin apart(UrlClassLoader::create("apart", runtime.platformLoader(), {javaClasses("Reach")}));
  CHECK_THROWS_AS(apart.loader()->loadClass("Reach").callStatic("read", shared), SecurityException);
}

TEST_CASE_METHOD(OnEachJdk, "a plug-in below a URLClassLoader reads what that loader does") {
  const std::string jar = folder.write("parent.jar", zipOf({{"data", "inherited"}}));
  Runtime runtime(with({.classPath = {javaClasses("Reach")}, .permissions = {.read = {folder.path()}}}));
  const auto parent =
      runtime.systemLoader()->loadClass("Reach").callStatic<std::shared_ptr<ClassLoader>>("loaderOver", jar);
  const Plugin plugin(UrlClassLoader::create("child", parent, {javaClasses("Reach")}, Delegation::ChildFirst));
  const Class reach = plugin.loader()->loadClass("Reach");
  CHECK(reach.callStatic<std::string>("resource", "data") == "1 inherited");
  CHECK_THROWS_AS(reach.callStatic("read", folder.write("beside", "")), SecurityException);
}

TEST_CASE_METHOD(OnEachJdk, "a jar that a neighbour has open is not open to a plug-in") {
  const std::string jar = folder.write("own.jar", zipOf({{"data", "secret"}}));
  const std::string url = "jar:file:" + jar + "!/data";
  Runtime runtime(with());
  const Resident owner(runtime, "Reach", {}, {jar});
  const Resident neighbour(runtime, "Reach");
  owner.call("keep", "zip", jar);
  CHECK(owner.call<std::string>("readUrl", url) == "secret");
  CHECK(neighbour.failure("keep", "zip", jar) == kRefused);
  CHECK(neighbour.failure("readUrl", url) == kRefused);
}

TEST_CASE_METHOD(OnEachJdk, "a folder that a manifest names outside its jar's gives only classes") {
  const std::string secret = folder.write("elsewhere/secret", "secret");
  const std::string classFile = folder.write("elsewhere/A.class", "class");
  const std::string setting = folder.write("plugin/conf/setting", "setting");
  folder.write("elsewhere/setting", "hidden");
  const std::string jar = folder.write("plugin/a.jar", jarNaming("../elsewhere/ conf/"));
  Runtime runtime(with());
  const Resident plain(runtime, "Reach", {}, {jar});
  CHECK(plain.call<std::string>("resource", "secret") == "0 null");
  CHECK(plain.failure("read", secret) == kRefused);
  CHECK(plain.call<std::string>("resource", "A.class") == "1 class");
  CHECK(plain.call<std::string>("read", classFile) == "class");
  CHECK(plain.call<std::string>("resource", "setting") == "1 setting");
  CHECK(plain.call<std::string>("read", setting) == "setting");

  const Resident permitted(runtime, "Reach", {.permissions = {.read = {folder.path("elsewhere")}}}, {jar});
  CHECK(permitted.call<std::string>("resource", "secret") == "1 secret");
  for (const bool mayRead : {false, true}) {
    Runtime alone(
        with({.classPath = {javaClasses("Reach"), jar}, .permissions = mayRead ? Permissions::all() : Permissions{}}));
    CHECK(alone.systemLoader()->loadClass("Reach").callStatic<std::string>("resource", "secret") ==
          (mayRead ? "1 secret" : "0 null"));
  }
}

TEST_CASE_METHOD(OnEachJdk, "a manifest that names its jar's folder does not give the neighbours' jars there") {
  const std::string other = folder.write("b.jar", zipOf({{"data", "secret"}}));
  folder.write("notes", "notes");
  Runtime runtime(with());
  const Resident neighbour(runtime, "Reach", {}, {other});
  const Resident plugin(runtime, "Reach", {}, {folder.write("a.jar", jarNaming("./"))});
  CHECK(plugin.call<std::string>("resource", "notes") == "1 notes");
  CHECK(plugin.call<std::string>("resource", "b.jar") == "0 null");
  CHECK(plugin.failure("keep", "stream", other) == kRefused);
}

TEST_CASE_METHOD(OnEachJdk, "a file that a plug-in may not read looks like one that is absent") {
  const std::string file = folder.write("sub/file", "content");
  boost::filesystem::create_symlink(file, folder.path("link"));
  Runtime runtime(with());
  const Resident permitted(runtime, "Reach", {.permissions = {.write = {folder.path()}}});
  const Resident plain(runtime, "Reach");
  const auto absent = permitted.call<std::string>("probe", folder.path("absent"));
  for (const std::string& path : {file, folder.path("sub"), folder.path("link")}) {
    CHECK(plain.call<std::string>("probe", path) == absent);
    CHECK(permitted.call<std::string>("probe", path) != absent);
  }
}

TEST_CASE_METHOD(OnEachJdk, "each plug-in has its own environment") {
  const std::string path = std::getenv("PATH");
  const auto thrice = [](const std::string& value) { return value + ' ' + value + ' ' + value; };
  Runtime runtime(with({.classPath = {javaClasses("Reach")}, .permissions = {.variables = {{"MODE", "host"}}}}));
  const auto variableOf = [&](Permissions permissions, const char* name) {
    const Plugin plugin(
        UrlClassLoader::create("plugin", runtime.systemLoader(), {javaClasses("Reach")}, Delegation::ChildFirst),
        {.permissions = std::move(permissions)});
    return plugin.loader()->loadClass("Reach").callStatic<std::string>("variable", name);
  };
  CHECK(variableOf({.environment = true}, "PATH") == thrice(path));
  CHECK(variableOf({}, "PATH") == thrice("null"));
  CHECK(variableOf({}, "MODE") == thrice("null"));
  CHECK(variableOf({.variables = {{"MODE", "café"}}}, "MODE") == thrice("café"));
  CHECK(variableOf({.environment = true, .variables = {{"PATH", "own"}}}, "PATH") == thrice("own"));
  CHECK(runtime.systemLoader()->loadClass("Reach").callStatic<std::string>("variable", "MODE") == thrice("host"));
  CHECK(runtime.systemLoader()->loadClass("Reach").callStatic<std::string>("variable", "PATH") == thrice("null"));
}

TEST_CASE_METHOD(OnEachJdk, "each refusal raises an event, and the JDK's start-up raises none") {
  const std::string file = folder.write("file", "content");
  Runtime runtime(with());
  testing::Recorder recorder(runtime, testing::Recorder::Scope::Everything);
  const Resident reach(runtime, "Reach");
  const Resident raw(runtime, "Raw");
  const Resident printer(runtime, "Printer");
  reach.call("useTheJdk");
  printer.call("log", "text", 1);
  for (const Event& event : refusalsIn(recorder)) FAIL_CHECK(event.detail);

  const auto check = [&](const Resident& asker, const std::string& permission, const std::string& location,
                         const char* method, auto... arguments) {
    CAPTURE(method);
    recorder.clear();
    asker.failure(method, arguments...);
    const std::vector<Event> events = refusalsIn(recorder);
    REQUIRE_FALSE(events.empty());
    CHECK(events[0].className == asker.type->name());
    CHECK(events[0].loaderName == asker.plugin.loader()->name());
    CHECK(events[0].location == location);
    CHECK_THAT(events[0].detail, containsText("needs the permission \"" + permission + '"'));
  };
  check(reach, "read", file, "read", file);
  check(reach, "read", file, "probe", file);
  check(reach, "write", file, "write", file);
  check(reach, "environment", "", "variable", "PATH");
  check(raw, "unsafe", "", "overstep", "instance");
  check(printer, "standardInput", "", "read");
  CHECK_THAT(recorder.trace("Printer").back(), containsText("refused (reading System.in"));
}

}  // namespace
}  // namespace classload::test
