// What a Runtime leaves of its host's process.
#include <fcntl.h>
#include <unistd.h>

#include <clocale>
#include <csignal>
#include <cstdio>
#include <thread>

#include "api/fixtures.hpp"
#include "base/scope_exit.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {
namespace {

using namespace std::chrono_literals;

/// What the library must leave as it found it.
Texts processState() {
  Texts state{std::setlocale(LC_ALL, nullptr), std::locale().name()};
  for (char** variable = environ; *variable != nullptr; ++variable) state.emplace_back(*variable);
  sigset_t blocked;
  pthread_sigmask(SIG_SETMASK, nullptr, &blocked);
  for (int number = 1; number < NSIG; ++number) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    state.push_back(std::to_string(reinterpret_cast<std::uintptr_t>(action.sa_handler)) +
                    (sigismember(&blocked, number) == 1 ? "x" : ""));
  }
  return state;
}

/// A thread that has been joined is still listed for a moment.
std::size_t threadsOnceSettled(std::size_t expected) {
  for (int tries = 0; tries < 500 && Footprint::now().threads > expected; ++tries) std::this_thread::sleep_for(10ms);
  return Footprint::now().threads;
}

/// The process's own threads. A sanitizer starts one of those with the first other thread.
std::size_t threadsAtRest() {
  pid_t id = 0;
  std::thread([&] { id = gettid(); }).join();
  while (::access(("/proc/self/task/" + std::to_string(id)).c_str(), F_OK) == 0) std::this_thread::sleep_for(1ms);
  return Footprint::now().threads;
}

TEST_CASE("a Runtime leaves signal handlers, threads, locale and environment as they were") {
  guests();
  const std::size_t threads = threadsAtRest();
  const Texts before = processState();
  {
    const GuestRuntime runtime;
    runtime.guest("Values").callStatic("all", true, 1, 'c', 2, 3, 4, 5.0, 6.0);
    CHECK(Footprint::now().threads <= threads);
    runtime.guest("Unruly").callStatic("startEveryKind");
    CHECK(Footprint::now().threads > threads);
    CHECK(processState() == before);
  }
  CHECK(threadsOnceSettled(threads) <= threads);
  CHECK(processState() == before);
}

TEST_CASE("the reference daemon starts once it has work, and ends with its Runtime") {
  guests();
  const std::size_t threads = threadsAtRest();
  {
    GuestRuntime runtime;
    runtime.guest("Unruly").callStatic("answer");
    runtime.collect();
    CHECK(Footprint::now().threads <= threads);
    runtime.guest("Unruly").callStatic("awaitClearedReference");
    CHECK(Footprint::now().threads > threads);
  }
  CHECK(threadsOnceSettled(threads) <= threads);
}

/// What the process writes to its standard output and error during `action`.
std::string printedDuring(const std::function<void()>& action) {
  const TempFolder folder;
  const int file = open(folder.write("printed", "").c_str(), O_WRONLY);
  const int out = dup(STDOUT_FILENO);
  const int err = dup(STDERR_FILENO);
  std::fflush(nullptr);
  {
    dup2(file, STDOUT_FILENO);
    dup2(file, STDERR_FILENO);
    const vm::ScopeExit restore([&] {
      std::fflush(nullptr);
      dup2(out, STDOUT_FILENO);
      dup2(err, STDERR_FILENO);
      for (const int descriptor : {file, out, err}) close(descriptor);
    });
    action();
  }
  return std::string(DirectorySource(folder.path()).read("printed")->text());
}

TEST_CASE("a Runtime prints only where it is told") {
  guests();
  CHECK(printedDuring([] { std::puts("seen"); }) == "seen\n");
  CHECK(printedDuring([] { GuestRuntime({.classPath = {"missing.jar"}}).guest("Unruly").callStatic("makeNoise"); }) ==
        "");
}

TEST_CASE("1,000 Runtimes in turn, and 16 at once, leak nothing", "[long]") {
  const auto useOne = [](std::size_t /*index*/) {
    if (GuestRuntime().guest("Values").newInstance().call<std::string>("allocate", 2) != "xx")
      throw Error("a wrong answer");
  };
  inParallel(16, useOne);
  useOne(0);
  const Footprint before = Footprint::now();
  for (std::size_t round = 0; round < 1000; ++round) useOne(round);
  const Footprint inTurn = Footprint::now();
  inParallel(16, useOne);
  const Footprint after = Footprint::now();
  // Mappings that touch are listed as one, so their number alone would not show a leaked heap.
  CHECK(inTurn.mappedBytes <= before.mappedBytes + (1 << 20));
  CHECK(inTurn.mappings <= before.mappings + 100);
  CHECK(after.allocatedBytes <= before.allocatedBytes + (64 << 10));
  CHECK(after.descriptors == before.descriptors);
}

}  // namespace
}  // namespace classload::test
