#include "gate/project.hpp"
#include "support/catch.hpp"

namespace classload::test {
namespace {

TEST_CASE("-jar judges the jars of a Class-Path, and of theirs") {
  const Project project;
  project.jar("start.jar", {}, {manifestOf("Main-Class: App\nClass-Path: app.jar")});
  project.jar("app.jar", {withMain("App", callOf("lib.U"))}, {manifestOf("Class-Path: lib/lib.jar")});
  project.jar("lib/lib.jar", {going("lib.U", callOf("lib.V")), ClassBuilder("lib.V")});
  const CommandResult result = project.command({"-jar", "start.jar"});
  CHECK(result.status == 1);
  CHECK_THAT(result.out, containsText("NoSuchMethodError lib.V.go()"));
  CHECK(project.status({"-cp", "start.jar", "--entry", "App"}) == 1);
  CHECK(project.status({"-cp", "start.jar"}) == 2);

  project.jar("lib/lib.jar", {going("lib.U")});
  CHECK(project.status({"-jar", "start.jar"}) == 0);
}

TEST_CASE("-jar needs a main class with a main method") {
  const Project project;
  project.jar("none.jar", {withMain("App")});
  project.jar("absent.jar", {withMain("App")}, {manifestOf("Main-Class: Other")});
  project.jar("idle.jar", {going("App")}, {manifestOf("Main-Class: App")});
  CHECK_THAT(project.command({"-jar", "none.jar"}).err, containsText("no main manifest attribute"));
  CHECK(project.status({"-jar", "gone.jar"}) == 2);
  for (const auto& [jar, text] : {std::pair{"absent.jar", "Other"}, {"idle.jar", "Main method not found"}}) {
    const CommandResult result = project.command({"-jar", jar});
    CHECK(result.status == 1);
    CHECK_THAT(result.out, containsText(text));
  }
}

TEST_CASE("-jar heeds Add-Exports and Multi-Release") {
  const Project project;
  const ClassBuilder prying = withMain("App", "invokestatic jdk.internal.misc.VM.isBooted ()Z, pop");
  project.jar("closed.jar", {prying}, {manifestOf("Main-Class: App")});
  project.jar("open.jar", {prying}, {manifestOf("Main-Class: App\nAdd-Exports: java.base/jdk.internal.misc")});
  project.jar("multi.jar", {withMain("App")},
              filesOf({prying}, {manifestOf("Main-Class: App\nMulti-Release: true")}, "META-INF/versions/11/"));
  CHECK(project.status({"-jar", "closed.jar"}) == 1);
  CHECK(project.status({"-jar", "open.jar"}) == 0);
  CHECK(project.status({"-jar", "multi.jar"}) == 1);
}

TEST_CASE("-jar judges the application within a Boot jar or a WAR") {
  const auto [name, root, libraries] = GENERATE(table<std::string, std::string, std::string>(
      {{"app.jar", "BOOT-INF/", "lib/"}, {"app.war", "WEB-INF/", "lib-provided/"}}));
  const Project project;
  const auto statusWith = [&, name = name, root = root, libraries = libraries](const std::string& start,
                                                                               const ClassBuilder& library) {
    project.jar(name, {withMain("boot.Launcher")},
                filesOf({withMain("App", callOf("lib.U"))},
                        {manifestOf("Main-Class: boot.Launcher\nStart-Class: " + start),
                         {root + libraries + "lib.jar", zipOf(filesOf({library})), false}},
                        root + "classes/"));
    return project.status({"-jar", name});
  };
  CHECK(statusWith("App", going("lib.U")) == 0);
  CHECK(statusWith("App", ClassBuilder("lib.U")) == 1);
  CHECK(statusWith("Misnamed", going("lib.U")) == 1);
  CHECK(statusWith("lib.U", going("lib.U")) == 1);
}

TEST_CASE("-jar judges a WAR that has no launcher, and says that it has none") {
  const Project project;
  project.jar("shop.war", {}, filesOf({going("Shop", callOf("lib.U"))}, {}, "WEB-INF/classes/"));
  const CommandResult result = project.command({"-jar", "shop.war"});
  CHECK(result.status == 1);
  CHECK_THAT(result.err, containsText("no Main-Class"));
}

TEST_CASE("a check of nothing does not pass") {
  const Project project;
  project.jar("empty.jar", {}, {{"notes.txt", "none"}});
  project.jar("lib.jar", {going("lib.U")});
  CHECK(project.status({"-cp", "empty.jar"}) == 2);
  CHECK(project.status({"-cp", "empty.jar", "--provided", "lib.jar"}) == 2);
  CHECK(project.status({"-cp", "lib.jar", "--entry", "java.lang.String"}) == 2);
}

}  // namespace
}  // namespace classload::test
