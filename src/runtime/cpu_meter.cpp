#include "runtime/cpu_meter.hpp"

#include "model/plugin_state.hpp"
#include "os/scheduler.hpp"

namespace classload::vm {
namespace {

constexpr std::chrono::microseconds kShortCall{20};
constexpr int kMostSkippedCalls = 63;

}  // namespace

void CpuMeter::charge(PluginState* plugin) {
  const std::chrono::nanoseconds now = os::threadCpuTime();
  if (isMeasuring_ && plugin != nullptr) plugin->cpuNanoseconds += (now - lastReading_).count();
  lastReading_ = now;
  isMeasuring_ = true;
}

void CpuMeter::beginCall(PluginState& plugin, PluginState* outer) {
  if (!isMeasuring_ && shortCallee_ == plugin.loaderId) {
    if (skipped_++ < kMostSkippedCalls) return;
    plugin.cpuNanoseconds += kMostSkippedCalls * shortTime_.count();
  }
  charge(outer);
  callBegan_ = lastReading_;
  skipped_ = 0;
}

void CpuMeter::endMeasuredCall(PluginState& plugin) {
  charge(&plugin);
  shortTime_ = lastReading_ - callBegan_;
  shortCallee_ = shortTime_ < kShortCall ? plugin.loaderId : 0;
}

}  // namespace classload::vm
