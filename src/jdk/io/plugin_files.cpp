#include "jdk/io/plugin_files.hpp"

namespace classload::vm {

void grantFilesTo(Thread& /*thread*/, Loader& /*root*/) {}

std::vector<std::string> closeFilesOf(Thread& /*thread*/, PluginState& /*plugin*/) { return {}; }

}  // namespace classload::vm
