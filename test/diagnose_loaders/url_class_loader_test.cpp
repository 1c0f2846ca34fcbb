#include <classload/module_layer.hpp>
#include <classload/statics.hpp>

#include "diagnose_loaders/reports.hpp"
#include "support/catch.hpp"
#include "support/runnable_jdks.hpp"
#include "support/temp_folder.hpp"
#include "support/zip_writer.hpp"

namespace classload::test {
namespace {

const std::shared_ptr<MemorySource>& urlLoaders() {
  static const auto kClasses = testing::compileJava({{"ChildFirst", R"(
    import java.io.*;
    import java.net.*;

    /** Defines its classes itself, with no code source, and renames their field "old" on the way. */
    public class ChildFirst extends URLClassLoader {
      ChildFirst(String name, URL[] urls, ClassLoader parent) { super(name, urls, parent); }
      protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> known = findLoadedClass(name);
        if (known != null) return known;
        URL file = findResource(name.replace('.', '/') + ".class");
        if (file == null) return getParent().loadClass(name);
        try (InputStream in = file.openStream()) {
          byte[] bytes = new String(in.readAllBytes(), "ISO-8859-1").replace("old", "new").getBytes("ISO-8859-1");
          return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) { throw new ClassNotFoundException(name, e); }
      }
    }
    class Opaque extends ClassLoader {
      Opaque(ClassLoader parent) { super("opaque", parent); }
    })"}});
  return kClasses;
}

struct JavaTree {
  explicit JavaTree(const std::string& jdk = {})
      : runtime({.javaHome = jdk, .classPath = {urlLoaders()}, .permissions = {.read = {folder.path()}}}) {}

  /// Writes a jar, and returns its URL.
  std::string jar(const std::string& name, const Classes& classes, const std::string& classPath = {}) const {
    std::vector<ZipEntry> entries;
    if (!classPath.empty()) entries.push_back({"META-INF/MANIFEST.MF", "Class-Path: " + classPath + '\n'});
    for (const ClassBuilder& each : classes) {
      entries.push_back({classFilePath(each.name()), std::string(each.build().text())});
    }
    return "file:" + folder.write(name, zipOf(entries));
  }
  LoaderPtr loader(const std::string& name, const Names& urls, const LoaderPtr& parent = nullptr,
                   const std::string& type = "java.net.URLClassLoader") const {
    const LoaderPtr app = runtime.systemLoader();
    std::vector<Object> objects;
    for (const std::string& url : urls) objects.push_back(app->loadClass("java.net.URL").newInstance(url));
    return app->loadClass(type).newInstance(name, objects, parent ? parent : app).as<LoaderPtr>();
  }

  TempFolder folder;
  Runtime runtime;
};

TEST_CASE("a URLClassLoader is checked by its URLs and their manifests") {
  for (const std::string& jdk : runnableJdks()) {
    CAPTURE(jdk);
    const JavaTree tree(jdk);
    const std::string app = tree.jar("app.jar", {running("a.Main", "getstatic lib.Codec.n I")}, "new.jar");
    tree.jar("new.jar", {ClassBuilder("lib.Codec"), ClassBuilder("lib.Added")});
    const std::string old = tree.jar("old.jar", {ClassBuilder("lib.Codec").staticField("n", 1)});
    tree.folder.write("my classes/b/Loose.class", ClassBuilder("b.Loose").staticField("n", 7).build().span());
    const std::string gone = "file:" + tree.folder.path("gone.jar");
    const LoaderPtr web =
        tree.loader("web", {app, gone, "jar:" + old + "!/", "file:" + tree.folder.path("my%20classes/")});

    CHECK(listClasses(*web) == Names{"a.Main", "lib.Codec", "b.Loose"});
    CHECK(namesOf(preload(*web)) == Names{"a.Main", "lib.Codec", "b.Loose"});
    const CheckReport report = check({web});
    REQUIRE(headingsOf(report) ==
            Names{"NoSuchFieldError lib.Codec.n", "DuplicateClass lib.Codec", "DeadEntry " + gone});
    CHECK(report.findings[0].uses.at(0).place.text() == app + " (#1, loader web)");
    CHECK_THAT(notesOf(report.findings[0]),
               containsText("new.jar (#2, loader web), which lacks it\npresent in: " + old + " (#4), shadowed"));
    const Explanation explanation = explain(*web, "lib.Codec");
    CHECK(explanation.winner.value().position == 2);
    CHECK(explanation.shadowed.at(0).place.location == old);
    CHECK_THAT(explain(*web, "b.Main").nearMisses.at(0), containsText("has a.Main, in another package"));
    CHECK(watchInitialization(web->loadClass("b.Loose")).fields.at(0).initialized == "7");
  }
}

TEST_CASE("a real library gets the same report through URLClassLoader as through UrlClassLoader") {
  const JavaTree tree;
  const std::string jar = tree.folder.write("logging.jar", readFile("/usr/share/java/commons-logging.jar"));
  const CheckOptions options{.listOptional = true};
  const CheckReport inJava = check({tree.loader("web", {"file:" + jar})}, options);
  const CheckReport inCpp = check({UrlClassLoader::create("web", tree.runtime.systemLoader(), {jar})}, options);
  CHECK(inJava.findings.at(0).kind == FindingKind::MissingClass);
  CHECK(inJava.optional == inCpp.optional);
  CHECK(headingsOf(inJava) == headingsOf(inCpp));
  CHECK(namesOf(inJava.verdicts) == namesOf(inCpp.verdicts));
}

TEST_CASE("a nested class that its versioned outer class has dropped is passed over in any loader") {
  const auto bytesOf = [](const ClassBuilder& type) { return std::string(type.build().text()); };
  const JavaTree tree;
  const std::string jar = tree.folder.write(
      "versions.jar", zipOf({{"META-INF/MANIFEST.MF", "Multi-Release: true\n"},
                             {"META-INF/versions/9/a/Outer.class", bytesOf(ClassBuilder("a.Outer"))},
                             {"a/Outer.class", bytesOf(ClassBuilder("a.Outer").staticField("old", 1))},
                             {"a/Outer$Old.class", bytesOf(running("a.Outer$Old", "getstatic a.Outer.old I"))},
                             {"a/User.class", bytesOf(running("a.User", "getstatic a.Outer.other I"))}}));
  const LoaderPtr app = tree.runtime.systemLoader();
  for (const LoaderPtr& loader :
       std::vector<LoaderPtr>{UrlClassLoader::create("cpp", app, {jar}), ModuleLayer::create("layer", app, {jar}),
                              tree.loader("java", {"file:" + jar})}) {
    CAPTURE(loader->name());
    CHECK(headingsOf(check({loader})) == Names{"NoSuchFieldError a.Outer.other"});
  }
}

TEST_CASE("a subclass of URLClassLoader is asked for its classes, so its order and its changes count") {
  const JavaTree tree;
  const LoaderPtr parent = tree.loader("parent", {tree.jar("parent.jar", {ClassBuilder("a.Lib")})});
  const std::string own =
      tree.jar("own.jar", {ClassBuilder("a.Lib").staticField("old", 1), running("a.User", "getstatic a.Lib.new I")});
  const LoaderPtr rewriting = tree.loader("web", {own}, parent, "ChildFirst");
  CHECK(headingsOf(check({rewriting})) == Names{"DuplicateClass a.Lib"});
  const Explanation explanation = explain(*rewriting, "a.Lib");
  CHECK(explanation.winner.value().text() == own + " (#1, loader web)");
  CHECK(explanation.isTransformed);
  REQUIRE(explanation.shadowed.size() == 1);
  CHECK(explanation.shadowed[0].place.loaderName == "parent");
  CHECK(headingsOf(check({tree.loader("plain", {own}, parent)})).at(0) == "NoSuchFieldError a.Lib.new");
}

TEST_CASE("explain names the broken copy of a Java loader's Java parent") {
  const JavaTree tree;
  const LoaderPtr parent = tree.loader("parent", {tree.jar("parent.jar", {ClassBuilder("a.A").version(99)})});
  const Explanation explanation =
      explain(*tree.loader("web", {tree.jar("own.jar", {ClassBuilder("a.A")})}, parent), "a.A");
  CHECK(explanation.error.value().javaType() == "java.lang.UnsupportedClassVersionError");
  CHECK(explanation.winner.value().loaderName == "parent");
  CHECK(explanation.shadowed.at(0).place.loaderName == "web");
}

TEST_CASE("a Java loader that names no class is an error, unless there are entry classes") {
  const JavaTree tree;
  const LoaderPtr behind = tree.loader("behind", {tree.jar("a.jar", {running("a.Main", "getstatic x.One.n I")})});
  const auto opaque = tree.runtime.systemLoader()->loadClass("Opaque").newInstance(behind).as<LoaderPtr>();
  CHECK_THROWS_WITH(check({opaque}), containsText("it is no URLClassLoader"));
  CHECK_THROWS_WITH(listClasses(*tree.loader("empty", {})), containsText("getURLs() leads to no class"));
  CHECK_THROWS_WITH(check({tree.loader("image", {"jrt:/java.sql/"})}), containsText("can be searched, but not listed"));
  CHECK(headingsOf(check({opaque}, {.entryClasses = {"a.Main"}})) == Names{"NoClassDefFoundError x.One"});
}

TEST_CASE("a folder that a Java loader may not read is not listed for it") {
  const JavaTree tree;
  const TempFolder forbidden;
  forbidden.write("a/Secret.class", ClassBuilder("a.Secret").build().span());
  CHECK_THROWS_WITH(preload(*tree.loader("web", {"file:" + forbidden.path() + '/'})),
                    containsText("needs the permission \"read\""));
}

}  // namespace
}  // namespace classload::test
