// What a child has of its host, and what the host notices of it.

#include <fcntl.h>
#include <spawn.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "base/scope_exit.hpp"
#include "os/descriptor.hpp"
#include "processes/foreman.hpp"

namespace classload::test {
namespace {

bool kernelKeepsExitStatus() {
  utsname system{};
  ::uname(&system);
  const std::string release = system.release;
  return std::pair(std::stoi(release), std::stoi(release.substr(release.find('.') + 1))) >= std::pair(6, 15);
}

TEST_CASE_METHOD(Workshop, "a child has none of the host's descriptors and signal settings") {
  const Foreman foreman(runtime, {.permissions = {.programs = {"/"}}});
  const os::Descriptor careless(::open("/dev/null", O_RDONLY));
  CHECK(foreman.run({"sh", "-c", "ls /proc/$$/fd; :"}) == "0\n1\n2 0");

  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
  const vm::ScopeExit restore([&, before = std::signal(SIGPIPE, SIG_IGN)] {
    std::signal(SIGPIPE, before);
    pthread_sigmask(SIG_UNBLOCK, &blocked, nullptr);
  });
  CHECK(foreman.run({"grep", "-cE", "^Sig(Blk|Ign):.0+$", "/proc/self/status"}) == "2 0");
}

TEST_CASE_METHOD(Workshop, "the host's own children are left for it to reap") {
  const Foreman foreman(runtime, {.permissions = shell()});
  std::string name = "false";
  const std::array<char*, 2> arguments{name.data(), nullptr};
  pid_t own = 0;
  REQUIRE(::posix_spawnp(&own, name.c_str(), nullptr, nullptr, arguments.data(), environ) == 0);
  CHECK(foreman.run({"sh", "-c", "exit 3"}) == " 3");
  int status = 0;
  CHECK(::waitpid(own, &status, 0) == own);
  CHECK(WEXITSTATUS(status) == 1);
}

TEST_CASE_METHOD(Workshop, "a host may ignore SIGCHLD") {
  const Foreman foreman(runtime, {.permissions = shell()});
  const vm::ScopeExit restore([before = std::signal(SIGCHLD, SIG_IGN)] { std::signal(SIGCHLD, before); });
  for (int round = 0; round < 10; ++round) {
    CHECK(foreman.run({"sh", "-c", "exit 3"}) == (kernelKeepsExitStatus() ? " 3" : " -1"));
  }
  foreman.start(kSleeper);
  CHECK(foreman.call<int>("destroyLast") == (kernelKeepsExitStatus() ? 137 : -1));
}

TEST_CASE_METHOD(Workshop, "inherited streams are the plug-in's own") {
  std::string out;
  std::string err;
  const Foreman foreman(runtime, {.limits = {.outputBytes = 20'000},
                                  .permissions = shell(),
                                  .out = [&](std::string_view text) { out += text; },
                                  .err = [&](std::string_view text) { err += text; }});
  CHECK(foreman.call<int>("runInheriting", "cat; echo out; echo err >&2") == 0);
  CHECK(out == "before out\nafter");
  CHECK(err == "err\n");
  CHECK(foreman.call<int>("runInheriting", "exec yes") == 128 + SIGPIPE);
  CHECK(out.size() + err.size() == 20'000);
}

TEST_CASE_METHOD(Workshop, "a limit ends a wait for a child, and leaves the child usable") {
  Foreman foreman(runtime, {.permissions = shell()});
  foreman.start(kSleeper);
  for (const char* how : {"waitFor", "read", "write"}) {
    const CallScope scope{runtime, {.limits = {.callTime = std::chrono::milliseconds(30)}}};
    CHECK_THROWS_AS(foreman.call("await", how), LimitExceeded);
  }
  foreman.plugin.cancel();
  CHECK(foreman.call<int>("destroyLast") == 137);
}

TEST_CASE("a child can still be awaited after the Runtime's calls have been cancelled") {
  Runtime runtime({.permissions = Workshop::shell()});
  const auto loader = UrlClassLoader::create("foreman", runtime.systemLoader(), {Foreman::classes()});
  const Class type = loader->loadClass("Foreman");
  type.callStatic("start", kSleeper);
  runtime.cancel();
  CHECK(type.callStatic<int>("destroyLast") == 137);
}

}  // namespace
}  // namespace classload::test
