#include "jdk/management/dump_text.hpp"

#include <array>
#include <cinttypes>
#include <cstdio>

#include "base/text.hpp"
#include "classfile/modified_utf8.hpp"
#include "jdk/lang/backtrace.hpp"
#include "jdk/management/thread_snapshot.hpp"

namespace classload::vm {
namespace {

constexpr std::size_t kMostFramesShown = 1024;

/// Guests choose the names of threads and classes. A name must not break its line, or control a terminal.
std::string showable(std::string_view utf8) { return printable(utf8ToModified(utf8)); }

std::string inQuotes(std::string_view name) { return concat('"', showable(name), '"'); }

std::string describeLock(Ref object) {
  std::array<char, 24> address{};
  std::snprintf(address.data(), address.size(), "<0x%016" PRIxPTR ">", reinterpret_cast<std::uintptr_t>(object));
  std::string type = object->type().binaryName();
  if (object->type().isJdkCode && type == "java.lang.Class")
    type += " for " + object->peer<RuntimeClass>()->binaryName();
  return concat(address.data(), " (a ", showable(type), ')');
}

std::string_view describeState(const ThreadSnapshot& thread) {
  if (thread.wait == ThreadSnapshot::Wait::RuntimeLock) return "WAITING (on class loading or initialization)";
  switch (thread.status) {
    case ThreadStatus::Blocked: return "BLOCKED (on object monitor)";
    case ThreadStatus::Waiting: return "WAITING (on object monitor)";
    case ThreadStatus::TimedWaiting: return "TIMED_WAITING (on object monitor)";
    case ThreadStatus::Sleeping: return "TIMED_WAITING (sleeping)";
    case ThreadStatus::Parked: return "WAITING (parking)";
    case ThreadStatus::TimedParked: return "TIMED_WAITING (parking)";
    default: return thread.isOfHost && thread.frames.empty() ? "RUNNABLE (in host code)" : "RUNNABLE";
  }
}

std::string describeWait(const ThreadSnapshot& thread) {
  switch (thread.wait) {
    case ThreadSnapshot::Wait::Monitor: return "waiting to lock " + describeLock(thread.awaited);
    case ThreadSnapshot::Wait::Notification: return "waiting on " + describeLock(thread.awaited);
    case ThreadSnapshot::Wait::Park: return "parking to wait for " + describeLock(thread.awaited);
    default: return "waiting for " + showable(thread.runtimeLock);
  }
}

std::string headingOf(const ThreadSnapshot& thread) {
  std::string line = inQuotes(thread.name);
  if (thread.object != nullptr) line += concat(" #", thread.id, isVirtualThread(thread.object) ? " virtual" : "");
  if (thread.isDaemon) line += " daemon";
  if (thread.object != nullptr) line += concat(" prio=", thread.priority);
  const auto milliseconds = std::chrono::duration_cast<std::chrono::milliseconds>(thread.cpuTime);
  line += concat(" cpu=", milliseconds.count(), "ms nid=", thread.systemId);
  if (thread.owner) line += " plug-in=" + inQuotes(*thread.owner);
  if (thread.actingFor && thread.actingFor != thread.owner) line += " in-plug-in=" + inQuotes(*thread.actingFor);
  return concat(line, "\n   java.lang.Thread.State: ", describeState(thread), '\n');
}

std::string frameLine(const FrameInfo& info) {
  constexpr int kInNativeMethod = -2;
  const StackFrame frame = describeFrame(info);
  std::string place = frame.fileName.empty() ? "Unknown Source" : frame.fileName;
  if (frame.line >= 0 && !frame.fileName.empty()) place += concat(':', frame.line);
  if (frame.line == kInNativeMethod) place = "Native Method";
  return concat("\tat ", showable(concat(frame.className, '.', frame.methodName, '(', place, ')')), '\n');
}

std::string stackOf(const ThreadSnapshot& thread, const std::vector<ThreadSnapshot>& all) {
  std::string text;
  if (!thread.frames.empty()) text += frameLine(thread.frames[0]);
  if (thread.wait != ThreadSnapshot::Wait::None) {
    const bool namesHolder = thread.holder && thread.wait != ThreadSnapshot::Wait::Notification;
    text += concat("\t- ", describeWait(thread), namesHolder ? ", held by " + inQuotes(all[*thread.holder].name) : "",
                   '\n');
  }
  auto monitor = thread.monitors.begin();
  const auto addMonitorsAt = [&](std::int32_t depth) {
    for (; monitor != thread.monitors.end() && monitor->depth == depth; ++monitor) {
      text += concat("\t- locked ", describeLock(monitor->object), '\n');
    }
  };
  for (std::size_t depth = 0; depth < thread.frames.size(); ++depth) {
    if (depth != 0) text += frameLine(thread.frames[depth]);
    addMonitorsAt(static_cast<std::int32_t>(depth));
  }
  if (thread.hasMoreFrames) text += "\t...\n";
  addMonitorsAt(-1);
  if (!thread.synchronizers.empty()) text += "\n   Locked ownable synchronizers:\n";
  for (Ref lock : thread.synchronizers) text += concat("\t- ", describeLock(lock), '\n');
  return text;
}

std::string deadlocksAmong(const std::vector<ThreadSnapshot>& threads) {
  const std::vector<std::vector<std::size_t>> cycles = findDeadlocks(threads, false);
  std::string text;
  for (const std::vector<std::size_t>& cycle : cycles) {
    text += "Found one Java-level deadlock:\n=============================\n";
    for (std::size_t step = 0; step < cycle.size(); ++step) {
      const ThreadSnapshot& waiter = threads[cycle[step]];
      const ThreadSnapshot& holder = threads[cycle[(step + 1) % cycle.size()]];
      text += concat(inQuotes(waiter.name), ":\n  ", describeWait(waiter), ",\n  which is held by ",
                     inQuotes(holder.name), "\n\n");
    }
  }
  if (!cycles.empty())
    text += concat("Found ", cycles.size(), cycles.size() == 1 ? " deadlock.\n\n" : " deadlocks.\n\n");
  return text;
}

}  // namespace

std::string threadDumpText(Thread& asker, std::string_view askerName) {
  const LocalScope scope(asker);
  std::vector<ThreadSnapshot> threads =
      snapshotThreads(asker, {.mostFrames = kMostFramesShown, .withSynchronizers = true});
  for (ThreadSnapshot& thread : threads) {
    if (thread.isAsker && !askerName.empty()) thread.name = askerName;
  }
  std::string text = "Full thread dump classload:\n\n";
  for (const ThreadSnapshot& thread : threads) text += concat(headingOf(thread), stackOf(thread, threads), '\n');
  return text + deadlocksAmong(threads);
}

}  // namespace classload::vm
