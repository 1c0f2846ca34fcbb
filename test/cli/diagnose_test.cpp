#include <nlohmann/json.hpp>

#include "support/catch.hpp"
#include "support/command.hpp"
#include "support/paths.hpp"
#include "support/small_world.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {
namespace {

/// A folder in which the command runs.
struct Site {
  void put(const std::string& root, const ClassBuilder& type) const {
    folder.write(root + '/' + classFilePath(type.name()), type.build().span());
  }
  CommandResult command(Names words) const {
    words.insert(words.begin(), commandPath());
    return runCommand(
        {.arguments = std::move(words), .folder = folder.path(), .environment = {"CLASSPATH", "CATALINA_HOME"}});
  }

  TempFolder folder;
};

TEST_CASE("check resolves by default, and prints a finding with its cause") {
  const Site site;
  site.put("app", running("app.Main", "invokestatic lib.Codec.legacy ()I"));
  site.put("new", ClassBuilder("lib.Codec"));
  site.put("old", ClassBuilder("lib.Codec").staticMethod("legacy", "()I", "iconst_0, ireturn"));
  const CommandResult result = site.command({"check", "-cp", "app:new:old"});
  CHECK(result.status == 1);
  CHECK_THAT(result.out, containsText("error: NoSuchMethodError lib.Codec.legacy()\n"
                                      "  called by    app.Main.run (app)\n"
                                      "  resolved in  new (#2, loader app), which lacks it\n"
                                      "  present in   old (#3), shadowed\n"));
  CHECK_THAT(site.command({"check", "-cp", "app:new:old", "--format", "tsv"}).out,
             containsText("app.Main\tjava.lang.NoSuchMethodError\t"));

  SECTION("warnings fail only a strict check") {
    CHECK(site.command({"check", "-cp", "app:old:new:gone.jar"}).status == 0);
    CHECK(site.command({"check", "-cp", "app:old:gone.jar", "--strict"}).status == 1);
  }
  SECTION("a baseline that the command wrote accepts it all") {
    CHECK(site.command({"check", "-cp", "app:new:old", "--write-baseline", "known"}).status == 0);
    CHECK(site.command({"check", "-cp", "app:new:old", "--baseline", "known", "--strict"}).status == 0);
    CHECK(site.command({"check", "-cp", "app", "--baseline", "known"}).status == 1);
    CHECK(site.command({"check", "-cp", "app", "--baseline", "absent"}).status == 2);
  }
  SECTION("a class may be named by its file") {
    CHECK(site.command({"check", "-cp", "app:new", "--entry", "app/Main"}).status == 1);
    CHECK(site.command({"explain", "-cp", "app", "app/Main.class"}).status == 0);
  }
  SECTION("a mistyped WAR does not pass") {
    CHECK(site.command({"check", "-cp", "old", "--war", "gone.war"}).status == 2);
  }
  SECTION("a child-first loader gets its own copy") {
    CHECK(site.command({"check", "-cp", "new", "--loader", "name=web,order=child-first,path=app:old"}).status == 0);
    CHECK(site.command({"check", "-cp", "new", "--loader", "name=web,path=app:old"}).status == 1);
    CHECK_THAT(site.command({"check", "--loader", "name=web,parent=nope,path=app"}).err,
               containsText("no loader named nope"));
  }
}

TEST_CASE("a nested class that a multi-release jar leaves over is not judged") {
  const Site site;
  site.folder.write("old/Outer.java", "class Outer { static void help() {} class Inner { void f() { help(); } } }");
  site.folder.write("new/Outer.java", "class Outer {}");
  site.folder.write("Pack.java", R"(import java.util.spi.ToolProvider;
      class Pack {
          static void run(String tool, String words) {
              ToolProvider.findFirst(tool).get().run(System.out, System.err, words.split(" "));
          }
          public static void main(String[] unused) throws Exception {
              run("javac", "--release 11 old/Outer.java");
              run("javac", "--release 11 new/Outer.java");
              run("jar", "-cf both.jar -C old . --release 11 -C new Outer.class");
              run("jar", "-cf mixed.jar -C old Outer$Inner.class -C new Outer.class");
          }
      })");
  REQUIRE(runCommand({.arguments = {"java", "Pack.java"}, .folder = site.folder.path()}).status == 0);
  CHECK(site.command({"check", "-cp", "both.jar"}).out == "2 classes checked: 0 errors, 0 warnings\n");
  CHECK_THAT(site.command({"check", "-cp", "mixed.jar"}).out, containsText("NoSuchMethodError Outer.help()"));
}

TEST_CASE("explain finds the plug-in loader's wrong parent in a Tomcat tree") {
  const Site site;
  site.folder.write("base/conf/catalina.properties",
                    "common.loader=\"${catalina.base}/lib\"\nshared.loader=${catalina.base}/shared\n");
  site.put("base/lib", ClassBuilder("server.Core"));
  site.put("base/webapps/shop/WEB-INF/classes", ClassBuilder("shop.Api"));
  site.put("plugin", ClassBuilder("plugin.Payment").extends("shop.Api"));
  const auto explainUnder = [&](const std::string& parent) {
    return site.command(
        {"explain", "--tomcat", "base", "--loader", "name=plugin,parent=" + parent + ",path=plugin", "plugin.Payment"});
  };
  const CommandResult wrong = explainUnder("common");
  CHECK(wrong.status == 1);
  CHECK_THAT(wrong.out, containsText("NoClassDefFoundError: shop/Api") &&
                            containsText("(loader shop) has it, but that loader was not asked"));
  CHECK(explainUnder("shop").status == 0);
}

TEST_CASE("names stay text in every format") {
  const Site site;
  site.put("a\"b\\", ClassBuilder("t.A").extends("t.Odd\t\x1b\"&"));
  for (const char* format : {"text", "tsv"}) {
    CHECK_THAT(site.command({"check", "-cp", "a\"b\\", "--format", format}).out,
               containsText("Odd\\u0009\\u001b\"&") && !containsText("\x1b"));
  }
  const auto report = nlohmann::json::parse(site.command({"check", "-cp", "a\"b\\", "--format", "json"}).out);
  CHECK(report["findings"][0]["subject"] == "t.Odd\t\x1b\"&");
  CHECK_THAT(site.command({"graph", "-cp", "a\"b\\"}).out, containsText(R"(>#1 a"b\\<)"));
}

TEST_CASE("a name can neither turn the terminal's direction nor put broken UTF-8 in a graph") {
  const Site site;
  site.put("<a>\xff", ClassBuilder("t.A").extends("t.B\u202eC\u202c"));
  CHECK_THAT(site.command({"check", "-cp", "<a>\xff"}).out,
             containsText("t.B\\u202eC\\u202c") && !containsText("\xff"));
  CHECK_THAT(site.command({"graph", "-cp", "<a>\xff"}).out, containsText(">#1 &lt;a&gt;\ufffd<"));
}

TEST_CASE("the graph has a row for each element, and an arrow for each parent and each conflict") {
  const Site site;
  site.put("old", ClassBuilder("lib.Codec"));
  site.put("new", ClassBuilder("lib.Codec").staticField("n", 1));
  CHECK_THAT(site.command({"graph", "-cp", "gone.jar:old", "--loader", "name=web,order=child-first,path=new"}).out,
             containsText("#1 gone.jar: no such file") && containsText("loader3 -> loader2;") &&
                 containsText("loader3:p1:e -> loader2:p2:e [label=\" shadows 1 class\""));
}

TEST_CASE("--tomcat takes -D values, and names an application that would not start") {
  const Site site;
  site.folder.write("base/conf/catalina.properties", "common.loader=${catalina.base}/${folder}\n");
  site.put("base/mine", ClassBuilder("p.Common"));
  site.put("base/webapps/good/WEB-INF/classes", ClassBuilder("p.Good"));
  site.put("base/webapps/bad/WEB-INF/classes", ClassBuilder("p.Bad"));
  site.folder.write("base/webapps/bad/META-INF/context.xml", "<Context");
  CHECK(site.command({"explain", "--tomcat", "base", "-Dfolder=mine", "--from", "good", "p.Common"}).status == 0);
  const CommandResult checked = site.command({"check", "--tomcat", "base", "-Dfolder=mine"});
  CHECK(checked.status == 1);
  CHECK_THAT(checked.err, containsText("warning: Tomcat would not start bad"));
  CHECK_THAT(site.command({"explain", "--tomcat", "base", "--from", "bad", "p.Bad"}).err,
             containsText("Error: Tomcat would not start bad"));
}

TEST_CASE("--tomcat says that CATALINA_HOME is needed") {
  const Site site;
  site.folder.write("base/conf/catalina.properties", "common.loader=${catalina.home}/lib/*.jar\n");
  CHECK_THAT(site.command({"graph", "--tomcat", "base"}).err, containsText("CATALINA_HOME"));
}

TEST_CASE("statics runs an initializer without permissions, and can write a trace") {
  const Site site;
  site.put(
      "app",
      ClassBuilder("t.Peeks").staticField("n", 7).initializer(
          R"(new java.io.FileInputStream, ldc "secret", invokespecial java.io.FileInputStream.<init> (Ljava.lang.String;)V)"));
  site.folder.write("secret", "x");
  const CommandResult result = site.command({"statics", "-cp", "app", "t.Peeks", "--trace", "trace.json"});
  CHECK(result.status == 1);
  CHECK_THAT(result.out, containsText("int n  0 -> 7") && containsText("first cause  java.lang.SecurityException"));
  const auto events = nlohmann::json::parse(readFile(site.folder.path("trace.json")))["traceEvents"];
  CHECK(std::count_if(events.begin(), events.end(),
                      [](const auto& event) { return event["name"] == "initialization failed t.Peeks"; }) == 1);
}

}  // namespace
}  // namespace classload::test
