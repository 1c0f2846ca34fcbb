// What Java code learns of the process around it: its locale, its time zone and its limit on the size of files.

#include <classload/testing/sources.hpp>

#include <sys/resource.h>

#include <boost/filesystem/operations.hpp>

#include "base/scope_exit.hpp"
#include "jdk/guest.hpp"
#include "jdk/io/time_zone.hpp"
#include "support/catch.hpp"
#include "support/command.hpp"
#include "support/paths.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {
namespace {

std::shared_ptr<ByteSource> surroundingsClasses() {
  static const auto kClasses =
      testing::compileJava({{"Surroundings", readFile(sourcePath("test/jdk/Surroundings.java"))}});
  return kClasses;
}

TEST_CASE("growing a file past RLIMIT_FSIZE is an exception and no signal") {
  const std::string jdk = GENERATE(from_range(runnableJdks()));
  constexpr int kLimit = 1 << 20;
  const TempFolder folder;
  const std::string large = folder.write("large", std::string(std::size_t{2} * kLimit, 'x'));
  const Runtime runtime({.javaHome = jdk, .permissions = {.write = {folder.path()}}});
  const Class guest =
      UrlClassLoader::create("guest", runtime.systemLoader(), {surroundingsClasses()})->loadClass("Surroundings");

  rlimit before{};
  REQUIRE(::getrlimit(RLIMIT_FSIZE, &before) == 0);
  const auto grow = [&](const std::string& how) {
    // Only for this call, as the test's own output may go to a file.
    const rlimit lowered{kLimit, before.rlim_max};
    ::setrlimit(RLIMIT_FSIZE, &lowered);
    const vm::ScopeExit restore([&] { ::setrlimit(RLIMIT_FSIZE, &before); });
    return guest.callStatic<std::string>("grow", how, large, folder.path(how));
  };
  for (const char* how : {"stream", "random", "setLength", "channel", "gather", "position", "transferTo",
                          "transferFrom", "copy", "map"}) {
    CAPTURE(jdk, how);
    CHECK(grow(how) == "IOException");
  }
  CHECK(grow("store") == "InternalError");
}

TEST_CASE("the time zone is the one that a file links to or is a copy of") {
  const TempFolder root;
  const std::string paris = root.write("zoneinfo/Europe/Paris", "rules of Paris");
  root.write("zoneinfo/Europe/Sofia", "rules of Sofia");
  root.write("zoneinfo/posixrules", "rules of Paris");
  root.write("zoneinfo/posix/Asia/Tokyo", "rules of Tokyo");
  root.write("zoneinfo/Etc/Zulu", "no rules");
  root.write("zoneinfo/UTC", "no rules");
  const auto zoneOf = [&](const std::string& file) { return vm::zoneOfFile(file, root.path("zoneinfo")); };
  const auto linkTo = [&](const std::string& target, const char* name) {
    boost::filesystem::create_symlink(target, root.path(name));
    return root.path(name);
  };

  CHECK(zoneOf(linkTo(linkTo(paris, "link"), "link to link")) == "Europe/Paris");
  CHECK(zoneOf(linkTo(linkTo("Paris", "zoneinfo/Europe/Monaco"), "link to alias")) == "Europe/Monaco");
  CHECK(zoneOf(linkTo("zoneinfo//Etc/../Europe/Monaco", "untidy link")) == "Europe/Monaco");
  boost::filesystem::remove(root.path("zoneinfo/Europe/Monaco"));
  CHECK(zoneOf(root.write("copy", "rules of Paris")) == "Europe/Paris");
  CHECK(zoneOf(linkTo("copy", "link to copy")) == "Europe/Paris");
  CHECK(zoneOf(root.write("tokyo", "rules of Tokyo")) == "Asia/Tokyo");
  CHECK(zoneOf(root.write("universal", "no rules")) == "UTC");
  CHECK(zoneOf(root.write("unknown", "rules of Narnia")).empty());
  CHECK(zoneOf(root.path("missing")).empty());
}

TEST_CASE("the locales for display and for formats, and the encoding, are those that java finds") {
  const TempFolder root;
  // Only the names and the character sets matter, so each locale is made of the C library's own POSIX rules.
  for (const auto& [name, charset] : {std::pair{"de_DE.UTF-8", "UTF-8"},
                                      {"fr_CH.UTF-8", "UTF-8"},
                                      {"sr_RS@latin", "UTF-8"},
                                      {"nl_NL@euro", "ISO-8859-15"}}) {
    runCommand({{"localedef", "-c", "-i", "POSIX", "-f", charset, root.path(name)}});
    REQUIRE(boost::filesystem::exists(root.path(name) + "/LC_CTYPE"));
  }
  const std::string source = sourcePath("test/jdk/Surroundings.java");
  REQUIRE(runCommand({{defaultJdk() + "/bin/javac", "-d", root.path(), source}}).status == 0);

  using Variables = std::vector<std::string>;
  for (const std::string& jdk : runnableJdks()) {
    for (const Variables& given : {Variables{"LANG=de_DE.UTF-8", "LC_CTYPE=fr_CH.UTF-8"},
                                   Variables{"LANG=de_DE.UTF-8", "LC_MESSAGES=sr_RS@latin"},
                                   Variables{"LC_CTYPE=de_DE.UTF-8", "LC_ALL=nl_NL@euro"}}) {
      CAPTURE(jdk, given);
      Variables environment{"LOCPATH=" + root.path(), "LANG", "LC_ALL", "LC_CTYPE", "LC_MESSAGES"};
      environment.insert(environment.end(), given.begin(), given.end());
      const CommandResult expected = runCommand({{jdk + "/bin/java", "Surroundings"}, root.path(), environment});
      REQUIRE(expected.status == 0);
      CHECK(runCommand({{commandPath(), "run", "--java-home", jdk, "Surroundings"}, root.path(), environment}).out ==
            expected.out);
    }
  }
}

}  // namespace
}  // namespace classload::test
