#include <classload/testing/sources.hpp>

#include "support/catch.hpp"
#include "support/command.hpp"
#include "support/paths.hpp"
#include "support/temp_folder.hpp"
#include "support/web_server.hpp"
#include "support/zip_writer.hpp"

namespace classload::test {
namespace {

constexpr const char* kShowsItsOrigin = R"(public class Show {
  public static void main(String[] arguments) throws Exception {
    System.out.println("ran " + Show.class.getProtectionDomain().getCodeSource() + Show.class.getResource("Show.class"));
    System.out.println(System.getProperties());
    Class.forName("Missing");
  }
})";

/// A server that wants the password or the token "hush" for app.jar and for the lib.jar of its Class-Path.
struct GuardedServer {
  GuardedServer() {
    const std::optional<Bytes> show = testing::compileJava({{"Show", kShowsItsOrigin}})->read("Show.class");
    const Bytes app = testing::ClassBuilder("App").build();
    folder.write("app.jar", zipOf({{"META-INF/MANIFEST.MF", "Class-Path: lib.jar gone.jar\n"},
                                   {"App.class", std::string(app.text())}}));
    folder.write("lib.jar", zipOf({{"Show.class", std::string(show->text())}}));
  }

  std::string url(const std::string& path) const {
    return server.url(path + "?token=hush").insert(std::string_view("http://").size(), "me:hush@");
  }

  CommandResult classload(std::vector<std::string> words) const {
    words.insert(words.begin(), commandPath());
    return runCommand({.arguments = std::move(words), .folder = folder.path(), .environment = {"no_proxy=*"}});
  }

  TempFolder folder;
  WebServer server{folder.path()};
};

}  // namespace

TEST_CASE_METHOD(GuardedServer, "Nothing that the command prints or writes has a URL's password or token") {
  const std::string app = url("guarded/app.jar");
  std::string written;
  for (const std::vector<std::string>& words : std::vector<std::vector<std::string>>{
           {"run", "--location", app, "-verbose:class", "--trace", "trace.json", "Show"},
           {"run", "--location", url("error/app.jar"), "Show"},
           {"run", "-cp", app, "Show"},
           {"check", "--location", app, "--format", "json"},
           {"check", "--location", app, "--location", url("missing.jar"), "--write-baseline", "known.txt"},
           {"check", app},
           {"explain", "--location", app, "Show"},
           {"explain", "--loader", "name=plugin,path=" + app, "Show"},
           {"graph", "--location", app}}) {
    const CommandResult result = classload(words);
    written += result.out + result.err;
  }
  written += readFile(folder.path("trace.json")) + readFile(folder.path("known.txt"));
  CHECK_THAT(written, containsText("ran (" + server.url("guarded/lib.jar")));
  CHECK_THAT(written, !containsText("hush"));
}

TEST_CASE_METHOD(GuardedServer, "A baseline that names a dead URL with its query still accepts it") {
  folder.write("known.txt", "classload baseline 1\nDeadEntry " + server.url("missing.jar?token=old") + "\n");
  const std::vector<std::string> check{"check", "-cp",      "lib.jar",    "--stage",
                                       "load",  "--strict", "--location", url("missing.jar")};
  CHECK(classload(check).status == 1);
  std::vector<std::string> withBaseline = check;
  withBaseline.insert(withBaseline.end(), {"--baseline", "known.txt"});
  CHECK(classload(withBaseline).status == 0);
}

}  // namespace classload::test
