#include "gate/project.hpp"
#include "support/catch.hpp"

namespace classload::test {
namespace {

/// lib.U has lost its method `go`.
struct LostMethod : Project {
  LostMethod() {
    jar("lib.jar", {ClassBuilder("lib.U")});
    jar("old.jar", {going("Old", callOf("lib.U"))});
    jar("app.jar", {going("App", callOf("lib.U"))});
  }
};

constexpr auto kOldUse = "NoSuchMethodError lib.U.go() <- Old.go";

TEST_CASE_METHOD(LostMethod, "a baseline accepts the uses that it recorded, and no new one") {
  REQUIRE(status({"-cp", "old.jar:lib.jar", "--write-baseline", "known"}) == 0);
  CHECK(readFile(folder.path("known")) == std::string("classload baseline 2\n") + kOldUse + '\n');
  CHECK(status({"-cp", "old.jar:lib.jar", "--baseline", "known", "--strict"}) == 0);
  const CommandResult result = command({"-cp", "app.jar:old.jar:lib.jar", "--baseline", "known"});
  CHECK(result.status == 1);
  CHECK_THAT(result.out, containsText("App.go") && !containsText("Old.go"));
}

TEST_CASE_METHOD(LostMethod, "a line of format 1, and a star in format 2, accept every user") {
  const std::string text = GENERATE("classload baseline 1\nNoSuchMethodError lib.U.go()\nDeadEntry long-gone.jar\n",
                                    "classload baseline 2\nNoSuchMethodError lib.U.go() <- *\n");
  CHECK(headings({"app.jar", "old.jar", "lib.jar"}, {.baseline = Baseline::parse(text)}).empty());
}

TEST_CASE("a baseline pairs each missing class with its own users") {
  const Project project;
  project.jar("1.jar", {going("a.A", callOf("lib.One")), going("a.B", callOf("lib.Two"))});
  project.jar("2.jar", {going("a.A", callOf("lib.One") + ", " + callOf("lib.Two")), going("a.B", callOf("lib.Two"))});
  const CheckReport report = project.report({"2.jar"}, {.baseline = Baseline(project.report({"1.jar"}).findings)});
  REQUIRE(headingsOf(report) == Names{"NoClassDefFoundError lib.Two"});
  REQUIRE(report.findings[0].uses.size() == 1);
  CHECK(report.findings[0].uses[0].className == "a.A");
}

TEST_CASE("a stored baseline of format 2 opens, and outlasts numbers and versions") {
  const std::string stored = readFile(sourcePath("test/gate/baseline-2.txt"));
  const Baseline baseline = Baseline::parse(stored);
  CHECK(baseline.text() == stored);
  const auto accepts = [&](const std::string& type, const std::string& method) {
    return baseline.accepts("NoSuchMethodError", "lib.Codec.legacy(String, int[])", {type, method});
  };
  CHECK(accepts("app.Main$12", "run"));
  CHECK(accepts("app.Main$3", "lambda$run$7"));
  CHECK(accepts("app.Main$3", "$anonfun$run$2$adapted"));
  CHECK(accepts("app.Main$3", "run$lambda$0"));
  CHECK(accepts("app.Main", "lambda$new$0"));
  CHECK_FALSE(accepts("app.Main", "run"));
  CHECK_FALSE(accepts("app.Main$1", "call"));
  CHECK(baseline.accepts("NoClassDefFoundError", "café.Gone", {"app.Plugin"}));
  CHECK(baseline.accepts("DeadEntry", "lib/old # 1-2.5.jar"));
  CHECK_FALSE(baseline.accepts("DeadEntry", "lib/new # 1-1.0.jar"));
  CHECK_FALSE(Baseline::parse("classload baseline 1\nDeadEntry a-1.jar").accepts("DeadEntry", "a-2.jar"));
}

TEST_CASE_METHOD(LostMethod, "stale and unreadable lines are warnings, and the rest still counts") {
  const Baseline baseline = Baseline::parse(
      "\xEF\xBB\xBF# ours\r\nclassload baseline 2\r\n<<<<<<< HEAD\r\n"
      "  NoSuchMethodError\tlib.U.go()\t<-  Old.go  # dead code\r\nNoSuchMethodError lib.U.go() <- Gone.go\r\n");
  CHECK(headings({"old.jar", "lib.jar"}, {.baseline = baseline}) ==
        Names{"StaleBaseline line 3: <<<<<<< HEAD", "StaleBaseline line 5: NoSuchMethodError lib.U.go() <- Gone.go"});
}

TEST_CASE_METHOD(LostMethod, "writing a baseline anew keeps its comments") {
  folder.write("known", std::string("# Ask the platform team.\r\nclassload baseline 2\r\n\r\n# Never called.\r\n") +
                            kOldUse + " # since 2.0\r\nDeadEntry gone.jar\r\n=======\r\n");
  const std::string expected = std::string("# Ask the platform team.\nclassload baseline 2\n\n# Never called.\n") +
                               kOldUse + "  # since 2.0\n\nNoSuchMethodError lib.U.go() <- App.go\n";
  for (int round = 0; round < 2; ++round) {
    REQUIRE(status({"-cp", "app.jar:old.jar:lib.jar", "--write-baseline", "known"}) == 0);
    CHECK(readFile(folder.path("known")) == expected);
  }
}

TEST_CASE_METHOD(LostMethod, "a line of format 1 is replaced by its users, below its comment") {
  CHECK(Baseline(report({"old.jar", "lib.jar"}).findings)
            .textReplacing("classload baseline 1\n# why\nNoSuchMethodError lib.U.go()\n") ==
        std::string("classload baseline 2\n# why\n") + kOldUse + '\n');
}

TEST_CASE("--against reports only what an upgrade breaks") {
  const Project project;
  project.jar("app-1.jar", {going("App", callOf("lib.U")), going("Dead", callOf("never.There"))});
  project.jar("app-2.jar", {going("App", callOf("lib.U")), going("Dead", callOf("never.There"))});
  project.jar("lib-1.jar", {going("lib.U")});
  project.jar("lib-2.jar", {ClassBuilder("lib.U")});
  const CommandResult result = project.command({"-cp", "app-1.jar:lib-2.jar", "--against", "app-1.jar:lib-1.jar"});
  CHECK(result.status == 1);
  CHECK_THAT(result.out, containsText("lib.U.go()") && !containsText("never.There"));
  CHECK(project.status({"-cp", "app-1.jar:lib-1.jar", "--against", "app-1.jar:lib-2.jar", "--strict"}) == 0);
  CHECK(project.status({"-cp", "app-2.jar:lib-1.jar", "--entry", "app-2.jar", "--against", "app-1.jar:lib-1.jar"}) ==
        0);
  CHECK(project.status({"-cp", "app-1.jar:lib-1.jar", "--against", "mistyped.jar"}) == 2);
  CHECK(project.status({"-cp", "app-1.jar", "--against", "app-1.jar:mistyped.jar"}) == 2);
  CHECK(project.status({"-cp", "app-1.jar:absent.jar", "--against", "app-1.jar:absent.jar"}) == 0);
}

}  // namespace
}  // namespace classload::test
