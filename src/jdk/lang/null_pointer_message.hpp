#pragma once

#include <string>

#include "runtime/thread.hpp"

namespace classload::vm {

/// HotSpot's message for a NullPointerException that the instruction at `frame` threw, in modified UTF-8:
/// `Cannot invoke "String.length()" because "name" is null`. Empty if that instruction throws none by itself.
std::string describeNullPointer(const FrameInfo& frame);

}  // namespace classload::vm
