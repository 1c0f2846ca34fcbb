#include <algorithm>
#include <filesystem>

#include "api/fixtures.hpp"
#include "support/command.hpp"
#include "support/paths.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {
namespace {

std::string resourceFor(std::string name) {
  std::replace(name.begin(), name.end(), '.', '/');
  return name + ".txt";
}

/// A Tomcat base folder whose classes and resources say where they lie.
class Base : public TempFolder {
 public:
  Base() {
    write("conf/catalina.properties",
          "# As Tomcat ships it, with Windows' line ends.\r\n"
          "common.loader=\"${catalina.base}/lib\",\\\r\n  \"${catalina.base}/lib/*.jar\"\r\n"
          "server.loader=\r\n"
          "shared.loader = ${catalina.base}/shared\r\n");
  }

  void fill(const std::string& folder, const std::string& owner, const Texts& names) const {
    for (const std::string& name : names) {
      write(folder + "/" + classFilePath(name), ClassBuilder(name).constant("OWNER", owner).build().span());
      write(folder + "/" + resourceFor(name), owner);
    }
  }

  void pack(const std::string& folder, const std::string& archive) const {
    REQUIRE(runCommand({{"zip", "-qr", path(archive), "."}, path(folder)}).status == 0);
  }
};

std::string ownerOf(ClassLoader& loader, const std::string& name) {
  const std::optional<Class> type = loader.tryLoadClass(name);
  if (!type) return "none";
  return type->origin().starts_with("jrt:") ? "jdk" : type->peekStatic<std::string>("OWNER");
}

TEST_CASE("a Tomcat tree defines each class where Tomcat's own loaders do") {
  const Texts everywhere{"lib.Everywhere",
                         "javax.sql.DataSource",
                         "javax.websocket.X",
                         "javax.servlet.X",
                         "jakarta.servlet.X",
                         "jakarta.servlet.jsp.jstl.X",
                         "jakarta.el.X",
                         "jakarta.annotation.X",
                         "jakarta.websocket.X",
                         "jakarta.security.auth.message.X",
                         "jakarta.mail.X",
                         "org.apache.catalina.X",
                         "org.apache.coyote.X",
                         "org.apache.el.X",
                         "org.apache.jasper.X",
                         "org.apache.juli.X",
                         "org.apache.naming.X",
                         "org.apache.tomcat.X",
                         "org.apache.tomcat.jdbc.X",
                         "org.apache.commons.X",
                         "org.apache.elk.X"};
  const Base base;
  base.fill("parts/common", "common", everywhere);
  base.fill("parts/common", "common", {"lib.CommonJar", "lib.CommonTwice", "lib.CommonAndShared"});
  base.fill("lib", "common-folder", {"lib.CommonTwice"});
  base.pack("parts/common", "lib/common.jar");
  base.fill("shared", "shared", {"lib.Everywhere", "lib.CommonAndShared", "lib.SharedAndJar"});
  base.fill("parts/jar", "jar", {"lib.Everywhere", "lib.SharedAndJar", "lib.JarOnly", "jakarta.servlet.OwnOnly"});
  base.fill("webapps/folder/WEB-INF/classes", "classes", everywhere);
  base.write("webapps/folder/WEB-INF/lib/notes.txt", "");
  base.pack("parts/jar", "webapps/folder/WEB-INF/lib/own.jar");
  base.fill("parts/upper", "upper", {"lib.Upper"});
  base.pack("parts/upper", "webapps/folder/WEB-INF/lib/UPPER.JAR");
  base.pack("webapps/folder", "webapps/packed.war");

  Texts names{"lib.Upper",        "lib.CommonJar", "lib.CommonTwice",         "lib.CommonAndShared",
              "lib.SharedAndJar", "lib.JarOnly",   "jakarta.servlet.OwnOnly", "lib.Absent"};
  names.insert(names.end(), everywhere.begin(), everywhere.end());

  std::string jars;
  for (const char* jar :
       {"catalina", "juli", "util", "servlet-api", "api", "coyote", "util-scan", "annotations-api", "jaspic-api"}) {
    jars += std::string("/usr/share/java/tomcat10-") + jar + ".jar:";
  }
  Command real{{defaultJdk() + "/bin/java", "-XX:TieredStopAtLevel=1", "-cp", jars,
                sourcePath("test/api/tomcat/WhoDefines.java"), base.path()}};
  real.arguments.insert(real.arguments.end(), names.begin(), names.end());
  const CommandResult expected = runCommand(real);
  INFO(expected.err);
  REQUIRE(expected.status == 0);

  const Runtime runtime{{.core = Core::Jdk}};
  std::string answers;
  for (const bool delegate : {false, true}) {
    const TomcatTree tree = TomcatTree::open(runtime.systemLoader(), base.path(), {.delegate = delegate});
    for (const char* application : {"folder", "packed"}) {
      ClassLoader& loader = *tree.webapps.at(application);
      for (const std::string& name : names) {
        const Bytes resource = loader.getResource(resourceFor(name)).value_or(Bytes::copyOf("none"));
        answers += name + " " + ownerOf(loader, name) + " " + std::string(resource.text()) + "\n";
      }
    }
  }
  CHECK(answers == expected.out);
}

TEST_CASE("a loader whose property is empty is its parent, and the server's classes are hidden from applications") {
  const CoreRuntime runtime;
  const Base base;
  base.fill("server", "server", {"lib.Internal"});
  base.fill("webapps/ROOT/WEB-INF/classes", "classes", {"lib.Page"});
  TomcatTree tree = TomcatTree::open(runtime.systemLoader(), base.path());
  CHECK(tree.server == tree.common);
  CHECK(tree.webapps.at("ROOT")->getParent() == tree.shared);

  base.write("conf/catalina.properties", "server.loader=${catalina.home}/server");
  tree = TomcatTree::open(runtime.systemLoader(), base.path());
  CHECK(tree.shared == runtime.systemLoader());
  CHECK(ownerOf(*tree.server, "lib.Internal") == "server");
  CHECK(ownerOf(*tree.webapps.at("ROOT"), "lib.Internal") == "none");
}

TEST_CASE("an application sees neither a launcher, nor provided jars, nor what its jars' manifests name") {
  const CoreRuntime runtime;
  const Base base;
  base.fill("parts/extra", "extra", {"lib.Extra"});
  base.write("parts/jar/META-INF/MANIFEST.MF", "Class-Path: ../lib-provided/extra.jar\n");
  base.fill("webapps/folder", "launcher", {"lib.Page"});
  base.fill("webapps/folder/WEB-INF/classes", "classes", {"lib.Page"});
  base.write("webapps/folder/META-INF/MANIFEST.MF", "Main-Class: lib.Page\nStart-Class: lib.Page\n");
  for (const std::string folder : {"lib", "lib-provided"})
    base.write("webapps/folder/WEB-INF/" + folder + "/.keep", "");
  base.pack("parts/jar", "webapps/folder/WEB-INF/lib/own.jar");
  base.pack("parts/extra", "webapps/folder/WEB-INF/lib-provided/extra.jar");
  base.pack("webapps/folder", "webapps/packed.war");
  const TomcatTree tree = TomcatTree::open(runtime.systemLoader(), base.path());
  for (const char* application : {"folder", "packed"}) {
    CHECK(ownerOf(*tree.webapps.at(application), "lib.Page") == "classes");
    CHECK(ownerOf(*tree.webapps.at(application), "lib.Extra") == "none");
  }
}

TEST_CASE("catalina.properties is read as java.util.Properties does") {
  const CoreRuntime runtime;
  const Base base;
  const auto commonOf = [&](const std::string& properties) {
    base.write("conf/catalina.properties", properties);
    return TomcatTree::open(runtime.systemLoader(), base.path()).common->locations();
  };
  CHECK(commonOf("# a comment \\\rcommon.loader : a,\\\r  b\rserver.loader=c") == Texts{"a", "b"});
  CHECK(commonOf("common.loader=caf\\u00e9\\ \\ud83d\\ude00,a\\\\b") == Texts{"café 😀", "a\\b"});
  CHECK_THROWS_WITH(commonOf("common.loader=C:\\users"), containsText("malformed escape: \\users"));
}

TEST_CASE("the delegate switch and docBase come from the context files") {
  const CoreRuntime runtime;
  const Base base;
  base.fill("shared", "shared", {"lib.A"});
  for (const char* folder : {"webapps/plain", "webapps/own", "elsewhere"})
    base.fill(std::string(folder) + "/WEB-INF/classes", "classes", {"lib.A"});
  base.write("conf/context.xml", "\xEF\xBB\xBF<?xml version='1.0'?><Context><Loader delegate=\"true\"/></Context>");
  base.write("webapps/own/META-INF/context.xml",
             "<Context><!-- <Loader delegate='true'/> --><Loader delegate='false'/></Context>");
  base.write("conf/Catalina/localhost/moved.xml",
             "<Context docBase='${catalina.base}/elsewhere'><Loader delegate='false'/></Context>");
  const TomcatTree tree = TomcatTree::open(runtime.systemLoader(), std::filesystem::relative(base.path()));
  CHECK(ownerOf(*tree.webapps.at("plain"), "lib.A") == "shared");
  CHECK(ownerOf(*tree.webapps.at("own"), "lib.A") == "classes");
  CHECK(ownerOf(*tree.webapps.at("moved"), "lib.A") == "classes");

  base.write("conf/context.xml", "<Context");
  CHECK_THROWS_WITH(TomcatTree::open(runtime.systemLoader(), base.path()), containsText("conf/context.xml"));
  CHECK_THROWS_WITH(TomcatTree::open(runtime.systemLoader(), base.path("absent")), containsText("no folder"));
}

}  // namespace
}  // namespace classload::test
