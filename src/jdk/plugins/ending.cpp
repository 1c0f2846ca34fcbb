#include "jdk/plugins/ending.hpp"

#include "jdk/io/plugin_files.hpp"
#include "jdk/plugins/activity.hpp"
#include "jdk/plugins/leftovers/leftovers.hpp"
#include "jdk/plugins/marked_files.hpp"
#include "jdk/plugins/ownership.hpp"
#include "jdk/plugins/plugin_processes.hpp"
#include "jdk/plugins/plugin_threads.hpp"
#include "jdk/plugins/shutdown_hooks.hpp"
#include "runtime/ended_plugins.hpp"

namespace classload::vm {
namespace {

// The tenths of the grace period by which each step is over. A step that ends early leaves its time to the next.
constexpr int kCallsShare = 5;
constexpr int kHooksShare = 8;
constexpr int kThreadsShare = 9;
/// Stopped code unwinds softly, which takes a few moments if the JDK is in the way, however short the grace period is.
constexpr std::chrono::seconds kTimeToUnwind{1};
/// A moment only passes while its thread has a processor, so many busy threads take longer.
constexpr std::chrono::milliseconds kTimeForEachThread{250};
constexpr std::size_t kMostThreadsWaitedFor = 40;
/// Only for a lock of the JDK's that is never released: the plug-in's own clean-up code gets far less.
constexpr std::chrono::seconds kTimeToRemove{10};

class Ending {
 public:
  Ending(const CleanUp& cleanUp, const Grace& grace, bool hasJdk)
      : cleanUp_(cleanUp), plugin_(*cleanUp.plugin()), grace_(grace), hasJdk_(hasJdk) {}

  std::vector<std::string> run() && {
    if (!plugin_.hasEnded()) {
      letCallsAndHooksFinish();
      endWhatRuns();
    }
    awaitQuiet(std::max(grace_.end(), Clock::now() + timeToUnwind()));
    if (hasJdk_) removeWhatIsLeft();
    return std::move(sentences_);
  }

 private:
  void add(const std::vector<std::string>& more) { sentences_.insert(sentences_.end(), more.begin(), more.end()); }

  Clock::duration timeToUnwind() const {
    const Activity left = awaitQuiet(Clock::now());
    const std::size_t busy = std::min<std::size_t>(left.calls + left.tasks + left.threads, kMostThreadsWaitedFor);
    return std::max<Clock::duration>(kTimeToUnwind, static_cast<int>(busy) * kTimeForEachThread);
  }

  /// Returns what is still running.
  Activity awaitQuiet(Deadline deadline) const {
    Activity activity;
    cleanUp_.await(deadline, [&](Thread& thread) {
      activity = activityOf(thread, plugin_);
      if (activity.threads != 0) haltIdleCleaners(thread, plugin_);
      return activity.isOver();
    });
    return activity;
  }

  void letCallsAndHooksFinish() {
    const Deadline deadline = grace_.afterTenths(kHooksShare);
    if (!awaitCalls(cleanUp_, grace_.afterTenths(kCallsShare))) {
      // A slow call must not cost the hooks their turn. It goes on beside them, and may add more.
      if (hasJdk_) add(runShutdownHooks(cleanUp_, deadline));
      awaitCalls(cleanUp_, deadline);
    }
    if (hasJdk_) add(runShutdownHooks(cleanUp_, deadline));
  }

  void endWhatRuns() {
    const Deadline deadline = grace_.afterTenths(kThreadsShare);
    plugin_.isEndingThreads = true;
    PluginThreads threads(cleanUp_);
    if (hasJdk_) threads.askToEnd(deadline);
    // After the interrupts, so that a thread which watches over a child does not start it again.
    if (hasJdk_) add(processes_.end());
    const Activity left = awaitQuiet(deadline);
    if (hasJdk_) {
      threads.noteSurvivors();
      deleteMarkedFiles(cleanUp_, grace_.end());
    }
    cleanUp_.inspect([&](Thread& thread) { endPluginCode(thread, plugin_); });
    add(threads.sentences());
    sentences_.insert(sentences_.end(), left.calls, "stopped a call that did not finish in time");
    sentences_.insert(sentences_.end(), left.tasks, "stopped a task on a shared thread that did not finish in time");
  }

  void removeWhatIsLeft() {
    // What was stopped may have added these at the last moment.
    add(runShutdownHooks(cleanUp_, Clock::now()));
    deleteMarkedFiles(cleanUp_, grace_.end());
    add(processes_.end());
    processes_.awaitServingThreads();
    const CleanUp asRuntime = cleanUp_.actingFor(nullptr);
    asRuntime.attempt(Clock::now() + kTimeToRemove, [&](Thread& thread) {
      if (Loader* root = rootLoaderOf(thread, &plugin_)) add(removeLeftovers(thread, *root, plugin_));
    });
    asRuntime.attempt(Clock::now() + kTimeToRemove, [&](Thread& thread) { add(closeFilesOf(thread, plugin_)); });
  }

  const CleanUp& cleanUp_;
  PluginState& plugin_;
  PluginProcesses processes_{cleanUp_};
  const Grace& grace_;
  bool hasJdk_;
  std::vector<std::string> sentences_;
};

}  // namespace

bool awaitCalls(const CleanUp& cleanUp, Deadline deadline) {
  PluginState& plugin = *cleanUp.plugin();
  PluginPhase running = PluginPhase::Running;
  plugin.phase.compare_exchange_strong(running, PluginPhase::Closing);
  return cleanUp.await(deadline, [&](Thread& thread) { return activityOf(thread, plugin).calls == 0; });
}

std::vector<std::string> endPlugin(const CleanUp& cleanUp, const Grace& grace, bool hasJdk) {
  return Ending(cleanUp, grace, hasJdk).run();
}

}  // namespace classload::vm
