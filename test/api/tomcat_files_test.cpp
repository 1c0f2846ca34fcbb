#include <filesystem>

#include "api/fixtures.hpp"
#include "support/temp_folder.hpp"
#include "support/zip_writer.hpp"

namespace classload::test {
namespace {

/// A base folder whose copies of the resource "who" say where they lie.
struct TomcatSite : TempFolder {
  void jar(const std::string& file, const std::string& text) const { write(file, zipOf({{"who", text}})); }
  void application(const std::string& folder) const { write(folder + "/WEB-INF/classes/who", folder); }
  TomcatTree open(const TomcatOptions& options = {}) const {
    return TomcatTree::open(runtime.systemLoader(), path(), options);
  }

  CoreRuntime runtime;
};

Texts whoIn(ClassLoader& loader, const std::string& resource = "who") {
  Texts texts;
  for (const Bytes& each : loader.getResources(resource)) texts.emplace_back(each.text());
  return texts;
}

/// "name: who" for each application.
Texts applicationsOf(const TomcatTree& tree) {
  Texts found;
  for (const auto& [name, loader] : tree.webapps) found.push_back(name + ": " + whoIn(*loader).at(0));
  return found;
}

TEST_CASE("An XML file over the limit is refused by its size, before it is read") {
  const TomcatSite site;
  site.write("webapps/packed.war", zipOf({{.name = "META-INF/context.xml", .statedSize = 400'000'000}}));
  site.write("conf/Catalina/localhost/including.xml",
             "<!DOCTYPE Context [<!ENTITY more SYSTEM 'more.txt'>]><Context>&more;</Context>");
  for (const char* file : {"webapps/folder/META-INF/context.xml", "conf/Catalina/localhost/described.xml",
                           "conf/Catalina/localhost/more.txt"}) {
    std::filesystem::resize_file(site.write(file, ""), std::uintmax_t{3} << 30);
  }
  const TomcatTree tree = site.open();
  for (const char* name : {"packed", "including", "folder", "described"}) {
    CHECK_THAT(tree.failedWebapps.at(name), containsText("over the limit of 16 MiB for XML"));
  }
}

TEST_CASE("Tomcat's start-up jars come first, and the base may replace tomcat-juli.jar") {
  const TomcatSite site;
  for (const char* jar : {"home/bin/bootstrap.jar", "home/bin/tomcat-juli.jar", "home/lib/a.jar"}) site.jar(jar, jar);
  const TomcatTree tree = site.open({.home = site.path("home")});
  CHECK(whoIn(*tree.common) == Texts{"home/bin/bootstrap.jar", "home/bin/tomcat-juli.jar", "home/lib/a.jar"});
  CHECK(tree.warnings.empty());
  site.jar("bin/tomcat-juli.jar", "own");
  CHECK(whoIn(*site.open({.properties = {{"catalina.home", site.path("home")}}}).common).at(1) == "own");

  CHECK_THAT(site.open().warnings.at(0), containsText("CATALINA_HOME is not set"));
  CHECK_THROWS_WITH(site.open({.home = site.path("absent")}), containsText("absent is no folder"));
}

TEST_CASE("catalina.properties is ISO-8859-1, and takes system properties") {
  const TomcatSite site;
  site.write("conf/catalina.properties", "own=file\ncommon.loader=caf\xE9,${list},${own},${unset}\n");
  const TomcatTree tree = site.open({.properties = {{"list", "a,b"}, {"own", "flag"}, {"shared.loader", "c"}}});
  CHECK(tree.common->locations() == Texts{"café", "a", "b", "file", "${unset}"});
  CHECK(tree.shared == tree.common);
  CHECK(tree.warnings == Texts{"common.loader needs the system property unset, which is not set"});

  site.write("conf/other.properties", "\xEF\xBB\xBF# a comment\ncommon.loader=other");
  CHECK(site.open({.properties = {{"catalina.config", "other.properties"}}}).common->locations() == Texts{"other"});
  site.write("conf/catalina.properties",
             "\xEF\xBB\xBF"
             "common.loader=lost");
  CHECK_THROWS_WITH(site.open(), containsText("byte order mark"));
}

TEST_CASE("common.loader takes plain jars and folders only") {
  const TomcatSite site;
  site.jar("a.zip", "zip");
  site.jar("lib/a.jar", "wildcard");
  site.write("boot.jar", zipOf({{"who", "root"}, {"BOOT-INF/classes/who", "nested"}}));
  site.application("folder");
  site.write("conf/catalina.properties",
             "common.loader=${catalina.base}/a.zip,${catalina.base}/lib/*,"
             "${catalina.base}/boot.jar,${catalina.base}/folder");
  CHECK(whoIn(*site.open().common) == Texts{"root"});
}

TEST_CASE("a bad context file fails its own application only") {
  const TomcatSite site;
  site.application("webapps/good");
  site.application("webapps/bad");
  const auto [content, reason] = GENERATE(table<std::string, std::string>(
      {{"<Context>\n<Loader></Context>", "malformed at line 2"},
       {"", "malformed at line 1"},
       {"<context/>", "where <Context> must be"},
       {"<?xml version='1.0' encoding='none'?><Context/>", "unknown encoding none"},
       {"<Context><Resources><PreResources className='a.B'/></Resources></Context>", "className=\"a.B\""}}));
  site.write(GENERATE("webapps/bad/META-INF/context.xml", "conf/Catalina/localhost/bad.xml"), content);
  const TomcatTree tree = site.open();
  CHECK(applicationsOf(tree) == Texts{"good: webapps/good"});
  CHECK_THAT(tree.failedWebapps.at("bad"), containsText(reason));
}

TEST_CASE("an application's own context file takes in no other file") {
  const TomcatSite site;
  site.write("webapps/shop/META-INF/part.xml", "<Loader/>");
  site.write("webapps/shop/META-INF/context.xml",
             "<!DOCTYPE Context [<!ENTITY e SYSTEM 'part.xml'>]><Context>&e;</Context>");
  CHECK_THAT(site.open().failedWebapps.at("shop"), containsText("only a file of conf/"));
}

TEST_CASE("a context file is read in the encoding that it declares") {
  const TomcatSite site;
  site.application("é€");
  const std::u16string wide = u"\uFEFF<?xml version='1.0' encoding='UTF-16'?><Context docBase='../é€'/>";
  site.write("conf/Catalina/localhost/wide.xml",
             std::string(reinterpret_cast<const char*>(wide.data()), 2 * wide.size()));
  site.write("conf/Catalina/localhost/windows.xml",
             "<?xml version='1.0' encoding='windows-1252'?><Context docBase='${catalina.base}/${none:-\xE9}\x80'/>");
  site.write("webapps/.keep", "");
  CHECK(applicationsOf(site.open()) == Texts{"wide: é€", "windows: é€"});
}

TEST_CASE("server.xml gives the hosts, their folders and their contexts") {
  const TomcatSite site;
  for (const char* folder :
       {"apps/shop", "apps/old", "apps/WEB-INF", "away", "webapps/unused", "others/shop", "others/x"}) {
    site.application(folder);
  }
  site.write("conf/hosts.xml", "<Host name='other' appBase='others' deployIgnore='x|y'/>");
  site.write("conf/server.xml", R"(<!DOCTYPE Server [<!ENTITY hosts SYSTEM "hosts.xml">]>
    <Server><Service><Engine name="Main" defaultHost="www">&hosts;
      <Host name="www" appBase="${apps}"><Context path="" docBase="../away"/><Context path="/a/b" docBase="shop"/>
        <Context path="/gone" docBase="nowhere"/></Host>
    </Engine></Service></Server>)");
  site.write("conf/Main/www/old.xml", "<Context docBase='shop'/>");
  const TomcatTree tree = site.open({.properties = {{"apps", "apps"}}});
  CHECK(applicationsOf(tree) ==
        Texts{"ROOT: away", "a#b: apps/shop", "old: apps/old", "other/shop: others/shop", "shop: apps/shop"});
  CHECK_THAT(tree.failedWebapps.at("gone"), containsText("nowhere does not exist"));
}

TEST_CASE("a WAR replaces the folder that Tomcat unpacked from an earlier one") {
  const TomcatSite site;
  site.application("webapps/shop");
  const std::string war = site.write("webapps/shop.war", zipOf({{"WEB-INF/classes/who", "war"}}));
  CHECK(applicationsOf(site.open()) == Texts{"shop: webapps/shop"});
  const std::string mark = site.write("webapps/shop/META-INF/war-tracker", "");
  std::filesystem::last_write_time(mark, std::filesystem::last_write_time(war));
  CHECK(applicationsOf(site.open()) == Texts{"shop: webapps/shop"});
  std::filesystem::last_write_time(mark, std::filesystem::last_write_time(war) - std::chrono::hours(1));
  CHECK(applicationsOf(site.open()) == Texts{"shop: war"});
}

TEST_CASE("resource sets are searched around an application's own classes and jars") {
  const TomcatSite site;
  const std::vector<ZipEntry> own{{"WEB-INF/classes/who", "classes"},
                                  {"WEB-INF/lib/hidden.jar", zipOf({{"who", "hidden"}})},
                                  {"WEB-INF/lib/own.jar", zipOf({{"who", "own jar"}})}};
  site.write("shop.war", zipOf(own));
  site.write("shop/WEB-INF/classes/who", "classes");
  site.jar("shop/WEB-INF/lib/hidden.jar", "hidden");
  site.jar("shop/WEB-INF/lib/own.jar", "own jar");
  site.write("pre/who", "pre");
  site.write("post/inner/who", "post");
  site.jar("libs/hidden.jar", "pre jar");
  site.jar("one.jar", "one");
  site.jar("set.jar", "jar set");
  const auto set = [&](const std::string& stage, const std::string& kind, const std::string& base,
                       const std::string& mount) {
    return "<" + stage + "Resources className='org.apache.catalina.webresources." + kind + "ResourceSet' base='" +
           site.path(base) + "' webAppMount='/WEB-INF/" + mount +
           (base == "post" ? "' internalPath='/inner'/>" : "'/>");
  };
  site.write("conf/Catalina/localhost/shop.xml",
             "<Context docBase='" + site.path(GENERATE("shop", "shop.war")) + "'><Resources>" +
                 set("Post", "Dir", "post", "classes") + set("Post", "File", "one.jar", "lib/one.jar") +
                 set("Post", "File", "one.jar", "lib/renamed.jar") + set("Jar", "Jar", "set.jar", "classes") +
                 set("Pre", "Dir", "pre", "classes") + set("Pre", "Dir", "libs", "lib") +
                 set("Pre", "Dir", "pre", "classes/deep") + set("Post", "File", "post/inner/who", "classes/deep/who") +
                 "</Resources></Context>");
  const TomcatTree tree = site.open();
  CHECK(whoIn(*tree.webapps.at("shop")) == Texts{"pre", "classes", "pre jar", "own jar", "one", "jar set", "post"});
  CHECK(whoIn(*tree.webapps.at("shop"), "deep/who") == Texts{"pre", "post"});
}

TEST_CASE("Tomcat 9 keeps javax.servlet to itself, and Tomcat 10 jakarta.servlet") {
  const TomcatSite site;
  const std::string root = GENERATE("javax", "jakarta");
  site.write("lib/" + root + "/servlet/Servlet.class", ClassBuilder(root + ".servlet.Servlet").build().span());
  for (const std::string name : {"javax.servlet.X", "jakarta.servlet.X", "javax.servlet.jsp.jstl.X"}) {
    for (const char* folder : {"lib/", "webapps/shop/WEB-INF/classes/"})
      site.write(folder + classFilePath(name), ClassBuilder(name).build().span());
  }
  const TomcatTree tree = site.open();
  const auto definerOf = [&](const char* name) { return tree.webapps.at("shop")->loadClass(name).loader()->name(); };
  CHECK(definerOf("javax.servlet.X") == (root == "javax" ? "common" : "shop"));
  CHECK(definerOf("jakarta.servlet.X") == (root == "javax" ? "shop" : "common"));
  CHECK(definerOf("javax.servlet.jsp.jstl.X") == "shop");
}

TEST_CASE("a winner that depends on the order of WEB-INF/lib is marked") {
  const TomcatSite site;
  const auto classOf = [](const char* name, const char* field) {
    return std::string(ClassBuilder(name).field(field, "I").build().text());
  };
  const std::string first = zipOf({{"p/A.class", classOf("p.A", "a")}, {"p/B.class", classOf("p.B", "a")}});
  const std::string second = zipOf({{"p/A.class", classOf("p.A", "b")}});
  site.write("webapps/folder/WEB-INF/lib/a.jar", first);
  site.write("webapps/folder/WEB-INF/lib/b.jar", second);
  site.write("webapps/folder/WEB-INF/classes/p/B.class", classOf("p.B", "b"));
  site.write("webapps/packed.war", zipOf({{"WEB-INF/lib/a.jar", first},
                                          {"WEB-INF/lib/b.jar", second},
                                          {"WEB-INF/classes/p/B.class", classOf("p.B", "b")}}));
  const TomcatTree tree = site.open();
  const LoaderPtr loader = tree.webapps.at(GENERATE("folder", "packed"));
  CHECK(explain(*loader, "p.A").shadowed.at(0).dependsOnOrder);
  CHECK_FALSE(explain(*loader, "p.B").shadowed.at(0).dependsOnOrder);
  Texts marked;
  for (const Finding& finding : check({loader}).findings) {
    if (finding.notes.back().label == "order") marked.push_back(finding.subject);
  }
  CHECK(marked == Texts{"p.A"});
}

}  // namespace
}  // namespace classload::test
