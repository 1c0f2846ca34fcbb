#include <algorithm>

#include "reports/project.hpp"

namespace classload::test {
namespace {

std::ptrdiff_t linesIn(const std::string& text) { return std::count(text.begin(), text.end(), '\n'); }

std::size_t occurrences(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

/// Fills lib/ with jars that each miss so many libraries.
void addNeedyJars(const Project& project, int jars, int libraries) {
  for (int jar = 0; jar < jars; ++jar) {
    const std::string name = "needy" + std::to_string(jar);
    Classes classes;
    for (int library = 0; library < libraries; ++library) {
      const std::string number = std::to_string(library);
      classes.push_back(needing(name + ".C" + number, "gone" + std::to_string(jar) + 'x' + number + ".Api"));
    }
    project.pack("lib/" + name + ".jar", classes);
  }
}

TEST_CASE("the report opens with a summary by jar, and a clean one is a single line") {
  const Project project;
  project.pack("app.jar", {calling("app.A", "lib.Codec"), needing("app.B", "gone.Api"), ClassBuilder("app.C")});
  project.pack("lib.jar", {ClassBuilder("lib.Codec")});
  const std::string summary =
      "  errors  warnings  classes  jar or folder\n"
      "       2         -        3  app.jar; does not fit lib.jar; lacks gone.Api\n"
      "  and 1 with no finding\n\n";
  CHECK(project.command({"check", "-cp", "app.jar:lib.jar"}).out.substr(0, summary.size()) == summary);
  CHECK(project.command({"check", "-cp", "lib.jar"}).out == "1 class checked: 0 errors, 0 warnings\n");
}

TEST_CASE("a long report keeps to 400 lines, and puts the team's own code first") {
  const Project project;
  project.put("classes", {needing("app.Main", "zzz.Last")});
  const auto [jars, libraries] = GENERATE(table<int, int>({{10, 20}, {3, 300}, {320, 1}}));
  addNeedyJars(project, jars, libraries);
  const std::string all = std::to_string(jars * libraries + 1);
  const CommandResult result = project.command({"check", "-cp", "lib/*:classes"});
  CHECK(result.status == 1);
  CHECK(linesIn(result.out) <= 400);
  CHECK_THAT(result.out,
             containsText(" of " + all + " findings. --all") && containsText(all + " errors, 0 warnings\n"));
  CHECK(result.out.find("\nerror: NoClassDefFoundError zzz.Last\n  used by") < result.out.find("needy0.C"));

  // Each error is named, or counted in a line that says so.
  const std::string findings = result.out.substr(result.out.find("\n\n"));
  std::size_t told = occurrences(findings, ".Api");
  for (std::size_t at = findings.find("and "); at != std::string::npos; at = findings.find("and ", at + 1)) {
    told += std::strtoul(findings.c_str() + at + 4, nullptr, 10);
  }
  CHECK(told == static_cast<std::size_t>(jars * libraries));
  if (jars == 10) CHECK(occurrences(findings, ".Api") == 200);

  const std::string whole = project.command({"check", "-cp", "lib/*:classes", "--all"}).out;
  CHECK(std::to_string(occurrences(whole, "\n  used by ")) == all);
}

TEST_CASE("a finding in provided code shows the calls that lead to it") {
  const Project project;
  project.put("app", {calling("app.Main", "lib.Front")});
  project.pack("lib.jar", {calling("lib.Front", "lib.Back"), needing("lib.Back", "gone.Api")});
  const Names words{"check", "-cp", "app", "--provided", "lib.jar"};
  CHECK_THAT(project.command(words).out, containsText("error: NoClassDefFoundError gone.Api\n"
                                                      "  used by       lib.Back.run (lib.jar)\n"
                                                      "    from        lib.Front.run (lib.jar)\n"
                                                      "    from        app.Main.run (app)\n"));
  CHECK(project.json(words)["findings"][0]["uses"][0]["chain"][0]["class"] == "app.Main");
}

TEST_CASE("a heading calls no package missing that exists") {
  const Project project;
  project.put("app", {needing("app.A", "java.util.jar.Pack200"), needing("app.B", "java.util.jar.Pack200$Unpacker"),
                      needing("app.C", "app.Gone"), needing("app.D", "app.Lost"), needing("app.E", "java.util.odd.One"),
                      needing("app.F", "java.util.odd.Two")});
  CHECK_THAT(project.headings("app"),
             Catch::Matchers::UnorderedEquals(Names{"NoClassDefFoundError java.util.jar.Pack200 and 1 more",
                                                    "NoClassDefFoundError app.Gone and 1 more",
                                                    "NoClassDefFoundError java.util.odd.*"}));
}

TEST_CASE("a finding names the flag or the jar that would mend it") {
  const Project project;
  project.put("app", {needing("app.A", "sun.nio.ch.DirectBuffer"), needing("app.B", "jdk.incubator.vector.Vector"),
                      needing("app.C", "javax.xml.bind.JAXB"), needing("app.D", "lib.Codec"),
                      needing("app.E", "javax.annotation.Nullable")});
  project.pack("new.jar", {ClassBuilder("lib.Codec")});
  project.pack("old.jar", {ClassBuilder("lib.Codec").staticField("n", 1)});
  CHECK_THAT(project.command({"check", "-cp", "app:new.jar:old.jar"}).out,
             containsText("  --add-exports java.base/sun.nio.ch=ALL-UNNAMED\n") &&
                 containsText("  --add-modules jdk.incubator.vector\n") && containsText("  javax.xml.bind:jaxb-api") &&
                 containsText("  old.jar in place of new.jar\n") && !containsText("javax.annotation-api"));
}

TEST_CASE("the dead entries of a manifest are one warning") {
  const Project project;
  project.pack("a.jar", {ClassBuilder("a.A")}, {{"META-INF/MANIFEST.MF", "Class-Path: x.jar y.jar z.jar\n"}});
  const nlohmann::json findings = project.json({"check", "-cp", "a.jar:one.jar:two.jar"})["findings"];
  REQUIRE(findings.size() == 3);
  CHECK(findings[0]["items"].size() == 3);
  CHECK(findings[0]["places"][0]["location"] == "a.jar");
  CHECK(findings[1]["subject"] == "one.jar");
}

TEST_CASE("a near miss is offered only if it is likely") {
  const auto [wanted, present, hint] = GENERATE(table<std::string, std::string, std::string>({
      {"org.apache.tools.ant.Task", "org.apache.hadoop.mapred.Task", ""},
      {"org.apache.ant.Task", "org.apache.hadoop.Task", ""},
      {"org.conscrypt.Buffer", "org.json.Buffer", ""},
      {"com.acme.a.b.Node", "com.acme.x.y.Node", ""},
      {"javax.servlet.Filter", "jakarta.servlet.Filter", "in another package"},
      {"org.apache.commons.lang.Range", "org.apache.commons.lang3.Range", "in another package"},
      {"com.codahale.metrics.Reporter", "com.codahale.metrics.jmx.Reporter", "in another package"},
      {"org.objectweb.asm.Type", "com.acme.internal.org.objectweb.asm.Type", "a relocated copy"},
      {"acme.shaded.io.netty.Buffer", "io.netty.Buffer", "which is not relocated"},
      {"org.acme.Main", "target.classes.org.acme.Main", "a folder too high"},
  }));
  CAPTURE(wanted);
  const SmallWorld world({ClassBuilder(present)});
  const Names hints = explain(*world.app, wanted).nearMisses;
  REQUIRE(hints.size() == (hint.empty() ? 0U : 1U));
  if (!hint.empty()) CHECK_THAT(hints[0], containsText(hint));
}

}  // namespace
}  // namespace classload::test
