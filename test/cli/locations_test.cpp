#include <classload/testing/class_builder.hpp>

#include "support/catch.hpp"
#include "support/command.hpp"
#include "support/paths.hpp"
#include "support/temp_folder.hpp"
#include "support/web_server.hpp"

namespace classload::test {
namespace {

using Words = std::vector<std::string>;

/// A folder with shop/Cart.class, which shop.jar holds too.
struct Shop {
  Shop() {
    folder.write("shop/Cart.class", testing::ClassBuilder("shop.Cart").build().span());
    tool({"zip", "-q", "shop.jar", "shop/Cart.class"});
  }

  void tool(Words arguments) const {
    const CommandResult result = runCommand({.arguments = std::move(arguments), .folder = folder.path()});
    INFO(result.out + result.err);
    REQUIRE(result.status == 0);
  }

  /// All that `check` prints.
  std::string check(Words flags) const {
    flags.insert(flags.begin(), {commandPath(), "check", "--stage", "load", "--format", "tsv"});
    const CommandResult result = runCommand(
        {.arguments = std::move(flags), .folder = folder.path(), .environment = {"no_proxy=*", "CLASSPATH"}});
    return result.out + result.err;
  }

  TempFolder folder;
  std::string loads = "shop.Cart\tok\n";
};

}  // namespace

TEST_CASE_METHOD(Shop, "--location takes URLs, SQLite Archives and class files") {
  const WebServer server(folder.path());
  tool({"sqlite3", "-Acf", "shop.sqlar", "shop"});
  for (const std::string& location :
       Words{server.url("to?/shop.jar"), server.url("shop/Cart.class"), "sqlite:shop.sqlar", "shop/Cart.class",
             "jar:file:" + folder.path("shop.jar!/")}) {
    CAPTURE(location);
    CHECK(check({"--location", location}) == loads);
  }
  CHECK_THAT(check({"--location", server.url("error/shop.jar")}), containsText("the server answered 500"));
  CHECK_THAT(check({"--location", server.url("shop/")}), containsText("no class to check"));
}

TEST_CASE_METHOD(Shop, "--key-file reads what encrypt wrote") {
  folder.write("key", std::string(32, 'k'));
  folder.write("other", std::string(32, 'o'));
  tool({commandPath(), "encrypt", "shop.jar", "secret.jar", "--key-file", "key"});
  CHECK(check({"-cp", "secret.jar", "--key-file", "key"}) == loads);
  CHECK_THAT(check({"-cp", "secret.jar", "--key-file", "other"}), containsText("wrong key"));
  CHECK_THAT(check({"-cp", "secret.jar"}), containsText("encrypted, and no key was given"));
}

TEST_CASE_METHOD(Shop, "encrypt does not overwrite its input or its key") {
  const std::string output = GENERATE("./shop.jar", "./key");
  folder.write("key", std::string(32, 'k'));
  const Words arguments{commandPath(), "encrypt", "shop.jar", output, "--key-file", "key"};
  CHECK(runCommand({.arguments = arguments, .folder = folder.path()}).status == 2);
  CHECK(check({"-cp", "shop.jar", "--key-file", "key"}) == loads);
}

TEST_CASE_METHOD(Shop, "The command checks signatures") {
  const std::string tools = defaultJdk() + "/bin/";
  tool({tools + "keytool", "-genkeypair", "-keystore", "keys", "-storepass", "password", "-alias", "maker", "-keyalg",
        "EC", "-dname", "CN=Maker"});
  tool({tools + "jarsigner", "-keystore", "keys", "-storepass", "password", "shop.jar", "maker"});
  CHECK(check({"-cp", "shop.jar"}) == loads);
  folder.write("shop/Cart.class", testing::ClassBuilder("shop.Cart").field("added", "I").build().span());
  tool({"zip", "-q", "shop.jar", "shop/Cart.class"});
  CHECK_THAT(check({"-cp", "shop.jar"}), containsText("shop.Cart\tjava.lang.SecurityException\t") &&
                                             containsText("digest error for shop/Cart.class"));
}

TEST_CASE_METHOD(Shop, "A folder of a signed and encrypted jar is an empty resource, as in the plain jar") {
  const std::string tools = defaultJdk() + "/bin/";
  folder.write("key", std::string(32, 'k'));
  folder.write("Main.java", R"(public class Main {
    public static void main(String[] arguments) throws Exception {
      System.out.println(Main.class.getResourceAsStream("/shop").read());
    }
  })");
  tool({tools + "javac", "-d", "classes", "Main.java"});
  tool({"zip", "-q", "shop.jar", "shop"});
  tool({tools + "keytool", "-genkeypair", "-keystore", "keys", "-storepass", "password", "-alias", "maker", "-keyalg",
        "EC", "-dname", "CN=Maker"});
  tool({tools + "jarsigner", "-keystore", "keys", "-storepass", "password", "shop.jar", "maker"});
  tool({commandPath(), "encrypt", "shop.jar", "secret.jar", "--key-file", "key"});
  for (const char* path : {"classes:shop.jar", "classes:secret.jar"}) {
    const Words arguments{commandPath(), "run", "--key-file", "key", "-cp", path, "Main"};
    CHECK(runCommand({.arguments = arguments, .folder = folder.path()}).out == "-1\n");
  }
}

TEST_CASE("The command starts without libcurl") {
  const CommandResult libraries = runCommand({.arguments = {"ldd", commandPath()}});
  CHECK_THAT(libraries.out, containsText("libc.so") && !containsText("libcurl"));
}

}  // namespace classload::test
