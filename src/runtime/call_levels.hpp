#pragma once

#include <classload/limits.hpp>

#include <memory>
#include <span>
#include <stop_token>
#include <vector>

#include "runtime/call_budget.hpp"
#include "runtime/cpu_meter.hpp"

namespace classload::vm {

class Loader;
class Thread;

/// Throws Error for a negative time.
CallLimits callLimitsOf(const Limits& limits);

/// What a CallScope gives to a thread's calls.
struct ScopeOptions {
  CallLimits limits{};
  std::stop_token stopToken{};
  Loader* loader = nullptr;
  /// It applies to the calls at this depth of the host's calls, where 1 is the outermost.
  std::size_t depth = 0;
  /// Set by the CallScope's destructor, after which nothing keeps `loader`.
  std::atomic<bool> hasEnded{false};
};

/// A reason to stop running code.
struct Breach {
  enum class Reach : std::uint8_t {
    Call,    // the innermost call from the host ends
    Task,    // the frames of the code at fault end, and the pool or the shared code that called it goes on
    Thread,  // a thread that Java code started ends
  };

  LimitExceeded error;
  Reach reach;
  /// The plug-in at fault, if it is not simply the code that was called.
  PluginState* plugin = nullptr;
  /// Of a cancelled call: its number. The threads that it has started end too.
  std::optional<std::uint64_t> cancelledCall{};
};

/// The limits that apply to one thread. Its outermost call has a *level* of them. So has each call in a CallScope or
/// into another plug-in, and the outer levels go on counting meanwhile.
class CallLevels {
 public:
  struct Level {
    Allowance allowance{};
    /// The plug-in that was called, or that the thread belongs to. May be null.
    PluginState* plugin = nullptr;
    std::uint32_t cancellations = 0;
    /// Of several levels at one depth, the innermost one's allowance replaces the others'.
    std::size_t depth = 1;
    /// Whether the host is cleaning up. The code of `plugin` may then run although it has ended, and the outer levels
    /// do not apply.
    bool isCleanUp = false;
    std::uint64_t callNumber = 0;
    /// What it has taken from the thread's stack.
    std::ptrdiff_t stackSetAside = 0;
  };

  CallLevels(Thread& thread, const CallLimits& limits, PluginState* owner);

  /// Starts the count for an outermost call, or for a thread's next task.
  void restart(std::uint64_t callNumber) {
    levels_.front().callNumber = callNumber;
    if (!isUntouched_) restartFully();
  }
  /// A call from the host begins or ends at the thread's present depth.
  void enterScopes();
  void leaveScopes();
  bool hasScopes() const { return !scopes_.empty(); }
  void addScope(std::shared_ptr<ScopeOptions> scope) { scopes_.push_back(std::move(scope)); }
  /// The loader that a CallScope gives to the call under way, or null.
  Loader* scopeLoader() const;
  /// Whether the stop token of a CallScope forbids the call under way from the start.
  bool isStopRequested() const;

  /// The host calls code of `plugin`. False means that its level is the innermost already. Throws Error if the plug-in
  /// has been stopped.
  bool enterPlugin(PluginState& plugin);
  /// The host cleans up after `plugin`, or after the Runtime if that is null. Only `time` limits that.
  void enterCleanUp(PluginState* plugin, Clock::duration time);
  /// Ends the level of either.
  void leave();
  /// That of the innermost level.
  PluginState* plugin() const { return levels_.back().plugin; }
  /// The plug-in that the call of that number, which is under way, has gone into. May be null.
  const PluginState* pluginOfCall(std::uint64_t callNumber) const;
  /// Whether the host is calling `plugin` on this thread, or the thread belongs to it.
  bool involves(const PluginState& plugin) const;

  /// Whether the host is cleaning up, so that no cancellation applies.
  bool isInCleanUp() const { return applying().front().isCleanUp; }
  /// A cancellation ends only the task that a pool's worker is running, so that the pool's later tasks do not fail.
  void becomePoolWorker() { isPoolWorker_ = true; }
  bool isPoolWorker() const { return isPoolWorker_; }

  /// While the thread waits, only a call from the host can be over its allowance.
  std::optional<Breach> findBreach(bool isWaiting);
  /// When a wait has to end.
  Deadline deadline() const;
  /// A thread that Java code started has been idle, or its task has been stopped.
  void renew();
  /// A visitor that was stopped has left the stack.
  void endVisit() { visit_.reset(); }
  /// Charges the time that is left over when the thread ends.
  void finish() { cpu_.charge(plugin()); }

 private:
  /// A plug-in whose code runs although it was not called: on a shared pool's thread, or under a shared class. Its
  /// limits count from the poll that first saw it, for as long as every poll sees it.
  struct Visit {
    std::uint64_t loaderId = 0;
    std::uint32_t cancellations = 0;
    Allowance allowance{};
  };

  void restartFully();
  bool pushPlugin(PluginState& plugin);
  void push(const CallLimits& limits, PluginState* plugin);
  void pop();
  CallLimits scopeLimits() const;
  Breach::Reach reachOf(const Level& level, Breach::Reach ofWholeThread) const;
  std::optional<Breach> findCancellation() const;
  std::optional<Breach> findBreachOfVisitor(bool isWaiting);
  std::optional<Breach> findOverdraft(bool isWaiting);
  bool isCleaningUp(const PluginState& plugin) const;
  /// The levels from the innermost clean-up on, or all.
  std::span<const Level> applying() const;
  void forEachAllowance(FunctionRef<void(const Level&)> visit) const;

  Thread& thread_;
  /// It only grows, so that a call fills in a level that is there already. `levels_` is the part in use.
  std::vector<Level> storage_;
  std::span<Level> levels_;
  /// Whether the next restart() has nothing to do, as for most calls of a host that sets no limit.
  bool isUntouched_ = false;
  /// The plug-in for whose outermost calls the second level of `storage_` is still set up, by its loader's id; else 0.
  std::uint64_t preparedFor_ = 0;
  std::vector<std::shared_ptr<ScopeOptions>> scopes_;
  std::optional<Visit> visit_;
  CpuMeter cpu_;
  bool isPoolWorker_ = false;
};

}  // namespace classload::vm
