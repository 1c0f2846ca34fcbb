#include <classload/plugin.hpp>

#include <array>
#include <condition_variable>
#include <thread>

#include "api/access.hpp"
#include "api/collecting.hpp"
#include "api/loader_state.hpp"
#include "api/plugin_callbacks.hpp"
#include "api/runtime_parts.hpp"
#include "jdk/io/plugin_files.hpp"
#include "jdk/net/network_rules.hpp"
#include "jdk/plugins/activity.hpp"
#include "jdk/plugins/ending.hpp"
#include "jdk/plugins/leftovers/leftovers.hpp"
#include "model/plugin_state.hpp"
#include "runtime/thread_registry.hpp"

namespace classload {
namespace {

constexpr std::chrono::seconds kUsualGrace{2};
/// For the close() of a plug-in that has no limit on the time of a call.
constexpr std::chrono::seconds kTimeToClose{10};
/// For a callback that was running on a thread which is not the plug-in's.
constexpr std::chrono::milliseconds kTimeToReturn{100};
constexpr std::array kMillisForThreads{10, 50, 250};

bool isAutoCloseable(vm::Thread& thread, const Object& instance) {
  const vm::RuntimeClass* type = thread.world().get<vm::Loaders>().bootstrap().findLoaded("java/lang/AutoCloseable");
  return type != nullptr && vm::targetOf(thread, instance)->type().isSubtypeOf(*type);
}

}  // namespace

/// A member that waits holds a share of it, as a callback may destroy the Plugin meanwhile.
class Plugin::State {
 public:
  State(std::shared_ptr<ClassLoader> loader, Options options)
      : threadRegistry_(vm::threadRegistryOf(*loader)), callbacks_(options), watched_(loader) {
    const vm::NetworkRules wellFormed(options.permissions);  // throws before the loader is taken
    vm::enterWith(*loader, [&](vm::Thread& thread, vm::Loader& root) {
      options.limits = thread.world().get<vm::Threads>().withDefaults(options.limits);
      plugin_ = std::make_shared<vm::PluginState>(root.id(), root.name(), std::move(options));
      thread.world().get<vm::Loaders>().addPlugin(root, plugin_);
      hasJdk_ = vm::RuntimeParts::of(thread).javaVersion() != 0;
      if (hasJdk_) vm::grantFilesTo(thread, root);
    });
    loader_ = std::move(loader);
  }

  const vm::PluginState& plugin() const { return *plugin_; }
  bool isInheritedByFork() const { return threadRegistry_->isInheritedByFork(); }

  std::shared_ptr<ClassLoader> loader() const {
    const vm::HostCall call(threadRegistry_);
    const std::lock_guard guard(mutex_);
    if (!loader_) throw Error(vm::concat("the plug-in \"", plugin_->name, "\" has been stopped"));
    return loader_;
  }

  void cancel() const {
    vm::enter(threadRegistry_, [&](vm::Thread& thread) { thread.world().get<vm::Threads>().cancelCalls(*plugin_); });
  }

  StopReport stop(std::chrono::nanoseconds length, bool explains) {
    if (isInheritedByFork()) throw vm::InheritedRuntime();
    StopReport report;
    try {
      if (!takeTurn(vm::Grace(length))) return {.whyAlive = "another call of stop() is under way"};
      const vm::ScopeExit endTurn([&] { giveUpTurn(); });
      // It is held until the end, as the steps use the loader.
      if (const std::shared_ptr<ClassLoader> loader = stillLoaded()) {
        const vm::ScopeExit letGo([&] { release(); });
        report.cleanedUp = vm::endPlugin(cleanUp(), vm::Grace(length), hasJdk_);
      }
      unload(report, explains);
      if (!report.cleanedUp.empty()) unloadOnceThreadsLetGo(report);
    } catch (const RuntimeClosed&) {
      release();
      report.unloaded = true;
    }
    return report;
  }

  /// For a destructor, which has no one to report to.
  void stopUnlessStopped() noexcept {
    try {
      if (!isInheritedByFork() && !plugin_->hasEnded()) stop(kUsualGrace, false);
    } catch (...) {  // NOLINT(bugprone-empty-catch): only the host's own subscribers throw here
    }
  }

  void close(const Object& instance) const {
    bool isCloseable = false;
    cleanUp().inspect([&](vm::Thread& thread) { isCloseable = isAutoCloseable(thread, instance); });
    if (!isCloseable) return;
    vm::awaitCalls(cleanUp(), vm::Grace(kUsualGrace).end());
    const std::chrono::nanoseconds limit = plugin_->options.limits.callTime;
    const vm::Grace time(limit.count() != 0 ? limit : kTimeToClose);
    if (const auto error = cleanUp().attempt(time.end(), [&](vm::Thread& /*thread*/) { instance.call("close()V"); })) {
      cleanUp().inspect(
          [&](vm::Thread& thread) { thread.world().get<vm::Threads>().reportUncaught(thread, error, plugin_.get()); });
    }
  }

 private:
  vm::CleanUp cleanUp() const { return {threadRegistry_, plugin_.get()}; }

  std::shared_ptr<ClassLoader> stillLoaded() const {
    std::shared_ptr<ClassLoader> loader = watched_.lock();
    return loader && !vm::Access::stateOf(*loader).isUnloaded ? loader : nullptr;
  }

  /// One thread stops the plug-in at a time. That thread may be waiting for one that is in a callback, so a callback
  /// does not wait for it without end, and not at all if the plug-in has made that callback.
  bool takeTurn(const vm::Grace& grace) {
    const vm::HostCall call(threadRegistry_);
    const bool isInCallback = call.thread().callDepth() > 1;
    const bool isInPlugin = vm::isBusyWith(call.thread(), *plugin_);
    const vm::SafeRegion safe(call.thread());
    std::unique_lock guard(mutex_);
    const auto isFree = [&] { return stopping_ == std::thread::id(); };
    if (!isInCallback) {
      turnEnded_.wait(guard, isFree);
    } else if (!isInPlugin && stopping_ != std::this_thread::get_id()) {
      turnEnded_.wait_until(guard, grace.end(), isFree);
    }
    if (!isFree()) return false;
    stopping_ = std::this_thread::get_id();
    return true;
  }

  void giveUpTurn() {
    const std::lock_guard guard(mutex_);
    stopping_ = {};
    turnEnded_.notify_all();
  }

  /// Lets go of the loader and of the host's functions. Their destructors are host code, so they run with no lock held.
  void release() {
    std::unique_lock guard(mutex_);
    const std::shared_ptr<ClassLoader> loader = std::move(loader_);
    vm::PluginCallbacks callbacks = std::move(callbacks_);
    guard.unlock();
    callbacks.disconnect(kTimeToReturn);
  }

  void unload(StopReport& report, bool explains) const {
    if (stillLoaded()) {
      cleanUp().inspect([&](vm::Thread& thread) {
        const vm::ExemptScope exempt(thread);  // waiting for another thread's collection is not a call's fault
        std::optional<vm::StopPhase> phase;
        if (hasJdk_) phase.emplace(thread, vm::StopPhase::Unloading);
        vm::collectAll(thread);
        if (!explains) return;
        report.whyAlive = describeWhatKeeps(thread);
        // What kept it may have let go since.
        if (report.whyAlive.empty() && stillLoaded()) vm::collectAll(thread);
      });
    }
    report.unloaded = !stillLoaded();
  }

  /// A shared pool's worker holds a task for a little longer than it runs that task's code.
  void unloadOnceThreadsLetGo(StopReport& report) const {
    for (const int millis : kMillisForThreads) {
      if (report.unloaded || !report.whyAlive.starts_with("thread ")) return;
      std::this_thread::sleep_for(std::chrono::milliseconds(millis));
      report.whyAlive.clear();
      unload(report, true);
    }
  }

  std::string describeWhatKeeps(vm::Thread& thread) const {
    const vm::LocalScope scope(thread);
    return vm::whyAlive(thread, watched_.lock());
  }

  std::shared_ptr<vm::ThreadRegistry> threadRegistry_;
  std::shared_ptr<vm::PluginState> plugin_;
  bool hasJdk_ = false;

  mutable std::mutex mutex_;
  std::condition_variable turnEnded_;
  std::thread::id stopping_;
  vm::PluginCallbacks callbacks_;
  /// Null once the plug-in has been stopped.
  std::shared_ptr<ClassLoader> loader_;
  const std::weak_ptr<ClassLoader> watched_;
};

Plugin::Plugin(std::shared_ptr<ClassLoader> loader) : Plugin(std::move(loader), Options{}) {}

Plugin::Plugin(std::shared_ptr<ClassLoader> loader, Options options) {
  if (!loader) throw Error("a Plugin was given a null loader");
  state_ = std::make_shared<State>(std::move(loader), std::move(options));
}

Plugin::Plugin(Plugin&& other) noexcept = default;

Plugin& Plugin::operator=(Plugin&& other) noexcept {
  Plugin replaced(std::move(other));
  state_.swap(replaced.state_);
  return *this;
}

Plugin::~Plugin() {
  if (!state_) return;
  if (state_->isInheritedByFork()) {
    os::abandon(std::move(state_));
  } else {
    state_->stopUnlessStopped();
  }
}

std::shared_ptr<Plugin::State> Plugin::state() const {
  if (!state_) throw Error("the Plugin has been moved from");
  return state_;
}

std::shared_ptr<ClassLoader> Plugin::loader() const { return state()->loader(); }

Usage Plugin::usage() const {
  const vm::PluginState& plugin = state()->plugin();
  return {.heapBytes = plugin.heapBytes,
          .classBytes = plugin.classBytes,
          .threads = plugin.threads,
          .openFiles = plugin.openFiles,
          .outputBytes = plugin.outputBytes,
          .cpuTime = std::chrono::nanoseconds(plugin.cpuNanoseconds)};
}

void Plugin::cancel() { state()->cancel(); }

StopReport Plugin::stop(std::chrono::nanoseconds grace) { return state()->stop(grace, true); }

void Plugin::retire(std::optional<Object> instance) noexcept {
  if (!state_ || state_->isInheritedByFork()) return;
  try {
    if (instance) state_->close(*instance);
  } catch (...) {  // NOLINT(bugprone-empty-catch): the Runtime has gone, and with it all that there was to close
  }
  instance.reset();
  state_->stopUnlessStopped();
}

}  // namespace classload
