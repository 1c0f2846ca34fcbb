// A slow disk is imitated with seccomp: the kernel holds each file call of one thread until the test lets it go on.

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <classload/testing/sources.hpp>

#include <fstream>
#include <future>
#include <set>
#include <thread>

#include "base/scope_exit.hpp"
#include "jdk/guest.hpp"
#include "os/descriptor_io.hpp"
#include "support/catch.hpp"
#include "support/skip.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {
namespace {

constexpr const char* kFileUserSource = R"(
import java.io.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.zip.*;

public class FileUser {
  public static void use(String folder) throws Exception {
    File file = new File(folder, "file").getCanonicalFile();
    try (RandomAccessFile open = new RandomAccessFile(file, "rw")) {
      open.setLength(64);
      open.seek(open.length() / 2);
      var shared = open.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 64);
      shared.putInt(shared.getInt(8)).put(new byte[32]).get(0, new byte[32]);
      open.getChannel().map(FileChannel.MapMode.PRIVATE, 0, 64);
    }
    try (InputStream in = new FileInputStream(file)) { in.available(); }
    try (var entries = Files.newDirectoryStream(Path.of(folder))) { entries.forEach(Path::toFile); }
    File zip = new File(folder, "zip");
    try (var out = new ZipOutputStream(new FileOutputStream(zip))) { out.putNextEntry(new ZipEntry("entry")); }
    new ZipFile(zip).close();
  }
})";

struct FileCall {
  unsigned number;
  std::string_view name;
  /// Which argument is a path; -1 if the first is a descriptor instead.
  int pathArgument = -1;
};

constexpr FileCall kFileCalls[] = {
#ifdef SYS_readlink
    {SYS_readlink, "readlink", 0},
#endif
    {SYS_readlinkat, "readlink", 1}, {SYS_openat, "open", 1},  {SYS_newfstatat, "stat", 1}, {SYS_fstat, "stat"},
    {SYS_pread64, "pread"},          {SYS_pwrite64, "pwrite"}, {SYS_lseek, "seek"},         {SYS_close, "close"},
    {SYS_getdents64, "list"}};

/// Holds the calling thread's file calls from now on. Gives the descriptor that reports them, or -1.
int holdFileCalls() {
  std::vector<sock_filter> steps{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
  for (const FileCall& call : kFileCalls) {
    steps.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call.number, 0, 1));
    steps.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF));
  }
  steps.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
  const sock_fprog filter{static_cast<unsigned short>(steps.size()), steps.data()};
  ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  return static_cast<int>(::syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &filter));
}

/// Reads the held thread's memory through the kernel. ThreadSanitizer cannot see that the thread is held, and would
/// take a direct read for a race.
std::string textAt(std::uint64_t address) {
  std::ifstream memory("/proc/self/mem");
  std::string text;
  std::getline(memory.seekg(static_cast<std::streamoff>(address)), text, '\0');
  return text;
}

/// The call's name, if it is about a file in `folder`.
std::optional<std::string_view> nameOfCallIn(const std::string& folder, const seccomp_data& held) {
  const FileCall& call = *std::ranges::find(kFileCalls, static_cast<unsigned>(held.nr), &FileCall::number);
  std::string path = call.pathArgument < 0 ? "" : textAt(held.args[call.pathArgument]);
  if (path.empty()) path = os::pathOfDescriptor(static_cast<int>(held.args[0]));
  return path.starts_with(folder) ? std::optional(call.name) : std::nullopt;
}

TEST_CASE("a collection does not wait for a thread that is stalled on a file") {
  static const auto kClasses = testing::compileJava({{"FileUser", kFileUserSource}});
  const TempFolder root;
  Runtime runtime({.javaHome = GENERATE(from_range(runnableJdks())),
                   .classPath = {kClasses},
                   .permissions = {.write = {root.path()}}});
  const Class user = runtime.systemLoader()->loadClass("FileUser");
  user.callStatic("use", root.path());

  // No std::promise: UBSan's checks of it close a pipe, and that call would be held before anyone listens.
  constexpr int kNotYet = -2;
  std::atomic<int> listening{kNotYet};
  const auto useWhileHeld = [&] {
    listening = holdFileCalls();
    user.callStatic("use", root.path());
  };
  // A thread reads files as it ends, too. So another one waits for that, while this one lets the calls go on.
  std::future<void> use = std::async(std::launch::async, [&] { std::async(std::launch::async, useWhileHeld).get(); });
  while (listening == kNotYet) std::this_thread::yield();
  const int listener = listening;
  if (listener < 0) return skip("this kernel cannot hold a thread's system calls");
  const vm::ScopeExit stopHolding([&] { ::close(listener); });

  std::future<void> collection;
  std::set<std::string_view> passed;
  std::set<std::string_view> heldUp;
  while (use.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
    pollfd request{listener, POLLIN, 0};
    seccomp_notif held{};
    if (::poll(&request, 1, 10) != 1 || (request.revents & POLLIN) == 0) continue;
    if (::ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &held) != 0) continue;
    if (const auto name = nameOfCallIn(root.path(), held.data); name && heldUp.empty()) {
      collection = std::async(std::launch::async, [&] { runtime.collect(); });
      // The time is only there to turn a hang into a failure.
      (collection.wait_for(std::chrono::seconds(30)) == std::future_status::ready ? passed : heldUp).insert(*name);
    }
    seccomp_notif_resp goOn{.id = held.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    ::ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &goOn);
  }
  use.get();
  CHECK(heldUp == std::set<std::string_view>{});
  CHECK(passed == std::set<std::string_view>{"close", "list", "open", "pread", "pwrite", "readlink", "seek", "stat"});
}

}  // namespace
}  // namespace classload::test
