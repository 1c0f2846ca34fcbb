#include <sqlite3.h>

#include <classload/sqlite.hpp>

#include <atomic>
#include <filesystem>
#include <thread>

#include "fixtures.hpp"
#include "support/catch.hpp"

namespace classload::test {
namespace {

/// A writer's connection in this process.
class DatabaseWriter {
 public:
  explicit DatabaseWriter(const std::string& file) {
    sqlite3* opened = nullptr;
    sqlite3_open(file.c_str(), &opened);
    connection_.reset(opened);
    sqlite3_busy_timeout(opened, 20'000);
  }
  bool run(const std::string& sql) const {
    return sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr) == SQLITE_OK;
  }

 private:
  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> connection_{nullptr, &sqlite3_close};
};

const sqlite::Queries kBodyByPath{"SELECT body FROM code WHERE path = ?"};
constexpr const char* kOneRow = "CREATE TABLE code(path, body); INSERT INTO code VALUES ('a', '1');";

TEST_CASE("A database in WAL mode shows each commit, and gets no file from its reader") {
  const TempFolder folder;
  const std::string name = "odd ?#%41 name.db";
  const std::string file = folder.path(name);
  const auto files = [&] { return filesOf(DirectorySource(folder.path())); };
  REQUIRE(DatabaseWriter(file).run(kOneRow));
  const auto source = sqlite::open(file, kBodyByPath);
  CHECK(textOf(*source, "a") == "1");

  for (const std::string body : {"2", "3"}) {
    runTool(folder, {"sqlite3", file, "PRAGMA journal_mode = WAL; UPDATE code SET body = '" + body + "'"});
    CHECK(textOf(*source, "a") == body);
    CHECK(files() == Texts{name});
  }
  {
    const DatabaseWriter writer(file);
    REQUIRE(writer.run("UPDATE code SET body = '4'; BEGIN; UPDATE code SET body = 'not committed'"));
    CHECK(textOf(*source, "a") == "4");
  }
  CHECK(files() == Texts{name});
  REQUIRE(DatabaseWriter(file).run("PRAGMA journal_mode = DELETE; UPDATE code SET body = '5'"));
  CHECK(textOf(*source, "a") == "5");
}

TEST_CASE("A copied log is read though it has no index") {
  const TempFolder folder;
  const TempFolder copy;
  const DatabaseWriter writer(folder.path("a.db"));
  REQUIRE(writer.run(std::string("PRAGMA journal_mode = WAL;") + kOneRow));
  runTool(folder, {"cp", "a.db", "a.db-wal", copy.path()});
  CHECK(textOf(*sqlite::open(copy.path("a.db"), kBodyByPath), "a") == "1");
  CHECK(filesOf(DirectorySource(copy.path())) == Texts{"a.db", "a.db-wal"});
}

TEST_CASE("A reader leaves it to a writer to rebuild the index, which takes the write lock") {
  const TempFolder folder;
  const TempFolder copy;
  const DatabaseWriter writer(folder.path("a.db"));
  REQUIRE(writer.run(std::string("PRAGMA journal_mode = WAL;") + kOneRow));
  runTool(folder, {"cp", "a.db", "a.db-wal", "a.db-shm", copy.path()});
  const auto source = sqlite::open(copy.path("a.db"), kBodyByPath);
  CHECK(textOf(*source, "a") == "1");
  CHECK(std::filesystem::file_size(copy.path("a.db-shm")) < std::filesystem::file_size(folder.path("a.db-shm")));

  const DatabaseWriter impatient(copy.path("a.db"));
  REQUIRE(impatient.run("PRAGMA busy_timeout = 0; UPDATE code SET body = '2'"));
  CHECK(textOf(*source, "a") == "2");
}

TEST_CASE("A database that is replaced is read anew") {
  const TempFolder folder;
  REQUIRE(DatabaseWriter(folder.path("a.db")).run(kOneRow));
  const auto source = sqlite::open(folder.path("a.db"), kBodyByPath);
  REQUIRE(DatabaseWriter(folder.path("new.db")).run(std::string(kOneRow) + "UPDATE code SET body = '2'"));
  std::filesystem::rename(folder.path("new.db"), folder.path("a.db"));
  CHECK(textOf(*source, "a") == "2");
}

TEST_CASE("A read is never torn by writers that come and go") {
  const TempFolder folder;
  const std::string file = folder.path("a.db");
  const std::string mode = GENERATE("WAL", "DELETE");
  REQUIRE(DatabaseWriter(file).run("PRAGMA journal_mode = " + mode + ";" + kOneRow));
  const auto source = sqlite::open(file, kBodyByPath);
  std::atomic<bool> isDone{false};
  bool hasWritten = true;
  std::jthread writer([&] {
    for (char letter = 'A'; letter <= 'z'; ++letter) {
      hasWritten &= DatabaseWriter(file).run("PRAGMA synchronous = OFF; UPDATE code SET body = '" +
                                             std::string(200'000, letter) + "'; PRAGMA wal_checkpoint");
    }
    isDone = true;
  });
  bool isSound = true;
  for (char latest = '1'; !isDone;) {
    const std::string body = textOf(*source, "a");
    isSound &= body.find_first_not_of(body.at(0)) == std::string::npos && std::exchange(latest, body[0]) <= body[0];
  }
  writer.join();
  CHECK(isSound);
  CHECK(hasWritten);
  CHECK(textOf(*source, "a").at(0) == 'z');
}

TEST_CASE("An archive's files are found however sqlite3 was told their folder") {
  const TempFolder folder;
  const TempFolder out;
  folder.write("p/q/a.txt", "old");
  folder.write("p/q-r", "beside");
  const std::string given = GENERATE(".", "./", "p/", "./p/", "p/.", "././p//");
  runTool(folder, {"sqlite3", "-Acf", out.path("a.sqlar"), given});
  const auto source = sqlite::open(out.path("a.sqlar"));
  CHECK(filesOf(*source) == Texts{"p/q-r", "p/q/a.txt"});
  CHECK(textOf(*source, "p/q/a.txt") == "old");
  for (const char* name : {"p/q", "p/q/", "p/q/a", "p/q/a.txt/b"}) CHECK(textOf(*source, name) == kAbsent);

  folder.write("p/q/a.txt", "newer");
  runTool(folder, {"sqlite3", "-Auf", out.path("a.sqlar"), "./p/q/"});
  CHECK(textOf(*source, "p/q/a.txt") == "newer");
}

TEST_CASE("An archive's links are followed within it") {
  const TempFolder folder;
  folder.write("p/real/a.txt", "a");
  for (const auto& [link, target] : {std::pair{"p/file", "../p/real/a.txt"},
                                     {"p/folder", "real"},
                                     {"p/loop", "loop"},
                                     {"p/gone", "nothing"},
                                     {"p/absolute", "/p/real/a.txt"}}) {
    std::filesystem::create_symlink(target, folder.path(link));
  }
  runTool(folder, {"sqlite3", "-Acf", "a.sqlar", "p"});
  const auto source = sqlite::open(folder.path("a.sqlar"));
  const Texts files{"p/file", "p/folder/a.txt", "p/real/a.txt"};
  CHECK(filesOf(*source) == files);
  for (const std::string& name : files) CHECK(textOf(*source, name) == "a");
  for (const char* name : {"p/loop", "p/gone", "p/absolute", "p/folder"}) CHECK(textOf(*source, name) == kAbsent);
}

}  // namespace
}  // namespace classload::test
