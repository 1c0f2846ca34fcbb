#include <classload/errors.hpp>
#include <classload/testing/sources.hpp>

#include <future>

#include "support/catch.hpp"
#include "support/temp_folder.hpp"
#include "support/variable.hpp"

namespace classload::testing {
namespace {

using test::containsText;
using Paths = std::vector<std::string>;

/// Points compileJava() at an empty cache.
class FreshCache {
 public:
  Paths files() const { return DirectorySource(folder_.path()).list().value(); }
  const test::TempFolder& folder() const { return folder_; }

 private:
  test::TempFolder folder_;
  test::Variable variable_{"XDG_CACHE_HOME", folder_.path()};
};

TEST_CASE("compileJava gives every class of its files, compiled against other sources") {
  const auto compiled =
      compileJava({{"t.A", "package t; public class A extends lib.Base { class Inner {} }"}},
                  {.classPath = {sourceOf({ClassBuilder("lib.Base")})}, .flags = {"--release", "11"}});
  CHECK(compiled->list() == Paths{"t/A$Inner.class", "t/A.class"});
  CHECK(compiled->read("t/A.class").value().span()[7] == 55);
}

TEST_CASE("compileJava puts the compiler's messages in its error, and caches no failure") {
  const FreshCache cache;
  CHECK_THROWS_WITH(compileJava({{"t.A", "package t;\npublic class A { Missing field; }"}}),
                    containsText("t/A.java:2") && containsText("Missing"));
  CHECK(cache.files().empty());
}

TEST_CASE("compileJava runs javac only for input that it has not seen") {
  const FreshCache cache;
  compileJava({{"A", "class A {}"}});
  REQUIRE(cache.files().size() == 1);
  cache.folder().write(cache.files()[0], "from the cache");

  CHECK(compileJava({{"A", "class A {}"}})->read("A.class").value().text() == "from the cache");
  CHECK(compileJava({{"A", "class A { int n; }"}})->read("A.class").value().text().starts_with("\xCA\xFE"));
}

TEST_CASE("FaultySource counts reads, and fails on a path until it is repaired") {
  FaultySource source(sourceOf({ClassBuilder("A"), ClassBuilder("B")}));
  source.failOn("A.class", "disk on fire");
  CHECK_THROWS_AS(source.read("A.class"), SourceError);
  CHECK_THROWS_WITH(source.read("A.class"), "cannot read A.class from memory: disk on fire");
  CHECK(source.read("B.class"));
  CHECK_FALSE(source.read("C.class"));
  source.repair();
  CHECK(source.read("A.class"));
  CHECK(source.reads() == Paths{"A.class", "A.class", "B.class", "C.class", "A.class"});
  CHECK(source.readCount("A.class") == 3);
}

TEST_CASE("FaultySource holds the readers of a path until it is released") {
  FaultySource source(sourceOf({ClassBuilder("A"), ClassBuilder("B")}));
  source.blockOn("A.class");
  const auto read = [&] { return source.read("A.class"); };
  auto first = std::async(std::launch::async, read);
  auto second = std::async(std::launch::async, read);
  source.awaitBlocked(2);
  CHECK(source.read("B.class"));
  CHECK(first.wait_for(std::chrono::seconds(0)) == std::future_status::timeout);

  source.release();
  CHECK(first.get());
  CHECK(second.get());
}

}  // namespace
}  // namespace classload::testing
