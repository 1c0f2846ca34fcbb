#pragma once

#include "runtime/thread.hpp"

namespace classload::vm {

/// Takes a plug-in to the phase Ended, which stops its threads and its code on any other thread. It does not wait.
void endPluginCode(Thread& thread, PluginState& plugin);

}  // namespace classload::vm
