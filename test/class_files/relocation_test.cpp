#include <classload/classload.hpp>
#include <classload/code_source.hpp>
#include <classload/relocation.hpp>

#include "class_files/samples.hpp"
#include "support/command.hpp"
#include "support/paths.hpp"
#include "support/temp_folder.hpp"
#include "support/zip_writer.hpp"

namespace classload::test {
namespace {

using testing::ClassBuilder;

Relocation libToShaded() { return {{{"lib", "x.shaded"}}}; }

/// A hook that hides which kind of source lies beneath it.
SourceHook copying() {
  return {.wrap = [](std::shared_ptr<const ByteSource> source) {
    return std::make_shared<TransformingSource>(std::move(source),
                                                [](std::string_view /*path*/, Bytes file) { return file; });
  }};
}

std::string textOf(const ByteSource& source, std::string_view path) {
  return std::string(source.read(path).value().text());
}

std::string relocatedString(const std::string& text, const Relocation& relocation) {
  const ClassView view = ClassEditor(ClassBuilder("t.A").constant("S", text).build()).relocate(relocation).view();
  return std::get<std::string>(view.fields().at(0).constant.value().value);
}

TEST_CASE("a relocated library runs on HotSpot, with its reflection, resources and services") {
  const auto library = edited(*samples(), "lib.Shelf", [](ClassEditor& /*editor*/) {});
  library->put("lib/sub/data.txt", Bytes::copyOf("lib.data"));
  library->put("META-INF/services/lib.sub.Item", Bytes::copyOf("lib.sub.Item\n"));
  CHECK(runOnHotSpot(*relocate(library, libToShaded()), "x.shaded.Shelf") ==
        "Box[items=[item], count=1] lib x.shaded.Shelf\n"
        "class x.shaded.sub.Item Item[]\n"
        "x.shaded.Shelf<L, x.shaded.sub.Item[]>$Part<x.shaded.sub.Item>\n"
        "[class x.shaded.sub.Item, java.lang.Comparable<L>]\n"
        "class x.shaded.sub.Item\n"
        "lib.data\n"
        "class x.shaded.sub.Item\n"
        "true\n");
}

TEST_CASE("relocation leaves the old name nowhere, and can be undone to the byte") {
  const Names paths = samples()->list().value();
  for (const std::string& path : paths) {
    CAPTURE(path);
    const Bytes original = samples()->read(path).value();
    const Bytes moved = ClassEditor(original).relocate(libToShaded()).bytes();
    CHECK(moved.text().find("lib/") == std::string_view::npos);
    CHECK(moved.text().find("lib.") == std::string_view::npos);
    if (path.starts_with("t/Switches")) continue;  // these gain methods
    CHECK((ClassEditor(moved).relocate({{{"x.shaded", "lib"}}}).bytes() == original));
  }
}

TEST_CASE("a switch on strings still matches those that have changed") {
  const std::string expected = "1 2 3 4 5 6 0 | 1 2 3 0 | 1 0 | null\n";
  const auto once = relocate(samples(), libToShaded());
  CHECK(runOnHotSpot(*once, "t.Switches") == expected);
  CHECK(runOnHotSpot(*relocate(once, {{{"x", "y"}, {"other", "z"}}}), "t.Switches") == expected);
}

TEST_CASE("moved folders are found and listed, and the old ones are gone") {
  const TempFolder folder;
  const std::vector<ZipEntry> files{{"lib/", ""},           {"lib/sub/", ""}, {"lib/a.txt", "a"},
                                    {"lib/sub/b.txt", "b"}, {"kept/", ""},    {"kept/c.txt", "c"}};
  const std::string jar = folder.write("a.jar", zipOf(files));
  for (const char* path : {"dir/lib/a.txt", "dir/lib/sub/b.txt", "dir/kept/c.txt"}) folder.write(path, "text");
  Runtime runtime;
  const auto user = testing::sourceOf({ClassBuilder("t.A")});
  const auto withUser = [&](const Location& location) { return ClassPath{user, location}; };
  for (const ClassPath& path :
       {withUser(relocate(std::make_shared<JarSource>(jar), libToShaded())),
        withUser(jar).with(relocating(libToShaded())), withUser(jar).with(relocating(libToShaded())).with(copying()),
        withUser(folder.path() + "/dir").with(relocating(libToShaded()))}) {
    const auto loader = UrlClassLoader::create("shaded", runtime.systemLoader(), path);
    const Object asker = loader->loadClass("t.A").newInstance().call<Object>("getClass");
    for (const char* name : {"/x/shaded", "/x/shaded/"}) {
      const Object stream = asker.call<Object>("getResource", name).call<Object>("openStream");
      std::string listing;
      for (int letter = 0; (letter = stream.call<int>("read")) >= 0;) listing += static_cast<char>(letter);
      CHECK(listing == "a.txt\nsub\n");
    }
    for (const char* name : {"/x", "/x/shaded/sub", "/kept"})
      CHECK(asker.call<std::optional<Object>>("getResource", name));
    for (const char* name : {"/lib", "/lib/", "/lib/sub", "/x/sh"})
      CHECK_FALSE(asker.call<std::optional<Object>>("getResource", name));
    const bool isOnDisk = !path.locations().back().source();
    CHECK((asker.call<Object>("getResource", "/kept").call<std::string>("getProtocol") != "classload") == isOnDisk);
  }
}

TEST_CASE("classes below another root than the archive's are relocated") {
  const std::string file(ClassBuilder("lib.A").methodReturning("version", 3).build().text());
  const TempFolder folder;
  const auto archive = [&](const std::string& name, const std::string& root) {
    return folder.write(name, zipOf({{root + "lib/A.class", file}, {root + "lib/a.txt", "a"}}));
  };
  const std::string jmod = archive("a.jmod", "classes/");
  std::vector<ClassPath> paths{ClassPath{relocate(std::make_shared<JarSource>(jmod), libToShaded())}};
  for (const std::string& location : {jmod, archive("a.war", "WEB-INF/classes/"), archive("a.jar", "sub/") + "!/sub/",
                                      archive("b.jar", "lib/deep/") + "!/lib/!/deep"}) {
    paths.push_back(ClassPath{location}.with(relocating(libToShaded())));
    paths.push_back(ClassPath{location}
                        .with(relocating({{{"lib", "y"}}}))
                        .with(copying())
                        .with(relocating({{{"y", "x.shaded"}}}))
                        .with(copying()));
  }
  Runtime runtime;
  for (const ClassPath& path : paths) {
    CAPTURE(path.locations().front().text());
    const auto loader = UrlClassLoader::create("shaded", runtime.systemLoader(), path);
    const Object object = loader->loadClass("x.shaded.A").newInstance();
    CHECK(object.call<int>("version") == 3);
    for (const char* name : {"a.txt", "/x/shaded"})
      CHECK(object.call<Object>("getClass").call<std::optional<Object>>("getResource", name));
    CHECK_FALSE(loader->tryLoadClass("lib.A"));
  }
}

TEST_CASE("a constant that is shared changes only for the uses that name a class") {
  const Bytes original = ClassBuilder("lib.A").constant("S", std::string("lib/A")).build();
  const ClassView view = ClassEditor(original).relocate({.moves = {{"lib", "x"}}, .changesStrings = false}).view();
  CHECK(view.name() == "x.A");
  CHECK(std::get<std::string>(view.fields().at(0).constant.value().value) == "lib/A");

  // The module and its package have the same name.
  const ClassView::Module declared = ClassEditor(sampleModule()).relocate(libToShaded()).view().module().value();
  CHECK(declared.name == "lib");
  CHECK(declared.exports.at(0).name == "x.shaded");
  CHECK(declared.opens.at(0).name == "x.shaded.impl");
  CHECK(declared.provides.at(0).service == "x.shaded.Api");

  // An unknown attribute may use any constant.
  const Bytes custom = ClassBuilder("lib.A").attribute("Custom", Bytes({0, 1})).build();
  const ClassView moved = ClassEditor(custom).relocate(libToShaded()).view();
  CHECK(moved.name() == "x.shaded.A");
  CHECK(moved.bytes().text().find("lib/A") == custom.text().find("lib/A"));
}

TEST_CASE("which strings are relocated") {
  const Relocation relocation{{{"a.b", "x"}, {"a.b.api", "a.b.api"}, {"a.b.api.impl", "y"}}};
  const std::vector<std::pair<std::string, std::string>> changed{{"a.b.C", "x.C"},
                                                                 {"a.b", "x"},
                                                                 {"a.b.", "x."},
                                                                 {"a.b\1", "x\1"},
                                                                 {"a/b", "x"},
                                                                 {"a/b/c d.txt", "x/c d.txt"},
                                                                 {"/a/b/c.txt", "/x/c.txt"},
                                                                 {"[[La.b.C;", "[[Lx.C;"},
                                                                 {"(ILa/b/C;)La/b/D;", "(ILx/C;)Lx/D;"},
                                                                 {"(\1La/b/C;", "(\1Lx/C;"},
                                                                 {"I)[La/b/C;", "I)[Lx/C;"},
                                                                 {"La/b/C;La/b/D;", "Lx/C;Lx/D;"},
                                                                 {"Lq/List<TL;+La/b/C;>;", "Lq/List<TL;+Lx/C;>;"},
                                                                 {"a.b.api.impl.C", "y.C"},
                                                                 {"META-INF/services/a.b.C", "META-INF/services/x.C"}};
  for (const auto& [before, after] : changed) CHECK(relocatedString(before, relocation) == after);
  for (const char* kept : {"", "/", "[;", "a.bc.D", "z.a.b.C", "a.b.C failed", "a.b.api.C", "a/b/api/C", "http://a.b/",
                           "URLa/b/C;", "(La/b/C"}) {
    CHECK(relocatedString(kept, relocation) == kept);
  }
}

TEST_CASE("a relocating source moves paths, services and the manifest") {
  const auto classOf = [](const std::string& name, int version) {
    return std::string(ClassBuilder(name).methodReturning("version", version).build().text());
  };
  const std::string longName = "lib." + std::string(90, 'M');
  const TempFolder folder;
  const std::string jar = folder.write(
      "a.jar", zipOf({{"META-INF/MANIFEST.MF",
                       "Multi-Release: true\nMain-Class: " + longName +
                           "\n\nName: lib/\nImplementation-Version: 3\n\nName: lib/A.class\nSHA-256-Digest: AA==\n"},
                      {"META-INF/A.SF", "x"},
                      {"META-INF/INDEX.LIST", "x"},
                      {"META-INF/services/lib.Api", "# lib.Old\r\n  lib.A # why\r\nother.B\nlib.C"},
                      {"META-INF/services/java.sql.Driver", "lib.A\n"},
                      {"META-INF/versions/11/lib/A.class", classOf("lib.A", 11)},
                      {"lib/A.class", classOf("lib.A", 8)},
                      {"lib.properties", "lib.A"},
                      {"library/b.txt", "b"}}));
  const auto moved = relocate(std::make_shared<JarSource>(jar), libToShaded());
  CHECK(moved->list() == Names{"META-INF/MANIFEST.MF", "META-INF/services/x.shaded.Api",
                               "META-INF/services/java.sql.Driver", "META-INF/versions/11/x/shaded/A.class",
                               "x/shaded/A.class", "x.shaded.properties", "library/b.txt"});
  CHECK_FALSE(moved->read("lib/A.class"));
  CHECK_FALSE(moved->read("META-INF/A.SF"));
  CHECK(textOf(*moved, "x.shaded.properties") == "lib.A");
  CHECK(textOf(*moved, "META-INF/services/x.shaded.Api") == "# lib.Old\r\n  x.shaded.A # why\r\nother.B\nx.shaded.C");
  CHECK(textOf(*moved, "META-INF/services/java.sql.Driver") == "x.shaded.A\n");
  CHECK(textOf(*moved, "META-INF/MANIFEST.MF") == "Multi-Release: true\r\nMain-Class: x.shaded." +
                                                      std::string(50, 'M') + "\r\n " + std::string(40, 'M') +
                                                      "\r\n\r\nName: x/shaded/\r\nImplementation-Version: 3\r\n\r\n");

  Runtime runtime;
  for (const ClassPath& path : {ClassPath{moved}, ClassPath{jar}.with(relocating(libToShaded()))}) {
    const auto loader = UrlClassLoader::create("shaded", runtime.systemLoader(), path);
    CHECK(loader->loadClass("x.shaded.A").newInstance().call<int>("version") == 11);
    CHECK_FALSE(loader->tryLoadClass("lib.A"));
  }
}

TEST_CASE("a signed jar is checked as it is relocated, and then has no signers") {
  const TempFolder folder;
  const auto run = [&](const Names& arguments) { REQUIRE(runCommand({arguments, folder.path()}).status == 0); };
  const auto entryOf = [](const ClassBuilder& built) {
    return ZipEntry{classFilePath(built.name()), std::string(built.build().text())};
  };
  const std::string jar = folder.write("a.jar", zipOf({entryOf(ClassBuilder("lib.A")), entryOf(ClassBuilder("lib.B")),
                                                       entryOf(ClassBuilder("t.Stays"))}));
  const std::string tools = defaultJdk() + "/bin/";
  run({tools + "keytool", "-genkeypair", "-keystore", "keys", "-storepass", "password", "-alias", "maker", "-keyalg",
       "EC", "-dname", "CN=Maker"});
  run({tools + "jarsigner", "-keystore", "keys", "-storepass", "password", jar, "maker"});
  folder.write("lib/B.class", ClassBuilder("lib.B").field("added", "I").build().span());
  run({"zip", "-q", jar, "lib/B.class"});

  const auto signedJar = std::make_shared<JarSource>(jar);
  const auto moved = relocate(signedJar, libToShaded());
  CHECK(CodeSource::of(signedJar->read("lib/A.class").value()).signers.size() == 1);
  CHECK(CodeSource::of(moved->read("x/shaded/A.class").value()).signers.empty());
  CHECK(CodeSource::of(moved->read("x/shaded/A.class").value()).location == jar);

  Runtime runtime;
  for (const ClassPath& path : {ClassPath{moved}, ClassPath{jar}.with(relocating(libToShaded()))}) {
    const auto loader = UrlClassLoader::create("shaded", runtime.systemLoader(), path);
    for (const char* name : {"x.shaded.A", "t.Stays"}) {
      CHECK_FALSE(
          loader->loadClass(name).newInstance().call<Object>("getClass").call<std::optional<Object>>("getSigners"));
    }
    CHECK_THROWS_AS(loader->loadClass("x.shaded.B"), SecurityException);
  }
}

TEST_CASE("two versions of a library run side by side in one loader") {
  const auto version = [](int number) {
    return testing::sourceOf({ClassBuilder("lib.Core").staticField("n", number),
                              ClassBuilder("lib.Api").staticMethod("get", "()I", "getstatic lib.Core.n I, ireturn")});
  };
  const auto user = testing::sourceOf({ClassBuilder("t.Both").staticMethod(
      "get", "()I", "invokestatic lib.Api.get ()I, invokestatic old.lib.Api.get ()I, iadd, ireturn")});
  Runtime runtime{{.core = Core::BuiltIn}};
  const auto loader = UrlClassLoader::create("both", runtime.systemLoader(),
                                             {user, version(20), relocate(version(1), {{{"lib", "old.lib"}}})});
  CHECK(loader->loadClass("t.Both").callStatic<int>("get") == 21);
}

TEST_CASE("a relocation that makes no sense is refused") {
  for (const char* name : {"", "a..b", "a.", ".a", "a.*", "a;"}) {
    CHECK_THROWS_WITH(relocating({{{name, "x"}}}), containsText("is not the name of a package"));
    CHECK_THROWS_WITH(relocate(samples(), {{{"x", name}}}), containsText("is not the name of a package"));
  }
  CHECK_THROWS_WITH(relocating({{{"a", "x"}, {"a", "y"}}}), containsText("two moves start from a"));
  CHECK_THROWS_AS(relocate(nullptr, libToShaded()), Error);

  const auto both = std::make_shared<MemorySource>(MemorySource::Files{{"a/f", {}}, {"b/f", {}}});
  CHECK_THROWS_WITH(relocate(both, {{{"a", "b"}}})->read("b/f"), containsText("both a/f and b/f would become b/f"));
  CHECK(relocate(both, {{{"a", "b"}, {"b", "a"}}})->read("b/f"));
}

}  // namespace
}  // namespace classload::test
