#include <fstream>

#include "processes/foreman.hpp"
#include "support/open_file_limit.hpp"

namespace classload::test {
namespace {

/// So long that a stop which waits it out makes the test run out of time.
constexpr std::chrono::hours kEndlessGrace{1};

/// An orphan is left to a process that may never reap it.
bool hasDied(std::int64_t id) {
  try {
    const std::string status = readFile("/proc/" + std::to_string(id) + "/stat");
    return status.empty() || status.find(") Z ") != std::string::npos;
  } catch (const std::exception&) {
    return true;
  }
}

/// onExit() uses the common pool, which grows as it likes and serves everyone.
int threadsOutsideCommonPool() {
  int count = 0;
  for (const auto& task : boost::filesystem::directory_iterator("/proc/self/task")) {
    std::string name;
    std::getline(std::ifstream(task.path().string() + "/comm"), name);
    count += name.starts_with("ForkJoinPool.co") ? 0 : 1;
  }
  return count;
}

/// A thread holds an eventfd only while it waits, and a neighbour's reaper may begin to wait at any time.
int descriptorsBesideWakeUps() {
  int count = 0;
  for (const auto& link : boost::filesystem::directory_iterator("/proc/self/fd")) {
    boost::system::error_code closedMeanwhile;
    const boost::filesystem::path target = boost::filesystem::read_symlink(link.path(), closedMeanwhile);
    count += closedMeanwhile || target == "anon_inode:[eventfd]" ? 0 : 1;
  }
  return count;
}

std::string endedSentence(std::int64_t id) {
  return "ended the process " + std::to_string(id) + " (sh), which was left running";
}

bool isReported(const StopReport& report, const std::string& sentence) {
  return std::ranges::count(report.cleanedUp, sentence) == 1;
}

/// Runs `use` on a plug-in and stops it, and returns the report. It does so twice, as the first time starts threads and
/// opens files of the JDK's own. The second must leave nothing.
StopReport stopLeavingNothing(Runtime& runtime, const Permissions& permissions,
                              const std::function<void(const Foreman&)>& use) {
  StopReport report;
  int descriptors = 0;
  int threads = 0;
  for (int round = 0; round < 2; ++round) {
    descriptors = descriptorsBesideWakeUps();
    threads = threadsOutsideCommonPool();
    Foreman foreman(runtime, {.permissions = permissions});
    use(foreman);
    report = foreman.plugin.stop(kEndlessGrace);
  }
  CHECK(report.whyAlive == "");
  // The reaper of a child that has ended by itself may still be closing its pipes.
  CHECK(comesTrue([&] { return descriptorsBesideWakeUps() <= descriptors; }));
  CHECK(comesTrue([&] { return threadsOutsideCommonPool() <= threads; }));
  return report;
}

TEST_CASE_METHOD(Workshop, "a plug-in's children and their descendants end with it, and a neighbour's do not") {
  const Foreman neighbour(runtime, {.permissions = shell()});
  const std::int64_t neighbours = neighbour.start(kSleeper);
  std::int64_t child = 0;
  std::int64_t stubborn = 0;
  std::int64_t grandchild = 0;
  const StopReport report = stopLeavingNothing(runtime, shell(), [&](const Foreman& foreman) {
    grandchild = foreman.start("sh -c \"trap '' TERM; echo \\$\\$; exec sleep 600\"; :");
    stubborn = foreman.start("trap '' TERM; " + kSleeper);
    child = foreman.start(kSleeper);
    for (const char* how : {"waitFor", "read", "write"}) foreman.call("awaitOnThread", how);
  });
  CHECK(isReported(report, endedSentence(child)));
  CHECK(isReported(report, endedSentence(stubborn)));
  CHECK_FALSE(processExists(child));
  CHECK_FALSE(processExists(stubborn));
  CHECK(hasDied(grandchild));
  CHECK_FALSE(hasDied(neighbours));
}

TEST_CASE_METHOD(Workshop, "a plug-in whose children have ended has nothing to report") {
  const StopReport report = stopLeavingNothing(runtime, shell(), [](const Foreman& foreman) {
    foreman.run({"sh", "-c", "true"});
    foreman.call("runInheriting", "echo");
  });
  CHECK(report.cleanedUp.empty());
}

TEST_CASE_METHOD(Workshop, "a plug-in's WatchServices are closed with it") {
  const StopReport report = stopLeavingNothing(runtime, {.read = {folder.path()}}, [&](const Foreman& foreman) {
    foreman.call("watch", folder.path());
    foreman.call("leaveWatchServiceOpen");
  });
  CHECK(std::ranges::count(report.cleanedUp, "closed a WatchService, which was left open") == 2);
}

TEST_CASE_METHOD(Workshop, "a plug-in with 500 idle connections and a child stops and leaves nothing") {
  const OpenFileLimit roomForBothEnds(2048);
  const Permissions permissions{.connect = {"127.0.0.1:*"}, .listen = {"127.0.0.1:*"}, .programs = {"/bin/sh"}};
  std::int64_t child = 0;
  const StopReport report = stopLeavingNothing(runtime, permissions, [&](const Foreman& foreman) {
    foreman.call("holdConnections", 500, 20);
    child = foreman.start(kSleeper);
    CHECK(foreman.plugin.usage().openFiles > 1000);
  });
  CHECK(report.cleanedUp.size() > 1000);
  CHECK(isReported(report, endedSentence(child)));
  CHECK_FALSE(processExists(child));
}

TEST_CASE("children end with their Runtime") {
  std::int64_t child = 0;
  {
    Runtime runtime({.permissions = Workshop::shell()});
    const auto loader = UrlClassLoader::create("foreman", runtime.systemLoader(), {Foreman::classes()});
    child = loader->loadClass("Foreman").callStatic<std::int64_t>("start", kSleeper);
    CHECK(processExists(child));
  }
  CHECK_FALSE(processExists(child));
}

}  // namespace
}  // namespace classload::test
