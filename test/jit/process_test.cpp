// What the compiler does to the host's process. A test that restricts the process does so in a child.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstddef>
#include <fstream>

#include "jit/compiling_host.hpp"
#include "support/footprint.hpp"
#include "support/skip.hpp"

namespace classload::test {
namespace {

/// How a child ends. One that a signal has killed has another number.
enum Outcome : int { kHolds = 0, kFails = 1, kCannotRestrict = 77 };

int outcomeInChild(const std::function<Outcome()>& work) {
  pluginClasses();  // javac is not to run under the child's restrictions
  const pid_t child = fork();
  if (child == 0) {
    for (int signal = 1; signal < NSIG; ++signal) std::signal(signal, SIG_DFL);
    alarm(120);  // turns a hang into a failure
    try {
      std::_Exit(work());
    } catch (const std::exception& error) {
      std::fputs(error.what(), stderr);
    }
    std::_Exit(kFails);
  }
  int status = -1;
  REQUIRE(waitpid(child, &status, 0) == child);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void checkInChild(const std::function<Outcome()>& work) {
  const int outcome = outcomeInChild(work);
  if (outcome == kCannotRestrict) return skip("this system cannot restrict a process in that way");
  CHECK(outcome == kHolds);
}

/// From now on, a request for memory that has all of `protection` meets with seccomp's `action`.
bool filterMappings(unsigned protection, unsigned action) {
  sock_filter program[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                           BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mmap, 1, 0),
                           BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 4),
                           BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[2])),
                           BPF_STMT(BPF_ALU | BPF_AND | BPF_K, protection),
                           BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, protection, 0, 1),
                           BPF_STMT(BPF_RET | BPF_K, action),
                           BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  const sock_fprog filter{std::size(program), program};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

bool forbidExecutableMemory() { return filterMappings(PROT_EXEC, SECCOMP_RET_ERRNO | EPERM); }

/// PR_SET_MDWE with PR_MDWE_REFUSE_EXEC_GAIN, as systemd's MemoryDenyWriteExecute sets. Older headers lack the names.
bool refuseExecGain() { return prctl(65, 1, 0, 0, 0) == 0; }

Runtime::Options compilingEverything() {
  return {.classPath = {pluginClasses()}, .extensions = {jit::extension({.compileEverything = true})}};
}

/// Runs loops, and the faults that a JVM would catch as signals.
bool worksRightly(Runtime& runtime) {
  const Class work = runtime.systemLoader()->loadClass("Work");
  const Class faults = runtime.systemLoader()->loadClass("Faults");
  const Object sound = faults.newInstance();
  const auto broken = faults.callStatic<Object>("broken");
  for (int round = 0; round < 10; ++round) {
    if (work.callStatic<std::int64_t>("count", 1000) != countedTo(1000)) return false;
    if (work.callStatic<bool>("holdsLockAfter", round < 5 ? 1 : 0)) return false;
    if (work.callStatic<int>("depthReached", INT32_MAX) <= 0 || sound.call<int>("outer", 10) != 30) return false;
  }
  try {
    broken.call("outer", 1);
    return false;
  } catch (const JavaException& error) {
    return error.javaType() == "java.lang.NullPointerException";
  }
}

Outcome holdsIf(bool condition) { return condition ? kHolds : kFails; }

TEST_CASE("no mapping is writable and executable") {
  Runtime runtime(compilingEverything());
  REQUIRE(worksRightly(runtime));
  REQUIRE(jit::status(runtime).methods > 0);
  std::ifstream maps("/proc/self/maps");
  int executable = 0;
  for (std::string line; std::getline(maps, line);) {
    const std::string protection = line.substr(line.find(' ') + 1, 3);
    CAPTURE(line);
    REQUIRE_FALSE(protection.ends_with("wx"));
    executable += protection.ends_with('x') ? 1 : 0;
  }
  CHECK(executable > 0);
}

TEST_CASE("no memory is writable and executable even for a moment") {
  checkInChild([] {
    if (!filterMappings(PROT_WRITE | PROT_EXEC, SECCOMP_RET_KILL_PROCESS)) return kCannotRestrict;
    Runtime runtime(compilingEverything());
    return holdsIf(worksRightly(runtime) && jit::status(runtime).methods > 0);
  });
}

TEST_CASE("the compiler needs no signal handler and no thread") {
  checkInChild([] {
    Runtime runtime(compilingEverything());
    if (!worksRightly(runtime) || jit::status(runtime).methods == 0) return kFails;
    for (int signal = 1; signal < NSIG; ++signal) {
      // A sanitizer keeps its handlers, and the C library answers nothing for its own signals.
      struct sigaction action {};
      if (!isSanitized() && sigaction(signal, nullptr, &action) == 0 && action.sa_handler != SIG_DFL) return kFails;
    }
    return holdsIf(Footprint::now().threads == 1);
  });
}

TEST_CASE("where executable memory is forbidden, the Runtime interprets and says why") {
  checkInChild([] {
    if (!forbidExecutableMemory()) return kCannotRestrict;
    Runtime runtime(compilingEverything());
    const jit::Status status = jit::status(runtime);
    return holdsIf(!status.isCompiling && !status.whyNot.empty() && worksRightly(runtime) &&
                   jit::status(runtime).methods == 0);
  });
}

TEST_CASE("where memory may not become executable, the status tells what the Runtime does") {
  checkInChild([] {
    if (!refuseExecGain()) return kCannotRestrict;
    Runtime runtime(compilingEverything());
    if (!worksRightly(runtime)) return kFails;
    const jit::Status status = jit::status(runtime);
    return holdsIf(status.isCompiling ? status.methods > 0 : status.methods == 0 && !status.whyNot.empty());
  });
}

TEST_CASE("a Runtime works on when the host forbids executable memory after code has been compiled") {
  const auto restrict = GENERATE(&forbidExecutableMemory, &refuseExecGain);
  checkInChild([&] {
    Runtime runtime(compilingEverything());
    runtime.systemLoader()->loadClass("Work").callStatic("count", 1000);
    if (jit::status(runtime).methods == 0) return kFails;
    if (!restrict()) return kCannotRestrict;
    return holdsIf(worksRightly(runtime));
  });
}

}  // namespace
}  // namespace classload::test
