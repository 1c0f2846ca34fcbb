#include "os/process.hpp"

#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <csignal>
#include <thread>

#include "os/attributes.hpp"
#include "os/descriptor_io.hpp"
#include "os/listings.hpp"
#include "os/paths.hpp"
#include "os/wake_up.hpp"

namespace classload::os {
namespace {

constexpr int kKilledBySignal = 128;

/// Empty if it cannot be read.
std::string readProcFile(const std::string& path) {
  const Descriptor file(static_cast<int>(openPath(path, {})));
  std::string text;
  std::array<char, 4096> buffer{};
  for (Result count = 0; (count = readSome(file.get(), std::as_writable_bytes(std::span(buffer)))) > 0;) {
    text.append(buffer.data(), count);
  }
  return text;
}

std::string procFolderOf(std::int64_t id) { return "/proc/" + std::to_string(id); }

/// 0 if it begins with none.
std::int64_t leadingNumberOf(std::string_view text) {
  std::int64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

std::vector<std::string> piecesOf(std::string_view text, char separator) {
  std::vector<std::string> pieces;
  for (std::size_t at = 0; at < text.size(); at += pieces.back().size() + 1) {
    pieces.emplace_back(text.substr(at, text.find(separator, at) - at));
  }
  return pieces;
}

/// It is read once, since setting the clock changes it, and start times must not change.
std::chrono::seconds machineBootTime() {
  static const std::chrono::seconds kBootTime = [] {
    constexpr std::string_view kLabel = "\nbtime ";
    const std::string text = readProcFile("/proc/stat");
    const std::size_t at = text.find(kLabel);
    return std::chrono::seconds(at == std::string::npos ? 0 : leadingNumberOf(text.substr(at + kLabel.size())));
  }();
  return kBootTime;
}

/// The first version of struct pidfd_info, which older headers lack.
struct PidfdInfo {
  std::uint64_t mask = 0;
  std::uint64_t cgroup = 0;
  std::array<std::uint32_t, 11> ids{};
  std::int32_t waitStatus = 0;
};

std::optional<int> statusKeptByKernel(int pidfd) {
  constexpr std::uint64_t kExitInfo = 1 << 3;
  constexpr int kMostTries = 100;
  // The kernel wakes those that wait a moment before it records the status.
  for (int tries = 0; tries < kMostTries; ++tries) {
    PidfdInfo info{.mask = kExitInfo};
    if (::ioctl(pidfd, _IOWR(0xFF, 11, PidfdInfo), &info) != 0) break;
    if ((info.mask & kExitInfo) != 0) {
      return WIFEXITED(info.waitStatus) ? WEXITSTATUS(info.waitStatus) : kKilledBySignal + WTERMSIG(info.waitStatus);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return std::nullopt;
}

}  // namespace

std::optional<ProcessStatus> statusOfProcess(std::int64_t id) {
  // As proc(5) numbers them. The second field is the name in brackets, which may hold any character.
  enum Field : std::uint8_t { State = 3, Parent = 4, UserTime = 14, SystemTime = 15, StartTime = 22 };
  const std::string text = readProcFile(procFolderOf(id) + "/stat");
  const std::size_t nameEnd = text.rfind(") ");
  if (nameEnd == std::string::npos) return std::nullopt;
  const std::vector<std::string> fields = piecesOf(std::string_view(text).substr(nameEnd + 2), ' ');
  if (fields.size() <= StartTime - State) return std::nullopt;
  const auto number = [&](Field field) { return leadingNumberOf(fields[field - State]); };
  const auto time = [&](Field field) {
    return std::chrono::milliseconds(std::chrono::seconds(number(field))) / ::sysconf(_SC_CLK_TCK);
  };
  return ProcessStatus{id, number(Parent), machineBootTime() + time(StartTime), time(UserTime) + time(SystemTime)};
}

std::vector<ProcessStatus> listProcesses() {
  const Descriptor proc(static_cast<int>(openPath(std::string("/proc"), {.folderOnly = true})));
  const Answer<FolderReader> reader = FolderReader::open(proc.get());
  std::vector<ProcessStatus> all;
  if (!reader.succeeded()) return all;
  for (std::string name; !(name = reader.value.next().value).empty();) {
    const std::int64_t id = leadingNumberOf(name);
    if (const std::optional<ProcessStatus> status = id > 0 ? statusOfProcess(id) : std::nullopt) all.push_back(*status);
  }
  return all;
}

ProcessCommand commandOfProcess(std::int64_t id) {
  const std::string folder = procFolderOf(id);
  ProcessCommand command{readLink(folder + "/exe").value, piecesOf(readProcFile(folder + "/cmdline"), '\0')};
  if (const Answer<FileAttributes> found = attributesOf(folder); found.succeeded()) command.user = found.value.user;
  return command;
}

std::optional<Process> Process::open(const ProcessStatus& status) {
  Descriptor pidfd(static_cast<int>(::syscall(SYS_pidfd_open, static_cast<pid_t>(status.id), 0)));
  const std::optional<ProcessStatus> now = statusOfProcess(status.id);
  if (!pidfd || !now || now->startTime != status.startTime) return std::nullopt;
  return Process(status.id, std::move(pidfd));
}

bool Process::hasEnded() const { return isReady({.descriptor = pidfd_.get(), .wantsInput = true}); }

bool Process::terminate(Termination how) const {
  return ::syscall(SYS_pidfd_send_signal, pidfd_.get(), how == Termination::Ask ? SIGTERM : SIGKILL, nullptr, 0) == 0;
}

std::optional<int> Process::reap() const {
  constexpr int kByPidfd = 3;  // P_PIDFD, which older headers lack
  siginfo_t info{};
  if (retrying([&] { return ::syscall(SYS_waitid, kByPidfd, pidfd_.get(), &info, WEXITED, nullptr); }) < 0) {
    return statusKeptByKernel(pidfd_.get());
  }
  return info.si_code == CLD_EXITED ? info.si_status : kKilledBySignal + info.si_status;
}

}  // namespace classload::os
