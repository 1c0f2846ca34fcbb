#include "runtime/call_levels.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "loader/loaders.hpp"
#include "model/plugin_state.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {
namespace {

using Reach = Breach::Reach;

LimitExceeded cancellation() { return {Limit::Cancelled, "the call was cancelled"}; }

std::string describeStopped(const PluginState& plugin) {
  return concat("the plug-in \"", plugin.name, "\" has been stopped");
}

}  // namespace

CallLimits callLimitsOf(const Limits& limits) {
  if (limits.callTime.count() < 0) throw Error("Limits::callTime is negative");
  // A clock cannot count to the far end of a duration, and no call lasts a century.
  constexpr std::chrono::hours kLongestCall{100 * 365 * 24};
  return {.instructions = limits.instructions,
          .callTime = std::min<Clock::duration>(limits.callTime, kLongestCall),
          .stackBytes = limits.stackBytes};
}

CallLevels::CallLevels(Thread& thread, const CallLimits& limits, PluginState* owner)
    : thread_(thread), storage_{{.allowance = Allowance(limits), .plugin = owner}}, levels_(storage_) {}

[[gnu::noinline]] void CallLevels::restartFully() {
  visit_.reset();
  cpu_.pause();
  Level& outermost = levels_.front();
  if (outermost.allowance.isLimited()) outermost.allowance.restart(thread_.budget());
  if (outermost.plugin != nullptr) cpu_.charge(nullptr);
  isUntouched_ = !outermost.allowance.isLimited() && outermost.plugin == nullptr;
}

void CallLevels::renew() {
  visit_.reset();
  levels_.front().allowance.restart(thread_.budget());
}

inline void CallLevels::push(const CallLimits& limits, PluginState* plugin) {
  const std::size_t count = levels_.size();
  if (count == storage_.size()) [[unlikely]] {
    storage_.emplace_back();
    levels_ = std::span(storage_).first(count);
  }
  preparedFor_ = 0;
  const Level& outer = levels_.back();
  Level& level = storage_[count];
  level.stackSetAside = limits.stackBytes != 0 ? thread_.stack().limitTo(limits.stackBytes) : 0;
  level.allowance = Allowance(limits);
  level.plugin = plugin;
  level.cancellations = plugin != nullptr ? plugin->cancellations.load() : 0;
  level.depth = thread_.callDepth();
  level.isCleanUp = false;
  level.callNumber = outer.depth == level.depth ? outer.callNumber : thread_.beginNumberedCall();
  if (level.allowance.isLimited()) level.allowance.restart(thread_.budget());
  levels_ = std::span(storage_).first(count + 1);
}

void CallLevels::pop() {
  if (levels_.back().stackSetAside != 0) thread_.stack().lift(levels_.back().stackSetAside);
  levels_ = levels_.first(levels_.size() - 1);
}

CallLimits CallLevels::scopeLimits() const {
  CallLimits limits;
  for (const std::shared_ptr<ScopeOptions>& scope : scopes_) {
    if (scope->depth >= thread_.callDepth()) limits = scope->limits.orElse(limits);
  }
  return limits;
}

Loader* CallLevels::scopeLoader() const {
  Loader* loader = nullptr;
  for (const std::shared_ptr<ScopeOptions>& scope : scopes_) {
    if (scope->loader != nullptr && !scope->hasEnded) loader = scope->loader;
  }
  return loader;
}

bool CallLevels::isStopRequested() const {
  return std::any_of(scopes_.begin(), scopes_.end(), [&](const std::shared_ptr<ScopeOptions>& scope) {
    return scope->depth >= thread_.callDepth() && scope->stopToken.stop_requested();
  });
}

void CallLevels::enterScopes() {
  std::erase_if(scopes_, [](const std::shared_ptr<ScopeOptions>& scope) { return scope->hasEnded.load(); });
  if (Loader* loader = scopeLoader()) thread_.keep(loader->space());
  const Level& outer = levels_.back();
  const std::uint32_t cancellations = outer.cancellations;
  push(outer.depth == thread_.callDepth() ? scopeLimits().orElse(outer.allowance.limits()) : scopeLimits(),
       outer.plugin);
  levels_.back().cancellations = cancellations;
}

void CallLevels::leaveScopes() { pop(); }

[[gnu::noinline]] bool CallLevels::pushPlugin(PluginState& plugin) {
  if (&plugin == this->plugin()) return false;
  if (plugin.phase != PluginPhase::Running && !involves(plugin)) throw Error(describeStopped(plugin));
  const CallLimits limits = callLimitsOf(plugin.options.limits);
  push(hasScopes() ? scopeLimits().orElse(limits) : limits, &plugin);
  if (levels_.size() == 2 && !hasScopes() && thread_.callDepth() == 1 && limits.stackBytes == 0)
    preparedFor_ = plugin.loaderId;
  return true;
}

bool CallLevels::enterPlugin(PluginState& plugin) {
  PluginState* outer = this->plugin();
  if (preparedFor_ == plugin.loaderId && levels_.size() == 1 && thread_.callDepth() == 1 &&
      plugin.phase == PluginPhase::Running) {
    Level& level = storage_[1];
    level.cancellations = plugin.cancellations;
    level.callNumber = storage_[0].callNumber;
    if (level.allowance.isLimited()) level.allowance.restart(thread_.budget());
    levels_ = {storage_.data(), 2};
  } else if (!pushPlugin(plugin)) {
    return false;
  }
  if (!cpu_.skipsCall(plugin.loaderId)) {
    cpu_.beginCall(plugin, outer);
    isUntouched_ = false;
  }
  return true;
}

void CallLevels::enterCleanUp(PluginState* plugin, Clock::duration time) {
  push(callLimitsOf({.callTime = std::max(time, Clock::duration(1))}), plugin);
  levels_.back().isCleanUp = true;
}

void CallLevels::leave() {
  if (!levels_.back().isCleanUp) cpu_.endCall(*plugin());
  pop();
}

std::span<const CallLevels::Level> CallLevels::applying() const {
  std::size_t first = levels_.size() - 1;
  while (first > 0 && !levels_[first].isCleanUp) --first;
  return levels_.subspan(first);
}

void CallLevels::forEachAllowance(FunctionRef<void(const Level&)> visit) const {
  for (const Level& level : applying()) {
    if (&level == &levels_.back() || (&level)[1].depth != level.depth) visit(level);
  }
}

const PluginState* CallLevels::pluginOfCall(std::uint64_t callNumber) const {
  const PluginState* plugin = nullptr;
  for (const Level& level : levels_) {
    if (level.callNumber == callNumber) plugin = level.plugin;
  }
  return plugin;
}

bool CallLevels::involves(const PluginState& plugin) const {
  return std::any_of(levels_.begin(), levels_.end(), [&](const Level& level) { return level.plugin == &plugin; });
}

bool CallLevels::isCleaningUp(const PluginState& plugin) const {
  return std::any_of(levels_.begin(), levels_.end(),
                     [&](const Level& level) { return level.plugin == &plugin && level.isCleanUp; });
}

/// Only the first level of a thread that Java code started is not a call from the host.
Reach CallLevels::reachOf(const Level& level, Reach ofWholeThread) const {
  return &level == &levels_.front() && !thread_.isInHostCall() ? ofWholeThread : Reach::Call;
}

std::optional<Breach> CallLevels::findCancellation() const {
  const Level& outermost = levels_.front();
  const bool isCleanUp = isInCleanUp();
  if (isCleanUp ? thread_.isHalted() : thread_.isCancelled()) {
    return Breach{cancellation(), reachOf(outermost, isPoolWorker_ ? Reach::Task : Reach::Thread), nullptr,
                  outermost.callNumber};
  }
  for (const Level& level : applying()) {
    if (level.plugin != nullptr && level.plugin->hasEnded() && !isCleaningUp(*level.plugin)) {
      return Breach{{Limit::Cancelled, describeStopped(*level.plugin)}, reachOf(level, Reach::Thread)};
    }
    if (&level == &outermost || isCleanUp) continue;
    const auto isRequested = [&](const std::shared_ptr<ScopeOptions>& scope) {
      return scope->depth <= level.depth && !scope->hasEnded && scope->stopToken.stop_requested();
    };
    const bool isOwnThread = level.plugin == outermost.plugin;
    if (std::any_of(scopes_.begin(), scopes_.end(), isRequested) ||
        (level.plugin != nullptr && !isOwnThread && level.plugin->cancellations != level.cancellations)) {
      return Breach{cancellation(), Reach::Call, nullptr, level.callNumber};
    }
  }
  return std::nullopt;
}

std::optional<Breach> CallLevels::findBreachOfVisitor(bool isWaiting) {
  isUntouched_ = false;
  PluginState* innermost = nullptr;
  for (const Frame& frame : thread_.stack().frames()) {
    PluginState* plugin = frame.isBoundary() ? nullptr : frame.code->method->owner->loader().plugin();
    if (plugin == nullptr) continue;
    if (plugin->hasEnded() && !isCleaningUp(*plugin)) {
      return Breach{{Limit::Cancelled, describeStopped(*plugin)}, Reach::Task, plugin};
    }
    if (innermost == nullptr) innermost = plugin;
  }
  cpu_.charge(innermost != nullptr ? innermost : plugin());
  if (innermost == nullptr || involves(*innermost)) {
    visit_.reset();
    return std::nullopt;
  }
  if (!visit_ || visit_->loaderId != innermost->loaderId) {
    visit_ = {innermost->loaderId, innermost->cancellations, Allowance(callLimitsOf(innermost->options.limits))};
    visit_->allowance.restart(thread_.budget());
  }
  const bool isInCall = thread_.isInHostCall();
  if (isInCall && visit_->cancellations != innermost->cancellations)
    return Breach{cancellation(), Reach::Task, innermost};
  if (isWaiting && !isInCall) return std::nullopt;
  std::optional<LimitExceeded> error = visit_->allowance.breach(thread_.budget());
  return error ? std::optional(Breach{*error, Reach::Task, innermost}) : std::nullopt;
}

std::optional<Breach> CallLevels::findOverdraft(bool isWaiting) {
  if (!thread_.isInHostCall()) {
    if (isWaiting) return std::nullopt;
    // A thread that works for everyone is limited in each task, and not in their sum.
    const bool isBetweenTasks = thread_.isShared() && !thread_.hasGuestFrames();
    if (isBetweenTasks || (visit_ && plugin() == nullptr)) levels_.front().allowance.restart(thread_.budget());
  }
  std::optional<Breach> breach;
  forEachAllowance([&](const Level& level) {
    if (breach) return;
    if (auto error = level.allowance.breach(thread_.budget())) breach = {*error, reachOf(level, Reach::Task)};
  });
  return breach;
}

std::optional<Breach> CallLevels::findBreach(bool isWaiting) {
  if (std::optional<Breach> breach = findCancellation()) return breach;
  if (thread_.world().get<Loaders>().hasPlugins()) {
    if (std::optional<Breach> breach = findBreachOfVisitor(isWaiting)) return breach;
  }
  return findOverdraft(isWaiting);
}

Deadline CallLevels::deadline() const {
  if (!thread_.isInHostCall()) return kNever;
  Deadline earliest = visit_ ? visit_->allowance.deadline(thread_.budget()) : kNever;
  forEachAllowance(
      [&](const Level& level) { earliest = std::min(earliest, level.allowance.deadline(thread_.budget())); });
  return earliest;
}

}  // namespace classload::vm
