// java.lang.ProcessHandleImpl: finding, describing, signalling and awaiting processes.

#include <algorithm>

#include "base/errors.hpp"
#include "jdk/io/open_files.hpp"
#include "jdk/io/refusals.hpp"
#include "jdk/java_values.hpp"
#include "jdk/process/child_processes.hpp"
#include "jdk/process/output_relay.hpp"
#include "jdk/process/process_natives.hpp"
#include "os/accounts.hpp"
#include "os/identity.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

// The start times that the JDK gives a meaning.
constexpr std::int64_t kAnyStartTime = 0;
constexpr std::int64_t kNoSuchProcess = -1;

/// Code that may start any program could as well run ps or kill.
bool managesAllProcesses(Thread& thread) { return OpenFiles::of(thread).guard().allowsEveryProgram(thread); }

/// Whether it is a child of the acting plug-in, or below one. The Runtime's own code has all the Runtime's children.
bool isOwnDescendant(Thread& thread, std::int64_t id) {
  constexpr int kMostGenerations = 1000;  // ids that are given out again could form a cycle
  const PluginState* plugin = thread.actingPlugin();
  for (int generation = 0; id > 0 && generation < kMostGenerations; ++generation) {
    if (const auto child = ChildProcesses::of(thread).find(id))
      return plugin == nullptr || child->owner == idOf(plugin);
    id = systemCall(thread, os::statusOfProcess, id).value_or(os::ProcessStatus{}).parent;
  }
  return false;
}

/// Whoever has been given a Process may use it.
bool mayManage(Thread& thread, std::int64_t id) {
  return managesAllProcesses(thread) || isCalledThrough(thread, {{"java/lang/ProcessImpl"}}) ||
         isOwnDescendant(thread, id);
}

void refuseProcesses(Thread& thread, std::string_view what) {
  refuseSilently(thread, concat("seeing ", what, R"( needs the permission "programs" for "/")"));
}

bool startedAt(const os::ProcessStatus& status, std::int64_t startTime) {
  return startTime == kAnyStartTime || startTime == status.startTime.count();
}

/// Nullopt for a process that is absent, hidden from the running code, or not the one that started at `startTime`.
std::optional<os::ProcessStatus> visibleStatus(Thread& thread, std::int64_t id, std::int64_t startTime) {
  const std::optional<os::ProcessStatus> status = systemCall(thread, os::statusOfProcess, id);
  if (!status || !startedAt(*status, startTime)) return std::nullopt;
  if (id == os::currentProcessId() || mayManage(thread, id)) return status;
  // A child that has only just been reaped is no longer in the table.
  if (systemCall(thread, os::statusOfProcess, id)) refuseProcesses(thread, concat("the process ", id));
  return std::nullopt;
}

std::int64_t currentProcess(Thread& /*thread*/) { return os::currentProcessId(); }

std::int64_t startTimeOf(Thread& thread, std::int64_t id) {
  if (const auto status = visibleStatus(thread, id, kAnyStartTime)) return status->startTime.count();
  // These are known without /proc.
  const std::shared_ptr<ChildProcess> child = ChildProcesses::of(thread).find(id);
  const bool isRunningChild = child && !child->process.hasEnded() && mayManage(thread, id);
  return isRunningChild || id == os::currentProcessId() ? kAnyStartTime : kNoSuchProcess;
}

std::int64_t parentOf(Thread& thread, std::int64_t id, std::int64_t startTime) {
  const auto status = visibleStatus(thread, id, startTime);
  return status ? status->parent : kNoSuchProcess;
}

std::vector<os::ProcessStatus> visibleProcesses(Thread& thread) {
  std::vector<os::ProcessStatus> all = systemCall(thread, os::listProcesses);
  if (managesAllProcesses(thread)) return all;
  std::vector<std::int64_t> ids;
  for (const auto& child : ChildProcesses::of(thread).ownedBy(thread.actingPlugin()))
    ids.push_back(child->process.id());
  for (const os::ProcessStatus& below : descendantsOf(ids, all)) ids.push_back(below.id);
  ids.push_back(os::currentProcessId());
  std::erase_if(all, [&](const os::ProcessStatus& each) { return std::ranges::find(ids, each.id) == ids.end(); });
  return all;
}

/// The children of `parent`, or all processes if it is 0. It counts those too for which the arrays have no room.
std::int32_t listChildren(Thread& thread, std::int64_t parent, Ref ids, Ref parents, Ref startTimes) {
  std::int32_t count = 0;
  const auto store = [&](Ref array, std::int64_t value) {
    if (array != nullptr && count < std::ssize(array->elements<std::int64_t>())) {
      array->elements<std::int64_t>()[count] = value;
    }
  };
  for (const os::ProcessStatus& each : visibleProcesses(thread)) {
    if (parent != 0 && each.parent != parent) continue;
    store(ids, each.id);
    store(parents, each.parent);
    store(startTimes, each.startTime.count());
    ++count;
  }
  return count;
}

bool destroyProcess(Thread& thread, std::int64_t id, std::int64_t startTime, bool forcibly) {
  const os::Termination how = forcibly ? os::Termination::Force : os::Termination::Ask;
  // A child can be ended even if /proc cannot be read, as when the host has run out of descriptors.
  if (const auto child = ChildProcesses::of(thread).find(id)) {
    const auto status = systemCall(thread, os::statusOfProcess, id);
    return (!status || startedAt(*status, startTime)) && mayManage(thread, id) && child->process.terminate(how);
  }
  const auto status = id != os::currentProcessId() ? visibleStatus(thread, id, startTime) : std::nullopt;
  if (!status) return false;
  const std::optional<os::Process> process = systemCall(thread, os::Process::open, *status);
  return process && process->terminate(how);
}

void describeProcess(Thread& thread, Ref info, std::int64_t id) {
  const auto status = visibleStatus(thread, id, kAnyStartTime);
  if (!status) return;
  setField<std::int64_t>(info, "startTime", status->startTime.count());
  setField<std::int64_t>(info, "totalTime", status->cpuTime.count());
  // The host's command line may hold secrets.
  if (!mayManage(thread, id)) return refuseProcesses(thread, "the host's command line");

  const os::ProcessCommand command = systemCall(thread, os::commandOfProcess, id);
  if (const auto user = command.user ? systemCall(thread, os::userWithId, *command.user) : std::nullopt) {
    setField(info, "user", newString(thread, user->name));
  }
  if (!command.executable.empty()) setField(info, "command", newString(thread, command.executable));
  if (command.arguments.empty()) return;
  if (command.executable.empty()) setField(info, "command", newString(thread, command.arguments.front()));
  if (command.arguments.size() > 1) {
    setField(info, "arguments", newStringArray(thread, std::span(command.arguments).subspan(1)));
  }
  std::string line = command.arguments.front();
  for (const std::string& argument : std::span(command.arguments).subspan(1)) line += ' ' + argument;
  setField(info, "commandLine", newString(thread, line));
}

void awaitEndOf(Thread& thread, const os::Process& process) {
  while (!thread.waitForDescriptor({process.descriptor(), true}, nullptr, [] { return false; })) {
  }
}

/// Runs on one of the JDK's reaper threads, for a handle that its user was allowed to get.
std::int32_t awaitExit(Thread& thread, std::int64_t id, bool reaps) {
  ChildProcesses& children = ChildProcesses::of(thread);
  const std::shared_ptr<ChildProcess> child = children.find(id);
  if (!child) {
    const auto status = systemCall(thread, os::statusOfProcess, id);
    if (const auto other = status ? systemCall(thread, os::Process::open, *status) : std::nullopt) {
      awaitEndOf(thread, *other);
    }
    return 0;  // only its parent can know
  }
  if (reaps) child->reaperThread = thread.id();
  awaitEndOf(thread, child->process);
  const int status = systemCall(thread, &ChildProcess::exitStatus, *child);
  for (const std::shared_ptr<OutputRelay>& relay : child->relays) relay->catchUp(thread);
  if (reaps) children.remove(*child);
  return status;
}

/// The JDK would keep an idle reaper thread for a minute, past the end of the plug-in that needed it.
Slot startReaper(Thread& thread, const NativeCall& call) {
  Ref pool = getStatic(thread, *call.self.method->owner, "processReaperExecutor");
  setField<std::int64_t>(pool, "keepAliveTime", 0);
  return call.finishInBytecode(thread);
}

}  // namespace

void addProcessHandleNatives(NativeTable& natives) {
  natives.add("java/lang/ProcessHandleImpl", {
                                                 {"initNative", native<nothingToDo>},
                                                 {"getCurrentPid0", native<currentProcess>},
                                                 {"isAlive0", native<startTimeOf>},
                                                 {"parent0", native<parentOf>},
                                                 {"getProcessPids0", native<listChildren>},
                                                 {"destroy0", native<destroyProcess>},
                                                 {"waitForProcessExit0", native<awaitExit>},
                                                 {"completion", patch<startReaper>},
                                             });
  natives.add("java/lang/ProcessHandleImpl$Info", {{"info0", native<describeProcess>}});
}

}  // namespace classload::vm
