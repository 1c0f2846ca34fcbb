#pragma once

#include <chrono>
#include <cstdint>

namespace classload::vm {

struct PluginState;

/// Charges one thread's processor time to plug-ins.
///
/// Reading that clock takes longer than a short call does. So after a short call, the next calls into the same
/// plug-in, about a millisecond's worth, are taken to be as short, unless one of them lasts until a poll.
class CpuMeter {
 public:
  /// Charges the time since the last reading to `plugin`, which may be null, and goes on measuring.
  void charge(PluginState* plugin);
  /// The thread may have worked for the host since the last reading.
  void pause() { isMeasuring_ = false; }

  /// Whether a call into the plug-in of this loader needs no measuring, and has been counted.
  bool skipsCall(std::uint64_t loaderId) {
    return !isMeasuring_ && shortCallee_ == loaderId && skipped_++ < mostSkipped_;
  }
  /// Around any other call from the host into `plugin`. `outer` is the plug-in for which the thread has worked until
  /// then.
  void beginCall(PluginState& plugin, PluginState* outer);
  void endCall(PluginState& plugin) {
    if (isMeasuring_) endMeasuredCall(plugin);
  }

 private:
  void endMeasuredCall(PluginState& plugin);

  bool isMeasuring_ = false;
  std::chrono::nanoseconds lastReading_{};
  std::chrono::steady_clock::time_point callBegan_{};
  /// The last call that was measured and short, and how many have been skipped since.
  std::uint64_t shortCallee_ = 0;
  std::chrono::nanoseconds shortTime_{};
  std::int64_t skipped_ = 0;
  std::int64_t mostSkipped_ = 0;
};

}  // namespace classload::vm
