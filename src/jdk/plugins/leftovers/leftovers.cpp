#include "jdk/plugins/leftovers/leftovers.hpp"

#include "jdk/boot/start_up.hpp"
#include "jdk/plugins/leftovers/removal.hpp"

namespace classload::vm {

std::vector<std::string> removeLeftovers(Thread& thread, Loader& root, PluginState& plugin) {
  // A handler's close() may set a thread local, for example. Code that does so every time does not keep stop() busy.
  constexpr int kMostRounds = 3;
  const StopPhase phase(thread, StopPhase::Removing);
  Removal removal(thread, root, plugin);
  int rounds = 0;
  while (removal.applyRules() && ++rounds < kMostRounds) {
  }
  return removal.report();
}

StopPhase::StopPhase(Thread& thread, Kind kind) : thread_(thread), balance_(StartUp::of(thread).stopPhaseBalance) {
  // A callback that runs in the other phase may be what stops this plug-in.
  constexpr std::chrono::seconds kLongestWait{5};
  const auto enters = [&] {
    for (int now = balance_; share_ == 0 && now * kind >= 0;) {
      if (balance_.compare_exchange_weak(now, now + kind)) share_ = kind;
    }
    return share_ != 0;
  };
  thread.waitUntil(&balance_, enters, Clock::now() + kLongestWait);
}

StopPhase::~StopPhase() {
  balance_ -= share_;
  thread_.wakeAll(&balance_);
}

}  // namespace classload::vm
