#pragma once

#include "runtime/thread.hpp"

namespace classload::vm {

class HostLayer;
class Module;

/// Builds ModuleLayer.boot() around the shell Modules, once, and registers their services.
/// False means that this thread is doing so already.
bool startModuleLayer(Thread& thread);
/// The java.lang.ModuleLayer of a host's layer, which is built in the same way at the first call.
Ref objectOfLayer(Thread& thread, HostLayer& layer);
/// Whichever of the two gives the shell of `module` its descriptor and its layer.
void startLayerOf(Thread& thread, const Module& module);

}  // namespace classload::vm
