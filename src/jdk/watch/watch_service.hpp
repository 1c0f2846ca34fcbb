#pragma once

#include "jdk/natives.hpp"

namespace classload::vm {

/// sun.nio.fs.LinuxWatchService.
void addWatchServiceNatives(NativeTable& natives);

/// The WatchService for which a java.lang.Thread reads the events; null for any other thread.
Ref watchServiceOf(Thread& thread, Ref threadObject);

}  // namespace classload::vm
