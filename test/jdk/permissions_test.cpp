#include <boost/filesystem/operations.hpp>
#include <cstdlib>

#include "jdk/guest.hpp"
#include "support/catch.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {
namespace {

namespace fs = boost::filesystem;

constexpr std::array kWaysToRead{"stream", "random", "nio", "url", "list", "nioList", "loader"};
constexpr std::array kWaysToChange{"stream", "random", "nio",  "create", "mkdir",   "nioMkdir", "delete", "nioDelete",
                                   "rename", "move",   "copy", "mode",   "nioMode", "time",     "nioTime"};

auto isRefused(const std::string& permission) { return containsText("needs the permission \"" + permission + '"'); }

/// A folder that may be granted, and one beside it whose name begins the same.
struct Folders {
  TempFolder root;
  std::string granted = root.path("data");
  std::string inside = root.write("data/file", "open");
  std::string secret = root.write("data-private/file", "secret");
  std::string jdk = GENERATE(from_range(runnableJdks()));
};

TEST_CASE_METHOD(Folders, "no file may be read by default, and the refusal names it") {
  const Guest guest(jdk);
  for (const char* how : kWaysToRead) {
    CAPTURE(jdk, how);
    CHECK_THAT(guest.failure("read", how, inside),
               containsText("SecurityException: reading " + granted) && containsText("needs the permission \"read\""));
  }
}

TEST_CASE_METHOD(Folders, "a file that may not be read passes for absent") {
  const Guest guest(jdk, {.permissions = {.read = {granted}}});
  CHECK(guest.call<std::string>("read", "exists", inside) == "true");
  CHECK(guest.call<std::string>("read", "exists", secret) == "false");
  CHECK(guest.call<std::string>("read", "length", secret) == "0");
  for (const char* how : {"size", "realPath"}) {
    CAPTURE(jdk, how);
    CHECK(guest.failure("read", how, inside).empty());
    CHECK(guest.failure("read", how, secret) == "java.nio.file.NoSuchFileException: " + secret);
  }
}

TEST_CASE_METHOD(Folders, "the permission to read covers a folder and nothing beside it") {
  const Guest guest(jdk, {.permissions = {.read = {granted}}});
  CHECK(guest.call<std::string>("read", "stream", inside) == "open");
  CHECK(guest.call<std::string>("read", "exists", granted + "/missing") == "false");
  for (const char* how : kWaysToRead) {
    CAPTURE(jdk, how);
    CHECK(guest.failure("read", how, inside).empty());
    CHECK_THAT(guest.failure("read", how, secret), containsText("SecurityException"));
  }
  CHECK_THAT(guest.failure("read", "list", granted), containsText("SecurityException"));
}

TEST_CASE_METHOD(Folders, "the permission to read changes nothing") {
  const Guest guest(jdk, {.permissions = {.read = {"/"}}});
  for (const char* how : kWaysToChange) {
    CAPTURE(jdk, how);
    CHECK_THAT(guest.failure("change", how, inside), containsText("needs the permission \"write\""));
  }
  guest.failure("change", "deleteOnClose", inside);
  CHECK(readFile(inside) == "open");
  CHECK_FALSE(fs::exists(granted + "/new"));
}

TEST_CASE_METHOD(Folders, "the permission to write covers a folder and nothing beside it") {
  const Guest guest(jdk, {.permissions = {.write = {granted}}});
  for (const char* how : kWaysToChange) {
    CAPTURE(jdk, how);
    CHECK(guest.failure("change", how, root.write(std::string("data/") + how + "/file", "old")).empty());
    CHECK_THAT(guest.failure("change", how, secret), containsText("SecurityException"));
  }
  CHECK(readFile(granted + "/nio/file") == "changed");
  CHECK(readFile(secret) == "secret");
}

TEST_CASE_METHOD(Folders, "neither dots nor links lead out of a granted folder") {
  fs::create_symlink(secret, granted + "/toFile");
  fs::create_symlink("../data-private", granted + "/toFolder");
  fs::create_symlink("../data-private/new", granted + "/dangling");
  fs::create_symlink("loop", granted + "/loop");
  const Guest guest(jdk, {.permissions = {.write = {granted}}});
  for (const char* way :
       {"/../data-private/file", "/toFile", "/toFolder/file", "/toFolder/../other", "/dangling", "/loop"}) {
    CAPTURE(jdk, way);
    CHECK_THAT(guest.failure("read", "stream", granted + way), isRefused("read"));
    CHECK_THAT(guest.failure("change", "nio", granted + way), isRefused("write"));
  }
  CHECK_THAT(guest.failure("deleteFrom", granted, "../data-private/file"), isRefused("write"));
  CHECK_THAT(guest.failure("link", true, granted + "/made", "../data-private/file"), isRefused("write"));
  CHECK_THAT(guest.failure("link", false, granted + "/made", secret), isRefused("write"));

  guest.call("link", true, granted + "/made", "file");
  CHECK(guest.call<std::string>("read", "nio", granted + "/toFolder/../data/made") == "open");
  guest.call("change", "nioDelete", granted + "/toFile");
  CHECK(readFile(secret) == "secret");
}

TEST_CASE_METHOD(Folders, "a folder may be granted through a link to it") {
  fs::create_symlink(granted, root.path("alias"));
  const Guest guest(jdk, {.permissions = {.read = {root.path("alias/")}}});
  CHECK(guest.call<std::string>("read", "nio", inside) == "open");
}

TEST_CASE_METHOD(Folders, "the locations of a host's loader may be read") {
  Guest guest(jdk);
  const auto loader = UrlClassLoader::create("plugin", guest.runtime().systemLoader(), {granted});
  REQUIRE(loader->getResource("file"));
  CHECK(guest.call<std::string>("read", "stream", inside) == "open");
  CHECK_THAT(guest.failure("change", "stream", inside), isRefused("write"));
  CHECK_THAT(guest.failure("read", "stream", secret), isRefused("read"));
}

TEST_CASE_METHOD(Folders, "the JDK's own services need no permission") {
  const Guest guest(jdk);
  CHECK(guest.call<std::string>("useTheJdk") == "1,5JPY");
  CHECK(guest.failure("read", "stream", jdk + "/conf/security/java.security").empty());
}

TEST_CASE_METHOD(Folders, "the environment needs its permission") {
  const Guest denied(jdk);
  CHECK_FALSE(denied.call<std::optional<std::string>>("variable", "PATH"));
  CHECK(denied.call<std::string>("variableThroughTheJdk", "PATH").empty());
  CHECK(denied.call<int>("askCompilerForVersion") == 0);
  for (const char* how : {"variables", "variablesOfAProcess"}) CHECK(denied.call<int>(how) == 0);
  const Guest allowed(jdk, {.permissions = {.environment = true}});
  CHECK(allowed.call<std::string>("variable", "PATH") == std::getenv("PATH"));
}

TEST_CASE_METHOD(Folders, "sun.misc.Unsafe needs its permission for the JDK's classes, however it is reached") {
  const Guest denied(jdk);
  const Guest allowed(jdk, {.permissions = {.unsafe = true}});
  for (const char* how : {"field", "constructor", "lookup", "factory"}) {
    CAPTURE(jdk, how);
    CHECK_THAT(denied.failure("reachUnsafe", how), isRefused("unsafe"));
    CHECK(allowed.failure("reachUnsafe", how).empty());
  }
}

}  // namespace
}  // namespace classload::test
