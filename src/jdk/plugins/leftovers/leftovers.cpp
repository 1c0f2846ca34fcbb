#include "jdk/plugins/leftovers/leftovers.hpp"

#include "jdk/plugins/leftovers/removal.hpp"

namespace classload::vm {

std::vector<std::string> removeLeftovers(Thread& thread, Loader& root, PluginState& plugin) {
  // A handler's close() may set a thread local, for example. Code that does so every time does not keep stop() busy.
  constexpr int kMostRounds = 3;
  Removal removal(thread, root, plugin);
  int rounds = 0;
  while (removal.applyRules() && ++rounds < kMostRounds) {
  }
  return removal.report();
}

}  // namespace classload::vm
