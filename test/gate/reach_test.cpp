#include <filesystem>

#include "gate/project.hpp"
#include "support/catch.hpp"

namespace classload::test {
namespace {

const std::string kNeedsExtra = callOf("extra.Metrics");
const Names kExtraIsMissing{"NoClassDefFoundError extra.Metrics"};

/// What is found when App runs `code`, and `library` is provided.
CheckReport reportOn(const std::string& code, const Classes& library, Files others = {}, Core core = Core::BuiltIn) {
  const Project project;
  project.jar("app.jar", {going("App", code)});
  project.jar("lib.jar", library, std::move(others));
  return project.report({"app.jar"}, {.provided = {"lib.jar"}}, core);
}

ClassBuilder needingExtra(const std::string& name, const std::string& method = "f") {
  return ClassBuilder(name).method(method, "()V", kNeedsExtra + ", return");
}

TEST_CASE("provided jars are judged only as far as the rest reaches into them") {
  const Project project;
  project.jar("lib.jar", {going("lib.Plain"), going("lib.Counted", kNeedsExtra)});
  project.jar("safe.jar", {going("App", callOf("lib.Plain"))});
  project.jar("broken.jar", {going("App", callOf("lib.Counted"))});
  CHECK(project.status({"-cp", "safe.jar", "--provided", "lib.jar", "--strict"}) == 0);
  CHECK(project.status({"-cp", "broken.jar", "--provided", "lib.jar"}) == 1);
  CHECK(project.status({"-cp", "broken.jar", "--provided", "lib.jar", "--ignore", "extra.*"}) == 0);
  CHECK(project.status({"-cp", "broken.jar", "--provided", "lib.jar", "--ignore-from", "App"}) == 0);
  CHECK(project.status({"-cp", "safe.jar:lib.jar", "--provided", "./lib.jar"}) == 1);
  CHECK(project.status({"-cp", "safe.jar", "--provided", "lib.jar:gone.jar", "--strict"}) == 1);

  const CheckReport report = project.report({"safe.jar"}, {.provided = {"lib.jar"}});
  REQUIRE(report.locations.size() == 2);
  CHECK(report.locations[1].classes == 1);
  CHECK(report.locations[1].isProvided);
}

TEST_CASE("a virtual call reaches the instantiated subtypes of the type that it names") {
  const Classes library{face("lib.Face").abstractMethod("f", "()V"), needingExtra("lib.Heavy").implements("lib.Face"),
                        needingExtra("lib.Unrelated")};
  const std::string call = "aconst_null, invokeinterface lib.Face.f ()V";
  CHECK(headingsOf(reportOn(call + ", " + create("lib.Heavy") + ", pop", library)) == kExtraIsMissing);
  CHECK(reportOn(call, library).findings.empty());
  CHECK(reportOn(create("lib.Heavy") + ", pop", library).findings.empty());
  CHECK(reportOn(call + ", " + create("lib.Unrelated") + ", pop", library).findings.empty());
}

TEST_CASE("initializers, and the methods that the JDK may call back, are reached") {
  const ClassBuilder initialized = going("lib.Top").initializer(kNeedsExtra);
  CHECK(headingsOf(reportOn(create("lib.Sub") + ", pop", {initialized, ClassBuilder("lib.Sub").extends("lib.Top")})) ==
        kExtraIsMissing);
  CHECK(headingsOf(reportOn(create("lib.Task") + ", pop",
                            {needingExtra("lib.Task", "run").implements("java.lang.Runnable")}, {}, Core::Jdk)) ==
        kExtraIsMissing);
}

TEST_CASE("a class that is found by a constant name is reached") {
  const Classes library{ClassBuilder("lib.Driver").initializer(kNeedsExtra)};
  const std::string forName = "invokestatic java.lang.Class.forName (Ljava.lang.String;)Ljava.lang.Class;, pop";
  CHECK(headingsOf(reportOn("ldc \"lib.Driver\", " + forName, library, {}, Core::Jdk)) == kExtraIsMissing);
  CHECK(reportOn("ldc \"lib.Driver\", pop", library, {}, Core::Jdk).findings.empty());
}

TEST_CASE("the providers of a service are reached from the code that names it") {
  const Classes library{face("lib.Codec"), ClassBuilder("lib.Zip").implements("lib.Codec").initializer(kNeedsExtra)};
  const Files files{{"META-INF/services/lib.Codec", "# ours\r\nlib.Zip\r\n"}};
  CHECK(headingsOf(reportOn("ldc class lib.Codec, pop", library, files)) == kExtraIsMissing);
  CHECK(reportOn("nop", library, files).findings.empty());

  const Files absent{{"META-INF/services/lib.Codec", "lib.Absent"}};
  CHECK(headingsOf(reportOn("ldc class lib.Codec, pop", library, absent)) ==
        Names{"ServiceConfigurationError lib.Absent"});
  CHECK(reportOn("nop", library, absent).findings.empty());
}

TEST_CASE("the providers of a service of the JDK are reached from the code that uses its package") {
  const Classes library{ClassBuilder("lib.Task")
                            .implements("java.util.concurrent.Executor")
                            .initializer(kNeedsExtra)
                            .method("execute", "(Ljava/lang/Runnable;)V", "return")};
  const Files files{{"META-INF/services/java.util.concurrent.Executor", "lib.Task"}};
  CHECK(headingsOf(reportOn("getstatic java.util.concurrent.TimeUnit.DAYS Ljava.util.concurrent.TimeUnit;, pop",
                            library, files, Core::Jdk)) == kExtraIsMissing);
  CHECK(reportOn("nop", library, files, Core::Jdk).findings.empty());
}

TEST_CASE("a use in provided code has a shortest chain of calls") {
  const CheckReport report = reportOn(callOf("lib.Far") + ", " + callOf("lib.Near"),
                                      {going("lib.Far", callOf("lib.Further")), going("lib.Further", callOf("lib.End")),
                                       going("lib.Near", callOf("lib.End")), going("lib.End", kNeedsExtra)});
  Names chain;
  for (const Caller& caller : report.findings.at(0).uses.at(0).chain)
    chain.push_back(caller.className + '.' + caller.methodName);
  CHECK(chain == Names{"App.go", "lib.Near.go"});
}

TEST_CASE("an entry is a class, a package, a jar or a folder") {
  const Project project;
  project.jar("a.jar", {going("shop.Safe"), going("shop.admin.Broken", callOf("lib.Counted")), going("shopping.Safe")});
  project.jar("lib.jar", {going("lib.Counted", kNeedsExtra)});
  project.folder.write("classes/Tool.class", going("Tool").build().span());
  const auto [entry, status] = GENERATE(table<std::string, int>({{"shop.Safe", 0},
                                                                 {"shop", 1},
                                                                 {"shop.*", 1},
                                                                 {"shopping", 0},
                                                                 {"./a.jar", 1},
                                                                 {"classes/", 0},
                                                                 {"sho", 2},
                                                                 {"b.jar", 2}}));
  INFO(entry);
  CHECK(project.status({"-cp", "a.jar:lib.jar:classes", "--entry", entry}) == status);
}

TEST_CASE("at the early stages, an entry leads to the classes that it needs and that do not load") {
  const Project project;
  project.jar("a.jar", {going("App", callOf("a.Orphan")), going("a.Orphan").extends("gone.Parent"),
                        ClassBuilder("a.Unused").extends("gone.Other")});
  const CheckStage stage = GENERATE(CheckStage::Load, CheckStage::Link, CheckStage::Resolve);
  CHECK(project.headings({"a.jar"}, {.stage = stage, .entryClasses = {"App"}}) ==
        Names{"NoClassDefFoundError gone.Parent"});
}

TEST_CASE("a pattern leaves out what it names and all within that, and is a warning if it matches nothing") {
  const Project project;
  project.jar("app-1.jar", {going("app.Main$Inner", callOf("org.extra.Metrics"))});
  for (const std::string pattern : {"org.extra.*", "org.extra", "org/extra/*", "*.Metrics", "org.extra.Metrics"}) {
    const CheckReport report = project.report({"app-1.jar"}, {.ignore = {pattern}});
    CHECK(report.findings.empty());
    CHECK(report.ignored == 1);
  }
  for (const std::string pattern : {"app", "app.Main", "app.Main$Inner.go", "app-*.jar"}) {
    CHECK(project.headings({"app-1.jar"}, {.ignoreFrom = {pattern}}).empty());
  }
  CHECK(project.headings({"app-1.jar"}, {.ignore = {"org.ext"}, .ignoreFrom = {"org.extra.*"}}) ==
        Names{"NoClassDefFoundError org.extra.Metrics", "UnusedPattern org.ext", "UnusedPattern org.extra.*"});
  CHECK_THROWS_WITH(project.report({"app-1.jar"}, {.ignore = {""}}), containsText("empty"));
}

ZipEntry pomOf(const std::string& dependencies) {
  return {"META-INF/maven/acme/lib/pom.xml",
          "<project><properties><v>1.2</v></properties><dependencies>" + dependencies + "</dependencies></project>"};
}

std::string dependency(const std::string& group, const std::string& name, const std::string& rest = "") {
  return "<dependency><groupId>" + group + "</groupId><artifactId>" + name + "</artifactId><version>${v}</version>" +
         rest + "</dependency>";
}

const std::string kOptional = "<optional>true</optional>";

/// lib.Counted needs extra.Metrics, of which lib.jar says `declaration`.
struct Declaring : Project {
  explicit Declaring(const ZipEntry& declaration) {
    jar("lib.jar",
        {going("lib.Plain"), going("lib.Counted", kNeedsExtra), going("lib.Front", callOf("lib.Counted")),
         ClassBuilder("lib.Sub").extends("extra.Metrics")},
        {declaration});
    jar("safe.jar", {going("App", callOf("lib.Plain"))});
    jar("broken.jar", {going("App", callOf("lib.Front"))});
  }
};

TEST_CASE("a dependency that a jar calls optional is an error only if another jar's code reaches it") {
  const Declaring project(GENERATE(pomOf(dependency("extra", "metrics", kOptional)),
                                   pomOf(dependency("extra", "metrics", "<scope>provided</scope>")),
                                   pomOf(dependency("org.acme", "unlike", kOptional)),
                                   manifestOf("Import-Package: a;version=\"[1,2)\",extra;resolution:=optional"),
                                   manifestOf("DynamicImport-Package: extra.*")));
  const CheckReport quiet = project.report({"safe.jar", "lib.jar"});
  CHECK(quiet.findings.empty());
  CHECK(quiet.optional == 1);
  const CheckReport listed = project.report({"safe.jar", "lib.jar"}, {.listOptional = true});
  CHECK(listed.findings.at(0).isOptional);

  const CheckReport report = project.report({"broken.jar", "lib.jar"}, {.baseline = Baseline(listed.findings)});
  REQUIRE(headingsOf(report) == kExtraIsMissing);
  REQUIRE(report.findings[0].uses.size() == 1);
  CHECK(report.findings[0].uses[0].chain.size() == 2);
}

TEST_CASE("a dependency that a jar does not call optional is an error") {
  const Declaring project(
      GENERATE(pomOf(dependency("extra", "metrics") + dependency("other", "thing", kOptional)),
               pomOf(dependency("org.acme", "unlike", kOptional) + dependency("org.acme", "needed")),
               pomOf(dependency("extra", "metrics", kOptional + "<scope>test</scope>")), pomOf("<broken"),
               manifestOf("Import-Package: extra,other;resolution:=optional\nDynamicImport-Package: *")));
  CHECK(project.headings({"safe.jar", "lib.jar"}) == kExtraIsMissing);
}

TEST_CASE("a POM names the artifact to add") {
  const Declaring project(pomOf(dependency("org.other", "thing") + dependency("io.extra", "extra-core")));
  const Finding::Note note = project.report({"lib.jar"}).findings.at(0).notes.back();
  CHECK(note.label + ' ' + note.text == "add io.extra:extra-core:1.2, which the POM of lib.jar names");

  const Declaring family(pomOf(dependency("extra", "lib") + dependency("extra", "extra-archives")));
  for (const CheckReport report = family.report({"lib.jar"}); const Finding::Note& each : report.findings.at(0).notes) {
    CHECK(each.label != "add");
  }
}

TEST_CASE("a class literal reaches its constructor through a method that instantiates it") {
  const auto [called, isError] = GENERATE(table<std::string, bool>({{"make", true}, {"name", false}}));
  const Project project;
  project.folder.write("Lib.java",
                       "class Gone {} class Part { Part() { new Gone(); } } class Lib {"
                       "  static Object make(Class<?> type) throws Exception { return type.newInstance(); }"
                       "  static Object name(Class<?> type) { return type.getName(); } }");
  project.folder.write("App.java", "class App { void go() throws Exception { Lib." + called + "(Part.class); } }");
  REQUIRE(
      runCommand({{defaultJdk() + "/bin/javac", "-d", "out", "Lib.java", "App.java"}, project.folder.path()}).status ==
      0);
  std::filesystem::remove(project.folder.path("out/Gone.class"));
  CHECK(project.status({"-cp", "out", "--entry", "App"}) == (isError ? 1 : 0));
}

TEST_CASE("no artifact is offered for a class that the jar has relocated") {
  const Project project;
  const ZipEntry pom = pomOf(dependency("org.eclipse.jetty", "jetty-jndi"));
  const auto lastLabelFor = [&](const std::string& missing) {
    project.jar("fat.jar", {going("org.shop.jetty.Server", callOf(missing))}, {pom});
    return project.report({"fat.jar"}).findings.at(0).notes.back().label;
  };
  CHECK(lastLabelFor("org.eclipse.jetty.jndi.Naming") == "add");
  CHECK(lastLabelFor("org.shop.jetty.jndi.Naming") != "add");
}

TEST_CASE("a class that needs a provided dependency leads on only if it is reached, or may be the application") {
  const Declaring project(pomOf(dependency("extra", "metrics", kOptional)));
  project.jar("bridge.jar",
              {going("bridge.Plain"), going("bridge.Counted", callOf("lib.Front") + ", " + callOf("host.Api"))},
              {pomOf(dependency("host", "host", "<scope>provided</scope>"))});
  project.jar("plain.jar", {going("App", callOf("bridge.Plain"))});
  project.jar("counted.jar", {going("App", callOf("bridge.Counted"))});
  const CheckOptions options{.ignore = {"host"}};
  CHECK(project.headings({"plain.jar", "bridge.jar", "lib.jar"}).empty());
  CHECK(project.headings({"counted.jar", "bridge.jar", "lib.jar"}, options) == kExtraIsMissing);
  CHECK(project.headings({"bridge.jar", "lib.jar"}, options) == kExtraIsMissing);
}

TEST_CASE("a handler that ends the process, or wraps whatever comes, does not excuse an error") {
  const std::string exits = "pop, iconst_1, invokestatic java.lang.System.exit (I)V";
  const std::string throws = "pop, aconst_null, athrow";
  const Project project;
  const auto headingsWith = [&](const std::string& caught, const std::string& handler) {
    project.jar("app.jar", {going("App", "from: " + kNeedsExtra + ", to: return, caught: " + handler +
                                             ", .catch from to caught java.lang." + caught)});
    return project.headings({"app.jar"}, {}, Core::Jdk);
  };
  CHECK(headingsWith("Throwable", "pop").empty());
  CHECK(headingsWith("Throwable", exits) == kExtraIsMissing);
  CHECK(headingsWith("LinkageError", exits) == kExtraIsMissing);
  CHECK(headingsWith("Throwable", throws) == kExtraIsMissing);
  CHECK(headingsWith("LinkageError", throws).empty());

  project.jar("probe.jar", {going("App", "from: " + kNeedsExtra + ", to: aconst_null, caught: " + exits +
                                             ", .catch from to caught java.lang.Throwable")});
  CHECK(project.headings({"probe.jar"}, {}, Core::Jdk).empty());
}

TEST_CASE("what is optional stays an error for a main method, for an application, and in the wrong version") {
  const Declaring project(pomOf(dependency("extra", "metrics", kOptional)));
  CHECK(project.headings({"lib.jar"}).empty());
  project.jar("other.jar", {ClassBuilder("extra.Other")});
  CHECK(project.headings({"lib.jar", "other.jar"}) == kExtraIsMissing);
  project.jar("tool.jar", {withMain("Tool", kNeedsExtra)}, {pomOf(dependency("extra", "metrics", kOptional))});
  CHECK(project.headings({"tool.jar"}) == kExtraIsMissing);
  project.jar("servlet.jar", {going("Servlet", kNeedsExtra)},
              {pomOf(dependency("extra", "metrics", "<scope>provided</scope>"))});
  CHECK(project.headings({"servlet.jar"}) == kExtraIsMissing);
}

TEST_CASE("a probe for an optional dependency does not reach it, but a handler for Throwable is no probe") {
  const auto [caught, isError] = GENERATE(table<std::string, bool>({{"LinkageError", false}, {"Throwable", true}}));
  const Declaring project(pomOf(dependency("extra", "metrics", kOptional)));
  project.jar("probe.jar", {going("App", "from: " + callOf("lib.Front") +
                                             ", to: return, caught: pop, .catch from to caught java.lang." + caught)});
  CHECK(project.headings({"probe.jar", "lib.jar"}).empty() != isError);
  CHECK(project.headings({"probe.jar"}, {.provided = {"lib.jar"}}).empty() != isError);
}

TEST_CASE("`requires static` declares a dependency optional") {
  const Project project;
  project.folder.write("src/extra/module-info.java", "module extra { exports extra; }");
  project.folder.write("src/extra/extra/Metrics.java",
                       "package extra; public class Metrics { public static void go() {} }");
  project.folder.write("src/lib/module-info.java", "module lib { requires static extra; exports lib; }");
  project.folder.write("src/lib/lib/Counted.java",
                       "package lib; public class Counted { public static void go() { extra.Metrics.go(); } }");
  REQUIRE(runCommand({{defaultJdk() + "/bin/javac", "-d", "out", "--module-source-path", "src", "-m", "lib,extra"},
                      project.folder.path()})
              .status == 0);
  project.jar("broken.jar", {going("App", callOf("lib.Counted"))});
  CHECK(project.status({"-p", "out/lib"}) == 0);
  CHECK(project.status({"-cp", "out/lib"}) == 0);
  CHECK(project.status({"-cp", "broken.jar:out/lib"}) == 1);
}

}  // namespace
}  // namespace classload::test
