#include <algorithm>
#include <boost/filesystem/operations.hpp>
#include <random>

#include "fixtures.hpp"
#include "source/jdk/jdk_home.hpp"
#include "source/jdk/jimage.hpp"
#include "support/catch.hpp"
#include "support/paths.hpp"
#include "support/variable.hpp"

namespace classload::test {
namespace {

namespace fs = boost::filesystem;
using vm::JdkHome;
using vm::Jimage;

int majorVersionOf(const Bytes& classFile) { return classFile.span()[7]; }

/// A compressed image of java.base, made once.
const std::string& linkedHome() {
  static const TempFolder folder;
  static const std::string home = [] {
    runTool(folder, {"jlink", "--add-modules", "java.base", "--compress=2", "--output", "home"});
    return folder.path("home");
  }();
  return home;
}

}  // namespace

TEST_CASE("Each JDK's feature release is that of its own classes") {
  Texts homes = otherJdks();
  homes.push_back(defaultJdk());
  for (const std::string& home : homes) {
    CAPTURE(home);
    const JdkHome jdk = JdkHome::find(home);
    const Bytes object = jdk.image.empty()
                             ? vm::SearchPath(jdk.bootJars, {}).findAll("java/lang/Object.class").at(0).bytes
                             : Jimage(jdk.image).read("java.base", "java/lang/Object.class").value_or(Bytes{});
    REQUIRE(!object.empty());
    CHECK(majorVersionOf(object) == jdk.feature + 44);
  }
}

TEST_CASE("An image maps packages to modules, and finds all that it lists") {
  const Jimage image(JdkHome::find(defaultJdk()).image);
  CHECK(image.moduleOf("java/lang") == "java.base");
  CHECK(image.moduleOf("java/sql") == "java.sql");
  CHECK(image.moduleOf("java/awt") == "java.desktop");
  for (const char* package : {"java", "java.lang", "acme", ""}) CHECK(image.moduleOf(package).empty());
  CHECK_FALSE(image.read("java.sql", "java/lang/Object.class"));
  CHECK_FALSE(image.read("java.base", "java/lang/Object"));

  const std::vector<std::string_view> modules = image.modules();
  const std::vector<Jimage::Entry> entries = image.list();
  CHECK(entries.size() > 20'000);
  CHECK(std::all_of(entries.begin(), entries.end(), [&](const Jimage::Entry& entry) {
    return image.contains(entry.module, entry.path) && std::binary_search(modules.begin(), modules.end(), entry.module);
  }));
}

TEST_CASE("A compressed image of jlink's gives the same classes") {
  const JdkHome linked = JdkHome::find(linkedHome());
  const JdkHome full = JdkHome::find(defaultJdk());
  CHECK(linked.feature == full.feature);
  const Jimage image(linked.image);
  CHECK(image.modules() == std::vector<std::string_view>{"java.base"});
  const std::optional<Bytes> string = image.read("java.base", "java/lang/String.class");
  REQUIRE(string);
  CHECK((string == Jimage(full.image).read("java.base", "java/lang/String.class")));
}

TEST_CASE("A damaged image gives its files or a typed error") {
  const TempFolder folder;
  const std::string whole = readFile(JdkHome::find(linkedHome()).image);
  CHECK_THROWS_WITH(Jimage(folder.write("text", std::string(100, 'x'))), containsText("not a JDK image"));
  CHECK_THROWS_WITH(Jimage(folder.write("no index", whole.substr(0, 1000))), containsText("cut short"));

  std::string damaged = whole.substr(0, 1 << 20);
  const Jimage intact(folder.write("no data", damaged));
  CHECK_THROWS_WITH(intact.read("java.base", "sun/util/PreHashedMap.class"), containsText("lies past its end"));

  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp): the same damage in every run
  for (int count = 0; count < 20'000; ++count)
    damaged[28 + random() % (damaged.size() - 28)] = static_cast<char>(random());
  const Jimage image(folder.write("damaged", damaged));
  int refusals = 0;
  for (const Jimage::Entry& entry : intact.list()) {
    try {
      image.read(entry.module, entry.path);
    } catch (const Error&) {
      ++refusals;
    }
  }
  CHECK(refusals > 0);
}

TEST_CASE("JDK 8 is known by its rt.jar, in a JDK or a JRE") {
  const TempFolder folder;
  folder.write("release", "JAVA_VERSION=\"1.8.0_392\"\r\n");
  const Texts jars{folder.write("jre/lib/rt.jar", ""), folder.write("jre/lib/jce.jar", "")};
  const JdkHome jdk = JdkHome::find(folder.path(GENERATE("", "jre")));
  CHECK(jdk.feature == 8);
  CHECK(jdk.version == "1.8.0_392");
  CHECK(jdk.home == folder.path("jre"));
  CHECK(jdk.bootJars == jars);
  CHECK(jdk.extensionFolder == folder.path("jre/lib/ext"));
}

TEST_CASE("The JDK is the one given, or JAVA_HOME's, or that of java on PATH") {
  const std::string home = JdkHome::find(defaultJdk()).home;
  const std::string& other = linkedHome();
  const TempFolder folder;
  fs::create_symlink(home + "/bin/java", folder.path("java"));
  const Variable path("PATH", "/nowhere:" + folder.path());
  const Variable unset("JAVA_HOME", "");
  CHECK(JdkHome::find("").home == home);
  const Variable set("JAVA_HOME", other);
  CHECK(JdkHome::find("").home == other);
  CHECK(JdkHome::find(home).home == home);
}

TEST_CASE("A missing JDK's error says where it was looked for") {
  const TempFolder folder;
  const Variable path("PATH", folder.path());
  const Variable unset("JAVA_HOME", "");
  CHECK_THROWS_WITH(JdkHome::find(""), containsText("no java on PATH (" + folder.path() + ")"));
  CHECK_THROWS_WITH(JdkHome::find(folder.path()), containsText("none of lib/modules"));
  const Variable stale("JAVA_HOME", "/nowhere");
  CHECK_THROWS_WITH(JdkHome::find(""), containsText("no JDK at /nowhere (from JAVA_HOME)"));
}

}  // namespace classload::test
