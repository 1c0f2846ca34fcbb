#include "fixtures.hpp"
#include "support/catch.hpp"

namespace classload::test {
namespace {

vm::SearchPath::Options withProperty(const std::string& name, const std::string& value) {
  return {.jars = vm::JarSettings::from({{name, value}})};
}

Location jarHolding(const std::vector<ZipEntry>& entries) {
  return openBytes(Bytes::copyOf(zipOf(entries)), "test.jar");
}

}  // namespace

TEST_CASE("Properties choose the version of a multi-release jar") {
  const ClassPath path{jarHolding({manifestOf("Multi-Release: true\n"),
                                   {"who", "base"},
                                   {"META-INF/versions/9/who", "9"},
                                   {"META-INF/versions/11/who", "11"},
                                   {"META-INF/versions/21/who", "21"}})};
  const auto whoWith = [&](const char* name, const char* value) {
    return textOf(vm::SearchPath(path, withProperty(name, value)), "who");
  };
  CHECK(whoWith("jdk.util.jar.enableMultiRelease", "false") == "base");
  CHECK(whoWith("jdk.util.jar.enableMultiRelease", "force") == "11");
  CHECK(whoWith("jdk.util.jar.version", "8") == "base");
  CHECK(whoWith("jdk.util.jar.version", "10") == "9");
  CHECK(whoWith("jdk.util.jar.version", "21") == "11");
  CHECK_THROWS_WITH(whoWith("jdk.util.jar.version", "1.8"), containsText("must be a number"));
}

TEST_CASE("A property lets a Class-Path name any URL") {
  const TempFolder folder;
  const auto open = [](const std::string& url) { return openBytes(Bytes::copyOf(zipOf({{"who", "far"}})), url); };
  const ClassPath path =
      ClassPath{folder.write("a.jar", zipOf({manifestOf("Class-Path: vault://store/b.jar\n")}))}.with({.open = open});
  CHECK(textOf(vm::SearchPath(path, {}), "who") == kAbsent);
  CHECK(textOf(vm::SearchPath(path, withProperty("jdk.net.URLClassPath.disableClassPathURLCheck", "true")), "who") ==
        "far");
}

TEST_CASE("No later copy stands in for a file of an encrypted jar that has no key") {
  const vm::SearchPath searched({jarHolding({{"META-INF/classload-encryption", "header"}, {"who", "sealed"}}),
                                 jarHolding({{"who", "older"}, {"other", "plain"}})},
                                {});
  CHECK_THROWS_WITH(searched.find("who"), containsText("no key was given"));
  CHECK_THROWS_WITH(searched.locate("who"), containsText("no key was given"));
  CHECK(textOf(searched, "other") == "plain");
}

}  // namespace classload::test
