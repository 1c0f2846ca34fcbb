#include "fixtures.hpp"
#include "source/path/location_rules.hpp"
#include "support/catch.hpp"

namespace classload::test {
namespace {

std::string libraryThatSays(const std::string& name) { return zipOf({{"who", name}}); }

Texts searchOrderOf(const std::string& location) { return copiesOf(vm::SearchPath({location}, {}), "who"); }

TEST_CASE("An unpacked Spring Boot jar has its unlisted libraries first, and then those of its index") {
  const TempFolder folder;
  for (const std::string name : {"a", "b", "y", "z"})
    folder.write("BOOT-INF/lib/" + name + ".jar", libraryThatSays(name));
  CHECK(searchOrderOf(folder.path()) == Texts{"a", "b", "y", "z"});

  folder.write("BOOT-INF/classpath.idx", "- \"BOOT-INF/lib/b.jar\"\r\n\r\n- \"BOOT-INF/lib/a.jar\"\r\n");
  CHECK(searchOrderOf(folder.path()) == Texts{"y", "z", "b", "a"});

  folder.write("META-INF/MANIFEST.MF", "Spring-Boot-Classpath-Index: order.idx\n");
  folder.write("extra/e.jar", libraryThatSays("e"));
  folder.write("order.idx", "- \"extra/e.jar\"\n- \"BOOT-INF/lib/gone.jar\"\n- \"BOOT-INF/lib/a.jar\"\n");
  CHECK(searchOrderOf(folder.path()) == Texts{"b", "y", "z", "e", "a"});

  folder.write("order.idx", "BOOT-INF/lib/a.jar\n");
  CHECK_THROWS_WITH(searchOrderOf(folder.path()), containsText("order.idx") && containsText("malformed line"));
}

TEST_CASE("The index of an unpacked Spring Boot jar cannot name anything outside its folder") {
  const TempFolder folder;
  folder.write("secret/who", "secret");
  folder.write("x.jar", libraryThatSays("outside"));
  folder.write("app/BOOT-INF/lib/a.jar", libraryThatSays("a"));
  folder.write("app/extra/who", "extra");
  const std::string outside = GENERATE("../secret/", "../x.jar", "BOOT-INF/../../x.jar", "..!/secret/", "../*");
  folder.write("app/BOOT-INF/classpath.idx", "- \"" + outside + "\"\n- \"extra/\"\n- \"./BOOT-INF/lib/a.jar\"\n");
  CHECK(searchOrderOf(folder.path("app")) == Texts{"extra", "a"});
}

TEST_CASE("A Spring Boot jar has every archive below lib, and nothing of lib-provided") {
  const TempFolder folder;
  const std::string jar = zipOf({{"BOOT-INF/lib-provided/p.jar", libraryThatSays("provided"), false},
                                 {"BOOT-INF/lib/more/deep.jar", libraryThatSays("deep"), false},
                                 {"BOOT-INF/lib/notes.txt", "no archive"},
                                 {"BOOT-INF/lib/driver.zip", libraryThatSays("zip"), false}});
  CHECK(searchOrderOf(folder.write("app.jar", jar)) == Texts{"deep", "zip"});
}

TEST_CASE("A Spring Boot WAR has its provided libraries too, packed or not") {
  const TempFolder folder;
  const std::string war = zipOf({manifestOf("Start-Class: p.A\n"),
                                 {"WEB-INF/lib-provided/p.jar", libraryThatSays("p"), false},
                                 {"WEB-INF/lib/z.jar", libraryThatSays("z"), false},
                                 {"WEB-INF/lib/a.jar", libraryThatSays("a"), false},
                                 {"WEB-INF/classpath.idx", "- \"WEB-INF/lib/a.jar\"\n"}});
  CHECK(searchOrderOf(folder.write("app.war", war)) == Texts{"p", "z", "a"});
  runTool(folder, {"unzip", "-q", "app.war", "-d", "app"});
  CHECK(searchOrderOf(folder.path("app")) == Texts{"z", "p", "a"});
}

TEST_CASE("The jar of java -jar is a plain jar with its Class-Path") {
  const TempFolder folder;
  folder.write("beside.jar", libraryThatSays("beside"));
  const std::string jar = folder.write(
      "app.jar", zipOf({manifestOf("Class-Path: beside.jar\n"), {"who", "root"}, {"BOOT-INF/classes/who", "classes"}}));
  const ClassPath path{vm::LocationAccess::make(jar, vm::LocationRules::MainJar)};
  CHECK(copiesOf(vm::SearchPath(path, {}), "who") == Texts{"root", "beside"});
}

}  // namespace
}  // namespace classload::test
