#include <classload/sqlite.hpp>

#include "fixtures.hpp"
#include "support/catch.hpp"

namespace classload::test {

TEST_CASE("An archive of the sqlite3 command gives its files") {
  const TempFolder folder;
  const std::string compressible(5000, 'x');
  folder.write("p/large.txt", compressible);
  folder.write("p/é.txt", "small");
  folder.write("p/empty.txt", "");
  runTool(folder, {"sqlite3", "-Acf", "files.sqlar", GENERATE("p", "./p")});

  const auto source = sqlite::open(folder.path("files.sqlar"));
  CHECK(filesOf(*source) == Texts{"p/empty.txt", "p/large.txt", "p/é.txt"});
  CHECK((textOf(*source, "p/large.txt") == compressible));
  CHECK(textOf(*source, "p/é.txt") == "small");
  CHECK(textOf(*source, "p/empty.txt").empty());
  for (const char* name : {"p", "p/%", "' OR 1 --", ""}) CHECK(textOf(*source, name) == kAbsent);

  const vm::SearchPath searched(ClassPath{"sqlite:" + folder.path("files.sqlar")}.with(sqlite::urls()), {});
  CHECK(textOf(searched, "p/é.txt") == "small");
}

TEST_CASE("An archive's damaged or oversized row is an error") {
  const TempFolder folder;
  runTool(folder, {"sqlite3", "bad.sqlar",
                   "CREATE TABLE sqlar(name TEXT PRIMARY KEY, mode INT, mtime INT, sz INT, data BLOB);"
                   "INSERT INTO sqlar(name, sz, data) VALUES ('damaged', 100, x'0102'), ('Huge.class', 1e12, x'00')"});
  const auto source = sqlite::open(folder.path("bad.sqlar"));
  CHECK_THROWS_WITH(source->read("damaged"), containsText("compressed data is damaged"));
  CHECK_THROWS_AS(source->read("Huge.class"), ClassFormatError);
}

TEST_CASE("The host's own query gives files, and sees later changes") {
  const TempFolder folder;
  runTool(folder,
          {"sqlite3", "app.db", "CREATE TABLE code(path, body); INSERT INTO code VALUES ('a', x'31'), ('b', NULL)"});
  const std::string file = folder.path("app.db");
  const auto source = sqlite::open(file, {"SELECT body FROM code WHERE path = ?", "SELECT path FROM code"});
  CHECK(textOf(*source, "a") == "1");
  CHECK(textOf(*source, "b") == kAbsent);
  CHECK(filesOf(*source) == Texts{"a", "b"});
  runTool(folder, {"sqlite3", "app.db", "UPDATE code SET body = x'32'"});
  CHECK(textOf(*source, "a") == "2");

  CHECK_THROWS_WITH(sqlite::open(file, {"SELECT body FROM gone WHERE path = ?"}), containsText("no such table"));
  CHECK_THROWS_WITH(sqlite::open(file, {"SELECT body FROM code"}), containsText("one parameter"));
  CHECK_THROWS_WITH(sqlite::open(file, {"DELETE FROM code WHERE path = ?"}), containsText("no query"));
  CHECK_THROWS_WITH(sqlite::open(file), containsText("no table sqlar"));
  runTool(folder, {"sqlite3", "app.db", "DROP TABLE code"});
  CHECK_THROWS_AS(source->read("a"), SourceError);
}

TEST_CASE("What is no database is unusable, and none is created") {
  const TempFolder folder;
  CHECK_THROWS_AS(sqlite::open(folder.path("missing.db")), UnusableLocation);
  CHECK(filesOf(DirectorySource(folder.path())).empty());
  CHECK_THROWS_AS(sqlite::open(folder.write("text.db", std::string(200, 'x'))), UnusableLocation);
}

}  // namespace classload::test
