#include "runtime/cpu_meter.hpp"

#include <algorithm>

#include "model/plugin_state.hpp"
#include "os/scheduler.hpp"

namespace classload::vm {
namespace {

constexpr std::chrono::microseconds kShortCall{20};
constexpr std::chrono::milliseconds kMostUnmeasured{1};

}  // namespace

void CpuMeter::charge(PluginState* plugin) {
  const std::chrono::nanoseconds now = os::threadCpuTime();
  if (isMeasuring_ && plugin != nullptr) plugin->cpuNanoseconds += (now - lastReading_).count();
  lastReading_ = now;
  isMeasuring_ = true;
}

void CpuMeter::beginCall(PluginState& plugin, PluginState* outer) {
  if (shortCallee_ == plugin.loaderId) plugin.cpuNanoseconds += std::min(skipped_, mostSkipped_) * shortTime_.count();
  skipped_ = 0;
  charge(outer);
  callBegan_ = std::chrono::steady_clock::now();
}

void CpuMeter::endMeasuredCall(PluginState& plugin) {
  // By the wall clock, as reading the other one would take up most of the time.
  const std::chrono::nanoseconds time = std::chrono::steady_clock::now() - callBegan_;
  charge(&plugin);
  if (skipped_ != 0) {
    mostSkipped_ = skipped_;  // this call was skipped and has lasted until a poll, so the next one is measured
    return;
  }
  shortTime_ = std::max(time, std::chrono::nanoseconds(1));
  shortCallee_ = time < kShortCall ? plugin.loaderId : 0;
  mostSkipped_ = kMostUnmeasured / shortTime_;
}

}  // namespace classload::vm
