#include <classload/testing/sources.hpp>

#include <atomic>
#include <boost/filesystem/operations.hpp>
#include <thread>

#include "fixtures.hpp"
#include "support/catch.hpp"

namespace classload::test {
namespace {

namespace fs = boost::filesystem;
using Origin = vm::PathElement::Origin;
using vm::SearchPath;

/// A jar whose file "who" says `name`.
std::string jarNamed(const std::string& name, const std::string& manifest = "") {
  return zipOf({manifestOf(manifest), {"who", name}});
}

Texts skipReasonsOf(const SearchPath& searched) {
  Texts reasons;
  for (const vm::PathElementPtr& element : searched.elements()) {
    if (element->skipped()) reasons.push_back(element->skipReason);
  }
  return reasons;
}

Texts urlsOf(const SearchPath& searched, std::string_view path) {
  Texts urls;
  for (const vm::FoundFile& found : searched.locate(path)) urls.push_back(found.url());
  return urls;
}

}  // namespace

TEST_CASE("A class path is spelt as for java") {
  const TempFolder folder;
  for (const char* name : {"lib/.a.JAR", "lib/b.zip", "lib/deeper/c.jar"}) folder.write(name, "");
  CHECK(ClassPath::parse("a.jar::" + folder.path("lib/*") + ":nowhere/*:").text() ==
        "a.jar::" + folder.path("lib/.a.JAR") + ":nowhere/*:");
  CHECK(SearchPath(ClassPath::parse(""), {}).elements().at(0)->file == fs::canonical(".").string());
}

TEST_CASE("A location cannot be null") {
  CHECK_THROWS_AS(Location(std::shared_ptr<ByteSource>()), Error);
  CHECK_THROWS_AS(Location(static_cast<const char*>(nullptr)), Error);
}

TEST_CASE("An element is opened only when a search reaches it") {
  const TempFolder folder;
  const SearchPath searched({folder.write("a.jar", jarNamed("a")), folder.path("b.jar")}, {});
  CHECK(textOf(searched, "who") == "a");
  CHECK(searched.reachedElements().size() == 1);
  folder.write("b.jar", jarNamed("b"));
  CHECK(copiesOf(searched, "who") == Texts{"a", "b"});
}

TEST_CASE("An unusable element is skipped, and reported once") {
  const TempFolder folder;
  Texts reported;
  const SearchPath searched(
      {folder.path("missing.jar"), folder.write("page.jar", "<html>"), folder.path("none/*"),
       "ftp://example.invalid/a.jar", folder.path("missing.jar"), folder.write("a.jar", jarNamed("a"))},
      {.onSkipped = [&](const vm::PathElement& element) { reported.push_back(element.skipReason); }});
  CHECK(textOf(searched, "who") == "a");
  CHECK(textOf(searched, "other") == kAbsent);
  CHECK(reported == Texts{"no such file or folder", "not a zip file, or one that is cut short",
                          "no jar matches this wildcard",
                          "no such file, and no SourceHook of this path opens \"ftp:\" URLs"});
  CHECK(skipReasonsOf(searched) == reported);
}

TEST_CASE("A damaged entry does not let a later copy win") {
  const TempFolder folder;
  const SearchPath searched({folder.write("a.jar", zipOf({{.name = "who", .content = "a", .statedSize = 9}})),
                             folder.write("b.jar", jarNamed("b"))},
                            {});
  CHECK_THROWS_AS(searched.find("who"), SourceError);
}

TEST_CASE("A search visits only the archives that have the package") {
  std::vector<std::shared_ptr<testing::FaultySource>> jars;
  for (const std::string name : {"a/A.class", "b/B.class", "c/C.class"}) {
    const Bytes zip = Bytes::copyOf(zipOf({{name, name}}));
    jars.push_back(std::make_shared<testing::FaultySource>(std::make_shared<JarSource>(zip, name)));
  }
  const SearchPath searched(jars, {});
  CHECK(textOf(searched, "c/C.class") == "c/C.class");
  CHECK(textOf(searched, "b/Missing.class") == kAbsent);
  CHECK(jars[0]->reads().empty());
  CHECK(jars[1]->reads() == Texts{"b/Missing.class"});
  CHECK(jars[2]->reads() == Texts{"c/C.class"});
}

TEST_CASE("A source that is no archive is asked each time, in its place") {
  const TempFolder folder;
  const auto memory = std::make_shared<MemorySource>();
  const SearchPath searched({memory, folder.write("a.jar", jarNamed("jar"))}, {});
  CHECK(textOf(searched, "who") == "jar");
  memory->put("who", Bytes::copyOf("memory"));
  CHECK(copiesOf(searched, "who") == Texts{"memory", "jar"});
}

TEST_CASE("A manifest's Class-Path is searched depth first, from the jar's real place") {
  const TempFolder folder;
  folder.write("real/app.jar", jarNamed("app",
                                        "Class-Path: lib/a.jar gone.jar ../my%20libs/b+.jar conf/ conf "
                                        "http://example.invalid/c.jar\n"));
  folder.write("real/lib/a.jar", jarNamed("a", "Class-Path: nested.jar ../app.jar a.jar\n"));
  folder.write("real/lib/nested.jar", jarNamed("nested"));
  folder.write("my libs/b+.jar", jarNamed("b"));
  folder.write("real/conf/who", "conf");
  fs::create_symlink("real/app.jar", folder.path("link.jar"));
  const ClassPath path{folder.path("link.jar"), folder.write("last.jar", jarNamed("last"))};

  const SearchPath searched(path, {});
  CHECK(copiesOf(searched, "who") == Texts{"app", "a", "nested", "b", "conf", "last"});
  CHECK(searched.elements().at(1)->origin == Origin::Manifest);
  CHECK(searched.elements().at(1)->addedBy == folder.path("link.jar"));
  CHECK(copiesOf(SearchPath(path, {.followManifests = false}), "who") == Texts{"app", "last"});
}

TEST_CASE("A jar that the user gave is theirs even if a manifest named it first") {
  const TempFolder folder;
  const SearchPath searched(
      {folder.write("a.jar", jarNamed("a", "Class-Path: b.jar\n")), folder.write("b.jar", jarNamed("b"))}, {});
  REQUIRE(searched.elements().size() == 2);
  CHECK(searched.elements()[1]->origin == Origin::Given);
}

TEST_CASE("Up to JDK 17, a jar's index takes the place of its Class-Path") {
  const TempFolder folder;
  const std::string jar =
      folder.write("a.jar", zipOf({manifestOf("Class-Path: b.jar\n"),
                                   {"META-INF/INDEX.LIST", "JarIndex-Version: 1.0\n\na.jar\np\n\nc.jar\nwho\n\n"}}));
  folder.write("b.jar", jarNamed("b"));
  folder.write("c.jar", jarNamed("c"));
  CHECK(copiesOf(SearchPath({jar}, {.release = 17}), "who") == Texts{"c"});
  CHECK(copiesOf(SearchPath({jar}, {.release = 21}), "who") == Texts{"b"});
}

TEST_CASE("A malformed manifest fails the classes that need a package") {
  const TempFolder folder;
  const SearchPath searched(
      {folder.write("a.jar", zipOf({manifestOf("Sealed:true\n"), {"A.class", "A"}, {"p/B.class", "B"}}))}, {});
  CHECK(textOf(searched, "A.class") == "A");
  CHECK_THROWS_WITH(searched.find("p/B.class"), containsText("malformed at line 1"));
}

TEST_CASE("A multi-release jar gives the highest version that the JDK knows") {
  const TempFolder folder;
  std::vector<ZipEntry> entries{{"p/who", "base"},
                                {"META-INF/versions/21/p/who", "21"},
                                {"META-INF/versions/9/p/who", "9"},
                                {"META-INF/versions/11/p/who", "11"},
                                {"META-INF/versions/017/p/who", "leading zero"},
                                {"META-INF/versions/11/q/new", "new"},
                                {"META-INF/versions/11/META-INF/x", "x"}};
  const std::string unmarked = folder.write("unmarked.jar", zipOf(entries));
  entries.push_back({"meta-inf/manifest.mf", "multi-release: True\n"});
  const std::string jar = folder.write("marked.jar", zipOf(entries));

  CHECK(textOf(SearchPath({unmarked}, {.release = 17}), "p/who") == "base");
  CHECK(textOf(SearchPath({jar}, {.release = 8}), "p/who") == "base");
  CHECK(textOf(SearchPath({jar}, {.release = 25}), "p/who") == "21");
  const SearchPath searched({jar}, {.release = 17});
  CHECK(textOf(searched, "p/who") == "11");
  CHECK(textOf(searched, "q/new") == "new");
  CHECK(textOf(searched, "META-INF/x") == kAbsent);
  CHECK(urlsOf(searched, "p/who") == Texts{"jar:file:" + jar + "!/META-INF/versions/11/p/who"});
  CHECK(searched.list(*searched.elements().at(0)).value_or(Texts{""}).back() == "q/new");
}

TEST_CASE("Resources and folders get the URLs that Java gives them") {
  const TempFolder folder;
  folder.write("c#/p/é 5%+.txt", "");
  folder.write("a b.jar", zipOf({{"p/", "", false}, {"p/é 5%+.txt", ""}}));
  const SearchPath searched({folder.path("c#"), folder.path("a b.jar")}, {});
  const std::string inFolder = "file:" + folder.path("c%23/");
  const std::string inJar = "jar:file:" + folder.path("a%20b.jar!/");
  CHECK(urlsOf(searched, "p/é 5%+.txt") == Texts{inFolder + "p/%c3%a9%205%25+.txt", inJar + "p/%c3%a9%205%25+.txt"});
  CHECK(urlsOf(searched, "p") == Texts{inFolder + "p", inJar + "p"});
  CHECK(urlsOf(searched, ".") == Texts{inFolder});
  CHECK(urlsOf(searched, "./p/../p") == Texts{inFolder + "p"});
  CHECK(searched.locate("p", 1).size() == 1);
}

TEST_CASE("A location may be a file: or jar: URL") {
  const TempFolder folder;
  folder.write("a b.jar", zipOf({{"who", "outer"}, {"sub/who", "sub"}, {"lib/in ner.jar", jarNamed("inner"), false}}));
  const std::string url = folder.path("a%20b.jar");
  const auto whoIn = [](const std::string& location) { return textOf(SearchPath({location}, {}), "who"); };
  CHECK(whoIn("file:" + url) == "outer");
  CHECK(whoIn("file://" + url) == "outer");
  CHECK(whoIn("file://localhost" + url) == "outer");
  CHECK(whoIn("file://example.invalid" + url) == kAbsent);
  CHECK(whoIn("jar:file:" + url + "!/") == "outer");
  CHECK(whoIn("jar:file:" + url + "!/sub/") == "sub");
  CHECK(whoIn("jar:file:" + url + "!/lib/in%20ner.jar!/") == "inner");
  CHECK(whoIn(folder.path("a b.jar!/lib/in ner.jar")) == "inner");
  CHECK(skipReasonsOf(SearchPath({"jar:file:" + url + "!/none.jar"}, {})) == Texts{"no such entry"});
}

TEST_CASE("Jars nest eight deep") {
  const TempFolder folder;
  std::string jar = jarNamed("deepest");
  std::string inner;
  for (int depth = 0; depth < 8; ++depth, inner += "!/a.jar") jar = zipOf({{"a.jar", jar}});
  CHECK(textOf(SearchPath({folder.write("8.jar", jar) + inner}, {}), "who") == "deepest");
  CHECK(skipReasonsOf(SearchPath({folder.write("9.jar", zipOf({{"a.jar", jar}})) + inner + "!/a.jar"}, {})) ==
        Texts{"over the limit of 8 for jars within jars"});
}

TEST_CASE("A WAR gives its classes, then its libraries by name") {
  const TempFolder folder;
  const std::string war = zipOf({{"who", "web page"},
                                 {"WEB-INF/lib/b.jar", jarNamed("b")},
                                 {"WEB-INF/lib/a.jar", jarNamed("a")},
                                 {"WEB-INF/lib/deeper/c.jar", jarNamed("c")},
                                 {"WEB-INF/classes/who", "classes"}});
  const SearchPath searched(ClassPath::parse(folder.write("shop.war", war)), {});
  CHECK(copiesOf(searched, "who") == Texts{"classes", "a", "b"});
  CHECK(searched.elements().at(1)->location == folder.path("shop.war!/WEB-INF/lib/a.jar"));
  CHECK(searched.elements().at(1)->origin == Origin::Nested);
  CHECK(searched.locate("who").at(1).open()->readAll().text() == "a");
  CHECK(copiesOf(SearchPath({folder.write("SHOP.WAR", war)}, {}), "who") == Texts{"classes", "a", "b"});
  CHECK(copiesOf(SearchPath({folder.write("download", war)}, {}), "who") == Texts{"web page", "classes", "a", "b"});
  CHECK(copiesOf(SearchPath(ClassPath::parse(folder.path("download")), {}), "who") == Texts{"web page"});
}

TEST_CASE("An unpacked WAR or Spring Boot jar is a location, but to java's path a folder is a folder") {
  const TempFolder folder;
  for (const std::string root : {"shop/WEB-INF/", "shop.war/WEB-INF/", "boot/BOOT-INF/"}) {
    folder.write(root + "classes/who", "classes");
    folder.write(root + "lib/a.jar", zipOf({manifestOf("Class-Path: ../../\n"), {"who", "a"}}));
    folder.write(root + "lib/b.jar", jarNamed("b"));
    folder.write(root + "../who", "root");
  }
  folder.write("boot/BOOT-INF/classpath.idx", "- \"BOOT-INF/lib/b.jar\"\r\n");
  CHECK(copiesOf(SearchPath({folder.path("shop")}, {}), "who") == Texts{"root", "classes", "a", "b"});
  CHECK(copiesOf(SearchPath({folder.path("boot")}, {}), "who") == Texts{"root", "classes", "a", "b"});
  CHECK(copiesOf(SearchPath(ClassPath::parse(folder.path("shop.war/")), {}), "who") == Texts{"classes", "a", "b"});
  CHECK(copiesOf(SearchPath(ClassPath::parse(folder.path("shop")), {}), "who") == Texts{"root"});
}

TEST_CASE(
    "A Spring Boot jar gives its launcher, its classes, then its libraries in their order, whatever its index says") {
  const TempFolder folder;
  const std::string jar = zipOf({{"who", "launcher"},
                                 {"BOOT-INF/classes/who", "classes"},
                                 {"BOOT-INF/lib/unlisted.jar", jarNamed("unlisted"), false},
                                 {"BOOT-INF/lib/a.jar", jarNamed("a"), false},
                                 {"BOOT-INF/lib/z.jar", jarNamed("z"), false},
                                 {"BOOT-INF/classpath.idx", "- \"BOOT-INF/lib/z.jar\"\n- \"BOOT-INF/lib/a.jar\"\n"}});
  const SearchPath searched({folder.write("app.jar", "#!/bin/sh\n" + jar)}, {});
  CHECK(copiesOf(searched, "who") == Texts{"launcher", "classes", "unlisted", "a", "z"});
  CHECK(searched.list(*searched.elements().at(0)).value_or(Texts{}) == Texts{"who"});
}

TEST_CASE("A jmod file gives its classes") {
  const TempFolder folder;
  folder.write("module-info.java", "module shop {}");
  runTool(folder, {"javac", "-d", "classes", "module-info.java"});
  folder.write("classes/shop/Cart.class", classFileOf("shop.Cart"));
  runTool(folder, {"jmod", "create", "--class-path", "classes", "shop.jmod"});
  CHECK(textOf(SearchPath({folder.path("shop.jmod")}, {}), "shop/Cart.class") == classFileOf("shop.Cart"));
}

TEST_CASE("A lone class file is a location, but as for java no element of -cp") {
  const TempFolder folder;
  const std::string file = folder.write("Renamed.class", classFileOf("shop.Cart"));
  CHECK(SearchPath({file}, {}).find("shop/Cart.class"));
  CHECK(SearchPath({"file:" + file}, {}).find("shop/Cart.class"));
  CHECK_FALSE(SearchPath(ClassPath::parse(file), {}).find("shop/Cart.class"));
}

TEST_CASE("A hook wraps every element, added and nested ones too") {
  const TempFolder folder;
  folder.write("added.jar", jarNamed("added"));
  folder.write("a.war", zipOf({manifestOf("Class-Path: added.jar\n"), {"WEB-INF/lib/in.jar", jarNamed("in")}}));
  const auto wrap = [](std::shared_ptr<const ByteSource> source) {
    return std::make_shared<TransformingSource>(std::move(source), [](std::string_view path, const Bytes& content) {
      return path == "who" ? Bytes::copyOf(std::string(content.text()) + "!") : content;
    });
  };
  const SearchPath searched(ClassPath{folder.path("a.war")}.with({.wrap = wrap}), {});
  CHECK(copiesOf(searched, "who") == Texts{"in!", "added!"});
  // Java may open by its URL only what the hook left as it was.
  CHECK_FALSE(searched.locate("who").at(1).javaCanOpen);
  CHECK(searched.locate("META-INF/MANIFEST.MF").at(1).javaCanOpen);
}

TEST_CASE("A hook that fails is tried again by the next search") {
  bool up = false;
  const auto open = [&](const std::string& url) {
    if (!up) throw SourceError("the vault is down");
    return std::make_shared<JarSource>(Bytes::copyOf(jarNamed("vault")), url);
  };
  const SearchPath searched(ClassPath{"vault:a"}.with({.open = open}), {});
  CHECK_THROWS_WITH(searched.find("who"), "the vault is down");
  up = true;
  CHECK(textOf(searched, "who") == "vault");
}

TEST_CASE("A callback may search the path that calls it") {
  const TempFolder folder;
  std::string seen;
  const SearchPath searched({folder.path("missing"), folder.write("a.jar", jarNamed("a"))},
                            {.onSkipped = [&](const vm::PathElement&) { seen = textOf(searched, "who"); }});
  CHECK(copiesOf(searched, "who") == Texts{"a"});
  CHECK(seen == "a");
}

TEST_CASE("Closing lets go of every source, though descriptions are kept") {
  const TempFolder folder;
  SearchPath searched({folder.write("a.jar", jarNamed("a")), folder.write("b.jar", jarNamed("b"))}, {});
  const std::vector<vm::FoundFile> found = searched.findAll("who");
  REQUIRE(found.size() == 2);
  searched.close();
  CHECK(found[0].element->source.expired());
  CHECK(found[0].bytes.text() == "a");
  CHECK(textOf(searched, "who") == kAbsent);
}

TEST_CASE("Threads that open a path together see one order") {
  const TempFolder folder;
  ClassPath path;
  Texts names;
  for (int index = 0; index < 40; ++index) {
    names.push_back(std::to_string(index));
    path.add(folder.write(names.back() + ".jar", jarNamed(names.back()))).add(folder.path(names.back()));
  }
  std::atomic<int> skipped = 0;
  const SearchPath searched(path, {.onSkipped = [&](const vm::PathElement&) { ++skipped; }});
  std::vector<Texts> results(4);
  std::vector<std::thread> threads;
  threads.reserve(results.size());
  for (Texts& result : results) threads.emplace_back([&] { result = copiesOf(searched, "who"); });
  for (std::thread& thread : threads) thread.join();
  CHECK(results == std::vector<Texts>(4, names));
  CHECK(skipped == 40);
}

TEST_CASE("A hook that gives no source is an error") {
  const SourceHook hook{.wrap = [](const std::shared_ptr<const ByteSource>&) { return nullptr; }};
  const vm::SearchPath searched(ClassPath{std::make_shared<MemorySource>()}.with(hook), {});
  CHECK_THROWS_WITH(searched.find("a.txt"), "a SourceHook gave no source in place of memory");
}

}  // namespace classload::test
