#pragma once

#include "jdk/natives.hpp"

namespace classload::vm {

/// The natives of ThreadMXBean. Contention times and allocated bytes say "not supported".
void addThreadBeanNatives(NativeTable& natives);

}  // namespace classload::vm
