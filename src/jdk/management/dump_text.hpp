#pragma once

#include <string>
#include <string_view>

#include "runtime/thread.hpp"

namespace classload::vm {

/// Every thread and then every deadlock, in the form of jstack, which tools that read dumps expect. It runs no Java
/// code. `askerName`, if it is not empty, is shown as the name of the calling thread.
std::string threadDumpText(Thread& asker, std::string_view askerName = {});

}  // namespace classload::vm
