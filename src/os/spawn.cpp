#include "os/spawn.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <csignal>

// posix_spawn() gives only a process id, which is stale as soon as a host that ignores SIGCHLD has lost the child.
// clone() gives a pidfd too. ThreadSanitizer takes a call by that name for a fork, so this is glibc's other name for
// it.
extern "C" int cloneProcess(int (*body)(void*), void* stack, int flags, void* argument, ...) __asm__("__clone");

namespace classload::os {
namespace {

constexpr int kStandardStreams = 3;
constexpr std::size_t kChildStackBytes = std::size_t{64} << 10;
/// The kernel's set of signals has one bit for each.
constexpr int kKernelSignals = 64;
using KernelSignalSet = std::uint64_t;

/// Plain data, which the child reads in its parent's memory.
struct ChildPlan {
  const char* file;
  const char* const* arguments;
  const char* const* environment;
  const char* folder;
  int streams[kStandardStreams];
  int descriptorLimit;
  int error;
};

/// Runs in the parent's memory while the parent's thread is suspended. So it makes nothing but system calls, and no
/// sanitizer may keep books on it.
#ifdef __clang__
[[clang::disable_sanitizer_instrumentation, clang::no_sanitize("address", "undefined")]]
#else
[[gnu::no_sanitize("address", "thread", "undefined")]]
#endif
int becomeProgram(void* argument) {
  ChildPlan& plan = *static_cast<ChildPlan*>(argument);
  static constexpr std::uint64_t kDefaultAction[4]{};
  static constexpr KernelSignalSet kNoSignals = 0;
  for (int signal = 1; signal <= kKernelSignals; ++signal) {
    ::syscall(SYS_rt_sigaction, signal, kDefaultAction, nullptr, sizeof(KernelSignalSet));
  }

  bool isReady = plan.folder == nullptr || ::syscall(SYS_chdir, plan.folder) == 0;
  // A source may have the number that another is to get.
  for (int target = 0; isReady && target < kStandardStreams; ++target) {
    int& source = plan.streams[target];
    if (source >= kStandardStreams || source == target) continue;
    source = static_cast<int>(::syscall(SYS_fcntl, source, F_DUPFD, kStandardStreams));
    isReady = source >= 0;
  }
  for (int target = 0; isReady && target < kStandardStreams; ++target) {
    if (plan.streams[target] == target) {
      ::syscall(SYS_fcntl, target, F_SETFD, 0);
    } else {
      isReady = ::syscall(SYS_dup3, plan.streams[target], target, 0) >= 0;
    }
  }
  if (isReady) {
    if (::syscall(SYS_close_range, kStandardStreams, UINT_MAX, 0) != 0) {  // before Linux 5.9
      for (int each = kStandardStreams; each < plan.descriptorLimit; ++each) ::syscall(SYS_close, each);
    }
    ::syscall(SYS_rt_sigprocmask, SIG_SETMASK, &kNoSignals, nullptr, sizeof(KernelSignalSet));
    ::syscall(SYS_execve, plan.file, plan.arguments, plan.environment);
  }
  plan.error = errno;
  constexpr int kCannotExecute = 127;
  return kCannotExecute;
}

std::vector<const char*> nullTerminatedList(const std::vector<std::string>& texts) {
  std::vector<const char*> list(texts.size() + 1);
  for (std::size_t index = 0; index < texts.size(); ++index) list[index] = texts[index].c_str();
  return list;
}

}  // namespace

Answer<Process> spawn(const SpawnRequest& request) {
  constexpr std::uint64_t kMostDescriptors = 1 << 20;
  const std::vector<const char*> arguments = nullTerminatedList(request.arguments);
  const std::vector<const char*> environment = nullTerminatedList(request.environment);
  ChildPlan plan{request.file.c_str(),
                 arguments.data(),
                 environment.data(),
                 request.folder.empty() ? nullptr : request.folder.c_str(),
                 {request.streams[0], request.streams[1], request.streams[2]},
                 static_cast<int>(std::min(openFileLimit(), kMostDescriptors)),
                 0};
  std::vector<std::byte> stack(kChildStackBytes);

  // None of the host's handlers may run in the child.
  const KernelSignalSet all = ~KernelSignalSet{0};
  KernelSignalSet before = 0;
  ::syscall(SYS_rt_sigprocmask, SIG_SETMASK, &all, &before, sizeof before);
  int pidfd = -1;
  const int id = cloneProcess(becomeProgram, stack.data() + stack.size(),
                              CLONE_VM | CLONE_VFORK | CLONE_PIDFD | SIGCHLD, &plan, &pidfd);
  const int error = errno;
  ::syscall(SYS_rt_sigprocmask, SIG_SETMASK, &before, nullptr, sizeof before);

  if (id < 0) return {-error};
  Process child(id, Descriptor(pidfd));
  if (plan.error == 0) return {0, std::move(child)};
  child.reap();
  return {-plan.error};
}

Result setWaits(int descriptor, bool waits) {
  const int flags = ::fcntl(descriptor, F_GETFL);
  return retrying([&] { return ::fcntl(descriptor, F_SETFL, waits ? flags & ~O_NONBLOCK : flags | O_NONBLOCK); });
}

}  // namespace classload::os
