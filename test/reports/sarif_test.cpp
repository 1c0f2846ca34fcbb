#include <set>

#include "reports/project.hpp"

namespace classload::test {
namespace {

using nlohmann::json;

std::string uriOf(const json& location) { return location.at("physicalLocation").at("artifactLocation").at("uri"); }

/// The results of a log, after a check of what SARIF's schema and GitHub require of them.
json resultsOf(const json& log) {
  CHECK(log.at("version") == "2.1.0");
  REQUIRE(log.at("runs").size() == 1);
  const json& driver = log["runs"][0].at("tool").at("driver");
  CHECK(driver.at("name") == "classload");
  const json& results = log["runs"][0].at("results");
  REQUIRE(results.is_array());
  std::set<std::string> fingerprints;
  for (const json& result : results) {
    const json& rule = driver.at("rules").at(result.at("ruleIndex").get<std::size_t>());
    CHECK(rule.at("id") == result.at("ruleId"));
    for (const char* text : {"shortDescription", "fullDescription", "help"}) CHECK(rule.at(text).at("text") != "");
    CHECK(result.at("message").at("text") != "");
    CHECK(result.at("locations").at(0).at("physicalLocation").at("region").at("startLine") >= 1);
    CHECK(fingerprints.insert(result.at("partialFingerprints").at("classloadFinding/v1").get<std::string>()).second);
  }
  return results;
}

TEST_CASE("SARIF points at the line in the project that leads to a finding") {
  const std::string main = "package app;\npublic class Main {\n  int f() {\n    return lib.Front.run();\n  }\n}";
  const auto classes =
      testing::compileJava({{"app.Main", main}}, {.classPath = {sourceOf({running("lib.Front", "iconst_0")})}});
  const Project project;
  project.write("my app/src/main/java/app/Main.java", main);
  project.write("another/src/main/java/app/Main.java", main);
  project.write("my app/target/app/Main.class", classes->read("app/Main.class").value().span());
  for (const char* jar : {"lib-1.jar", "lib-2.0.jar"}) project.pack(jar, {needing("lib.Front", "gone.Api")});

  const json results = resultsOf(project.json({"check", "-cp", "my app/target", "--provided", "lib-1.jar"}, "sarif"));
  REQUIRE(results.size() == 1);
  CHECK(results[0]["ruleId"] == "NoClassDefFoundError");
  CHECK(results[0]["level"] == "error");
  CHECK(uriOf(results[0]["locations"][0]) == "my%20app/src/main/java/app/Main.java");
  CHECK(results[0]["locations"][0]["physicalLocation"]["region"]["startLine"] == 4);
  const json& steps = results[0].at("codeFlows").at(0).at("threadFlows").at(0).at("locations");
  REQUIRE(steps.size() == 2);
  CHECK(uriOf(steps[1].at("location")) == "lib-1.jar");

  const json upgraded = resultsOf(project.json(
      {"check", "-cp", project.path("my app/target"), "--provided", "lib-2.0.jar", "--source-root", "another"},
      "sarif"));
  CHECK(uriOf(upgraded.at(0)["locations"][0]) == "another/src/main/java/app/Main.java");
  CHECK(upgraded[0]["partialFingerprints"] == results[0]["partialFingerprints"]);
}

TEST_CASE("SARIF puts a library's findings and the warnings at their jars") {
  const Project project;
  for (const char* jar : {"lib-1.jar", "lib-2.jar"})
    project.pack(jar, {needing("lib.A", "gone.Api"), needing("lib.B", "gone.Api")});
  const json results = resultsOf(project.json({"check", "-cp", "lib-1.jar:dead.jar"}, "sarif"));
  REQUIRE(results.size() == 2);
  CHECK(uriOf(results[0]["locations"][0]) == "lib-1.jar");
  CHECK(results[1]["level"] == "warning");
  CHECK(uriOf(results[1]["locations"][0]) == "dead.jar");
  CHECK(resultsOf(project.json({"check", "-cp", "lib-2.jar"}, "sarif")).at(0)["partialFingerprints"] ==
        results[0]["partialFingerprints"]);
}

TEST_CASE("SARIF leaves the exit status as it is") {
  const Project project;
  project.put("good", {ClassBuilder("a.A")});
  project.put("bad", {needing("a.A", "gone.Api")});
  CHECK(resultsOf(project.json({"check", "-cp", "good"}, "sarif")).empty());
  CHECK(project.command({"check", "-cp", "good", "--format", "sarif"}).status == 0);
  CHECK(project.command({"check", "-cp", "bad", "--format", "sarif"}).status == 1);
  CHECK(project.command({"check", "-cp", "good", "--format", "sarif", "--source-root", "absent"}).status == 2);
}

}  // namespace
}  // namespace classload::test
