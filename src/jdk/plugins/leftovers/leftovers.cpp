#include "jdk/plugins/leftovers/leftovers.hpp"

namespace classload::vm {

std::vector<std::string> removeLeftovers(Thread& /*thread*/, Loader& /*root*/, PluginState& /*plugin*/) { return {}; }

}  // namespace classload::vm
