#include <boost/filesystem/operations.hpp>

#include "support/catch.hpp"
#include "support/command.hpp"
#include "support/paths.hpp"
#include "support/skip.hpp"
#include "support/small_world.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {
namespace {

std::vector<std::string> allJdks() {
  std::vector<std::string> homes = otherJdks();
  homes.push_back(defaultJdk());
  return homes;
}

std::string definerOf(const Runtime& runtime, const std::string& name) {
  const std::optional<Class> type = runtime.systemLoader()->tryLoadClass(name);
  if (type) type->link();
  return type ? type->loader()->name() : "none";
}

/// A jar with one class, made by the JDK's own tool.
void writeJar(const TempFolder& folder, const std::string& jar, const ClassBuilder& type) {
  folder.write("staging/" + classFilePath(type.name()), type.build().span());
  boost::filesystem::create_directories(boost::filesystem::path(folder.path(jar)).parent_path());
  REQUIRE(runCommand({{defaultJdk() + "/bin/jar", "cf", folder.path(jar), "-C", folder.path("staging"), "."}}).status ==
          0);
}

void checkEachLoaderHasItsPath(const std::string& home) {
  static const TempFolder folder;
  if (!boost::filesystem::exists(folder.path("ext")))
    writeJar(folder, "ext/a.jar", ClassBuilder("ext.A").extends("boot.A"));
  const Runtime runtime({.javaHome = home,
                         .bootAppend = {sourceOf({ClassBuilder("boot.A").extends("java.util.ArrayList")})},
                         .extensionPath = {folder.path("ext")},
                         .classPath = {sourceOf({ClassBuilder("app.A").extends("ext.A"), ClassBuilder("boot.A"),
                                                 ClassBuilder("ext.A")})}});
  CHECK(definerOf(runtime, "app.A") == "app");
  CHECK(definerOf(runtime, "ext.A") == "platform");
  CHECK(definerOf(runtime, "boot.A") == "bootstrap");
  CHECK(definerOf(runtime, "java.util.ArrayList") == "bootstrap");
}

TEST_CASE("bootAppend and extensionPath work on every JDK") {
  const std::string home = GENERATE(from_range(allJdks()));
  CAPTURE(home);
  checkEachLoaderHasItsPath(home);
}

TEST_CASE("each of the JDK's classes comes from the loader that has it under java") {
  const std::string home = GENERATE(from_range(allJdks()));
  CAPTURE(home);
  const Runtime runtime({.javaHome = home});
  const bool hasModules = runtime.javaVersion() > 8;
  CHECK(definerOf(runtime, "org.w3c.dom.Node") == "bootstrap");
  CHECK(definerOf(runtime, "java.sql.Driver") == (hasModules ? "platform" : "bootstrap"));
  CHECK(definerOf(runtime, "com.sun.tools.javac.Main") == (hasModules ? "app" : "none"));
  CHECK(definerOf(runtime, hasModules ? "jdk.nio.zipfs.ZipPath" : "com.sun.nio.zipfs.ZipPath") == "platform");
  CHECK(runtime.platformLoader()->tryLoadClass("com.sun.tools.javac.Main").has_value() == hasModules);
  CHECK(runtime.bootstrapLoader()->tryLoadClass("java.sql.Driver").has_value() != hasModules);
}

TEST_CASE("the highest class file version is that of the JDK in use") {
  const std::string home = GENERATE(from_range(allJdks()));
  const Runtime runtime({.javaHome = home});
  const auto highest = static_cast<std::uint16_t>(44 + runtime.javaVersion());
  const LoaderPtr loader =
      loaderOf("new", runtime.systemLoader(),
               {ClassBuilder("p.Newest").version(highest), ClassBuilder("p.TooNew").version(highest + 1)});
  CHECK(loader->tryLoadClass("p.Newest"));
  CHECK_THROWS_AS(loader->loadClass("p.TooNew"), UnsupportedClassVersionError);
}

TEST_CASE("a jlink image has its modules and no others, compressed or not") {
  const TempFolder folder;
  const std::string compression = GENERATE(as<std::string>(), "--compress=0", "--compress=2");
  const CommandResult made = runCommand({{defaultJdk() + "/bin/jlink", "-J-XX:TieredStopAtLevel=1", "--add-modules",
                                          "java.transaction.xa", compression, "--output", folder.path("image")}});
  REQUIRE(made.status == 0);
  checkEachLoaderHasItsPath(folder.path("image"));
  const Runtime runtime({.javaHome = folder.path("image"), .classPath = {sourceOf({ClassBuilder("org.w3c.dom.Own")})}});
  CHECK(definerOf(runtime, "javax.transaction.xa.Xid") == "platform");
  CHECK(definerOf(runtime, "java.sql.Driver") == "none");
  CHECK(definerOf(runtime, "org.w3c.dom.Own") == "app");
}

TEST_CASE("the JRE inside a JDK 8 is a home of its own") {
  std::vector<std::string> homes = otherJdks();
  std::erase_if(homes, [](const std::string& home) { return !boost::filesystem::exists(home + "/jre"); });
  if (homes.empty()) return skip("CLASSLOAD_TEST_JDKS names no JDK 8");
  for (const std::string& home : homes) checkEachLoaderHasItsPath(home + "/jre");
}

TEST_CASE("a package of a module is never taken from the class path") {
  const Runtime runtime({.javaHome = defaultJdk(), .classPath = {sourceOf({ClassBuilder("org.w3c.dom.Own")})}});
  CHECK_THAT(errorOf([&] { runtime.systemLoader()->loadClass("org.w3c.dom.Own"); }).account(),
             containsText("whose module java.xml owns the package"));
}

TEST_CASE("an incubator module is there only on request") {
  const std::string name = "jdk.incubator.vector.VectorShape";
  const Runtime plain({.javaHome = defaultJdk()});
  CHECK_THAT(errorOf([&] { plain.systemLoader()->loadClass(name); }).account(),
             containsText("does not resolve by default"));
  CHECK(definerOf(Runtime({.javaHome = defaultJdk(), .addModules = {"jdk.incubator.vector"}}), name) == "bootstrap");
  CHECK_THROWS_WITH(Runtime({.javaHome = defaultJdk(), .addModules = {"no.such"}}),
                    containsText("Module no.such not found"));
}

TEST_CASE("a package that the JDK does not export is closed until a flag exports or opens it") {
  const auto outcomeWith = [](Runtime::Options options) {
    options.javaHome = defaultJdk();
    options.classPath = {sourceOf({ClassBuilder("p.A").implements("sun.nio.ch.Interruptible")})};
    const Runtime runtime(options);
    return outcomeOf([&] { runtime.systemLoader()->loadClass("p.A"); });
  };
  CHECK_THAT(outcomeWith({}), containsText("because module java.base does not export sun.nio.ch to unnamed module"));
  CHECK(outcomeWith({.addExports = {"java.base/sun.nio.ch=ALL-UNNAMED"}}) == "ok");
  CHECK(outcomeWith({.addOpens = {"java.base/sun.nio.ch=java.sql,ALL-UNNAMED"}}) == "ok");
  CHECK_THAT(outcomeWith({.addExports = {"java.base/sun.nio.ch=java.sql"}}), containsText("IllegalAccessError"));
  CHECK_THROWS_WITH(outcomeWith({.addExports = {"sun.nio.ch"}}), containsText("MODULE/PACKAGE"));
}

TEST_CASE("a module shows its class files and hides its other resources") {
  const Runtime runtime({.javaHome = defaultJdk()});
  CHECK(runtime.systemLoader()->getResource("java/sql/Driver.class"));
  CHECK_FALSE(runtime.bootstrapLoader()->getResource("java/sql/Driver.class"));
  CHECK_FALSE(runtime.systemLoader()->getResource("java/lang/uniName.dat"));
}

}  // namespace
}  // namespace classload::test
