#include "source/file_writer.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <filesystem>

#include "base/scope_exit.hpp"
#include "support/catch.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {
namespace {

vm::FileWriter noteWriter(const std::string& path, bool force = false) {
  return {path, {"a note", [](const std::string& old) { return readFile(old).starts_with("note"); }}, force};
}

std::ptrdiff_t countOfFilesIn(const TempFolder& folder) {
  return std::distance(std::filesystem::directory_iterator(folder.path()), {});
}

TEST_CASE("FileWriter replaces an empty file or one of its kind, and another only by force") {
  const TempFolder folder;
  for (const std::string& path : {folder.path("new"), folder.write("empty", ""), folder.write("own", "note 1")}) {
    noteWriter(path).write("note 2");
    CHECK(readFile(path) == "note 2");
  }
  const std::string other = folder.write("other", "thesis");
  CHECK_THROWS_WITH(noteWriter(other), containsText("which is not a note"));
  CHECK(readFile(other) == "thesis");
  noteWriter(other, true).write("note 3");
  CHECK(readFile(other) == "note 3");
  CHECK(countOfFilesIn(folder) == 4);
}

TEST_CASE("FileWriter spares a file of another kind that appears before it writes") {
  const TempFolder folder;
  const vm::FileWriter writer = noteWriter(folder.path("late"));
  CHECK(countOfFilesIn(folder) == 0);
  folder.write("late", "thesis");
  CHECK_THROWS_WITH(writer.write("note"), containsText("which is not a note"));
}

TEST_CASE("FileWriter says at once why a path cannot be written") {
  const TempFolder folder;
  std::filesystem::create_symlink("loop", folder.path("loop"));
  CHECK_THROWS_WITH(noteWriter(folder.path(), true), containsText("Is a directory"));
  CHECK_THROWS_WITH(noteWriter(folder.path("no/such")), containsText("no/such: No such file"));
  CHECK_THROWS_WITH(noteWriter(folder.path("loop")), containsText("symbolic links"));
}

TEST_CASE("FileWriter writes through links, and keeps the mode") {
  const TempFolder folder;
  const std::string real = folder.write("deep/real", "note 1");
  REQUIRE(chmod(real.c_str(), 0640) == 0);
  std::filesystem::create_symlink("real", folder.path("deep/near"));
  std::filesystem::create_symlink("deep/near", folder.path("far"));
  std::filesystem::create_symlink("deep/absent", folder.path("dangling"));
  noteWriter(folder.path("far")).write("note 2");
  noteWriter(folder.path("dangling")).write("note 3");
  CHECK(readFile(real) == "note 2");
  CHECK(readFile(folder.path("deep/absent")) == "note 3");
  CHECK(std::filesystem::status(real).permissions() == std::filesystem::perms(0640));
}

TEST_CASE("FileWriter leaves the old file and nothing else after a failed write, and raises no signal") {
  const TempFolder folder;
  const std::string path = folder.write("own", "note 1");
  std::string failure;
  {
    rlimit before{};
    getrlimit(RLIMIT_FSIZE, &before);
    const vm::ScopeExit restoring([&] { setrlimit(RLIMIT_FSIZE, &before); });
    const rlimit small{8, before.rlim_max};
    setrlimit(RLIMIT_FSIZE, &small);
    try {
      noteWriter(path).write("note that is too long");
    } catch (const Error& error) {
      failure = error.what();
    }
  }
  CHECK_THAT(failure, containsText("File too large"));
  CHECK(readFile(path) == "note 1");
  CHECK(countOfFilesIn(folder) == 1);
}

TEST_CASE("FileWriter writes straight to pipes and open descriptors") {
  const TempFolder folder;
  const std::string log = folder.write("log", "earlier, ");
  const int appending = open(log.c_str(), O_WRONLY | O_APPEND);
  noteWriter("/dev/fd/" + std::to_string(appending)).write("note");
  close(appending);
  CHECK(readFile(log) == "earlier, note");

  REQUIRE(mkfifo(folder.path("pipe").c_str(), 0600) == 0);
  const int reading = open(folder.path("pipe").c_str(), O_RDONLY | O_NONBLOCK);
  noteWriter(folder.path("pipe")).write("note");
  std::array<char, 8> received{};
  CHECK(read(reading, received.data(), received.size()) == 4);
  close(reading);

  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  close(ends[0]);
  CHECK_THROWS_WITH(noteWriter("/dev/fd/" + std::to_string(ends[1])).write("note"), containsText("Broken pipe"));
  close(ends[1]);
}

}  // namespace
}  // namespace classload::test
