#include "jdk/io/plugin_files.hpp"

namespace classload::vm {

std::vector<std::string> closeFilesOf(Thread& /*thread*/, PluginState& /*plugin*/) { return {}; }

}  // namespace classload::vm
