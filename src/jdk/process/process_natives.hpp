#pragma once

#include "jdk/natives.hpp"

namespace classload::vm {

/// java.lang.ProcessImpl.
void addLaunchNatives(NativeTable& natives);
/// java.lang.ProcessHandleImpl.
void addProcessHandleNatives(NativeTable& natives);

}  // namespace classload::vm
