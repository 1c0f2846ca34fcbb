#include "reports/project.hpp"

namespace classload::test {
namespace {

std::shared_ptr<MemorySource> holding(const std::string& jar, const std::string& path, std::string_view content) {
  std::shared_ptr<MemorySource> source = sourceOf({}, jar);
  source->put(path, Bytes::copyOf(content));
  return source;
}

TEST_CASE("explainResource follows the loader's own order") {
  const SmallWorld world;
  world.source->put("a.conf", Bytes::copyOf("parent's"));
  const bool isChildFirst = GENERATE(false, true);
  const LoaderPtr web =
      UrlClassLoader::create("web", world.app, {holding("1.jar", "a.conf", "own"), holding("2.jar", "a.conf", "own")},
                             isChildFirst ? Delegation::ChildFirst : Delegation::ParentFirst);
  const ResourceExplanation explanation = explainResource(*web, "a.conf");
  CHECK(explanation.winner.value().text() == (isChildFirst ? "1.jar (#1, loader web)" : "app.jar (#1, loader app)"));
  Names shadowed;
  for (const ShadowedCopy& copy : explanation.shadowed)
    shadowed.push_back(copy.place.location + (copy.differs ? " differs" : ""));
  CHECK(shadowed == (isChildFirst ? Names{"2.jar", "app.jar differs"} : Names{"1.jar differs", "2.jar differs"}));
}

TEST_CASE("a resource that is not found has near misses") {
  const SmallWorld world;
  world.source->put("conf/app.xml", Bytes::copyOf("x"));
  const LoaderPtr child = UrlClassLoader::create("child", world.app, {holding("child.jar", "own.xml", "x")});
  REQUIRE(child->getResource("own.xml"));
  const auto [path, hint] = GENERATE(table<std::string, std::string>({{"/conf/app.xml", "a leading slash"},
                                                                      {"conf/App.xml", "in other letter case"},
                                                                      {"app.xml", "conf/app.xml, in another folder"},
                                                                      {"own.xml", "that loader was not asked"}}));
  const ResourceExplanation explanation = explainResource(*world.app, path);
  CHECK(!explanation.winner);
  CHECK_THAT(explanation.nearMisses.at(0), containsText(hint));
  CHECK(explainResource(*world.app, "other/app.xml").nearMisses.empty());
}

TEST_CASE("the command tells a resource from a class") {
  const Project project;
  project.pack("a.jar", {ClassBuilder("p.A")}, {{"log4j2.xml", "a"}, {"VERSION", "1"}});
  project.pack("b.jar", {}, {{"log4j2.xml", "b"}});
  const auto explained = [&](const std::string& name) {
    return project.command({"explain", "-cp", "a.jar:b.jar", name});
  };
  const CommandResult found = explained("log4j2.xml");
  CHECK(found.status == 0);
  CHECK(found.out ==
        "log4j2.xml, asked of loader app\n"
        "  read from  a.jar (#1, loader app)\n"
        "  shadowed   b.jar (#2, loader app), which differs\n");
  CHECK_THAT(explained("VERSION").out, containsText("read from  a.jar"));
  CHECK_THAT(explained("p/A").out, containsText("loaded from  a.jar"));
  CHECK_THAT(explained("p.Gone").out, containsText("ClassNotFoundException"));
  const CommandResult absent = explained("conf/log4j2.xml");
  CHECK(absent.status == 1);
  CHECK_THAT(absent.out, containsText("no such resource") && containsText("in another folder"));
  const nlohmann::json ofJdk = project.json({"explain", "--resource", "java/lang/Object.class"});
  CHECK(ofJdk["winner"]["loader"] == "bootstrap");
}

TEST_CASE("check warns of resources that differ, but not of those that are meant to") {
  const Project project;
  for (const std::string name : {"a", "b", "c"}) {
    std::vector<ZipEntry> files{{"same.txt", "same"}};
    for (const char* path : {"reference.conf", "log4j2.xml", "LICENSE.txt", "about.html", "META-INF/NOTICE",
                             "META-INF/spring.factories", "doc/README"}) {
      files.push_back({path, name});
    }
    project.pack(name + ".jar", {ClassBuilder(name + ".A")}, files);
  }
  CHECK(project.headings("a.jar:b.jar:c.jar") == Names{"DuplicateResource log4j2.xml and 1 more"});
  const CommandResult result = project.command({"check", "-cp", "b.jar:a.jar"});
  CHECK(result.status == 0);
  CHECK_THAT(result.out,
             containsText("reference.conf") && containsText("read from   b.jar") && containsText("differs in  a.jar"));
}

TEST_CASE("jars that share packages are one warning") {
  const Project project;
  project.pack("a.jar", {ClassBuilder("p.A"), ClassBuilder("Loose")});
  project.pack("b.jar", {ClassBuilder("p.B"), ClassBuilder("q.B")});
  project.pack("c.jar", {ClassBuilder("q.C"), ClassBuilder("p.sub.C")});
  project.pack("d.jar", {ClassBuilder("r.D"), ClassBuilder("Other")});
  project.pack("e.jar", {ClassBuilder("r.E")});
  CHECK(project.headings("a.jar:b.jar:c.jar:d.jar:e.jar") == Names{"SplitPackage p and 1 more", "SplitPackage r"});
  CHECK_THAT(project.command({"check", "-cp", "b.jar:c.jar"}).out, containsText("split  q: b.jar, c.jar\n"));
  CHECK(project.headings("a.jar:c.jar:d.jar").empty());
}

}  // namespace
}  // namespace classload::test
