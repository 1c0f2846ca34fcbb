#pragma once

#include "runtime/thread.hpp"

namespace classload::vm {

/// Builds ModuleLayer.boot() around the shell Modules, once, and registers their services.
/// False means that this thread is doing so already.
bool startModuleLayer(Thread& thread);

}  // namespace classload::vm
