#include <atomic>
#include <boost/filesystem/directory.hpp>
#include <boost/filesystem/operations.hpp>
#include <deque>
#include <fstream>
#include <thread>

#include "fixtures.hpp"
#include "support/catch.hpp"
#include "support/open_file_limit.hpp"

namespace classload::test {
namespace {

/// More jars than the process may have open files. Each gives its own number.
struct ManyJars {
  static constexpr std::size_t kLimit = 128;
  static constexpr std::size_t kJars = 200;

  void openAll() {
    for (std::size_t number = 0; number < kJars; ++number) {
      const std::string path = folder.write(std::to_string(number), zipOf({{"who", std::to_string(number), false}}));
      boost::filesystem::last_write_time(path, 1'000'000'000);
      jars.emplace_back(path);
    }
  }
  bool allAnswer() const {
    for (std::size_t number = 0; number < kJars; ++number) {
      if (textOf(jars[number], "who") != std::to_string(number)) return false;
    }
    return true;
  }
  static std::size_t descriptorsInUse() {
    return static_cast<std::size_t>(std::distance(boost::filesystem::directory_iterator("/proc/self/fd"), {}));
  }

  TempFolder folder;
  OpenFileLimit limit{kLimit};
  std::deque<JarSource> jars;
};

}  // namespace

TEST_CASE_METHOD(ManyJars, "Jars take an eighth of the process's descriptors, whichever threads read them") {
  const std::size_t before = descriptorsInUse();
  openAll();
  std::atomic<int> successes = 0;
  std::array<std::thread, 4> threads;
  for (std::thread& thread : threads) thread = std::thread([&] { successes += allAnswer() ? 1 : 0; });
  for (std::thread& thread : threads) thread.join();
  CHECK(successes == 4);
  CHECK(descriptorsInUse() <= before + kLimit / 8);
  jars.clear();
  CHECK(descriptorsInUse() <= before);
}

TEST_CASE_METHOD(ManyJars, "Jars make do with few descriptors in a host that holds most") {
  std::deque<std::ifstream> hostFiles;
  while (descriptorsInUse() < kLimit - 10) hostFiles.emplace_back("/dev/null");
  openAll();
  CHECK(allAnswer());
  CHECK(descriptorsInUse() <= kLimit - 6);
}

TEST_CASE_METHOD(ManyJars, "A jar that has given up its descriptor never gives another's bytes") {
  openAll();
  const std::string path = folder.path("0");
  const std::string next = zipOf({{"who", "X", false}});

  SECTION("replaced by renaming") {
    boost::filesystem::last_write_time(folder.write("next", next), 1'000'000'000);
    boost::filesystem::rename(folder.path("next"), path);
    CHECK(textOf(jars[0], "who") == "0");
  }
  SECTION("deleted") {
    boost::filesystem::remove(path);
    CHECK(textOf(jars[0], "who") == "0");
  }
  SECTION("overwritten") {
    folder.write("0", next);
    CHECK_THROWS_WITH(jars[0].read("who"), containsText("has changed since it was opened"));
  }
  SECTION("moved away and cut short") {
    boost::filesystem::rename(path, folder.path("old"));
    boost::filesystem::resize_file(folder.path("old"), 0);
    CHECK_THROWS_WITH(jars[0].read("who"), containsText("has changed since it was opened"));
  }
}

}  // namespace classload::test
