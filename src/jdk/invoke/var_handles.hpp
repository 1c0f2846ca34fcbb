#pragma once

#include <optional>

#include "runtime/class_library.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

/// Links a call of one of VarHandle's common access modes to C++, which serves instance fields, array elements and
/// views of byte arrays. Any other handle, and any call that has to convert or to fail, goes on to the JDK's linkage.
/// nullopt if the method or the descriptor is not for this.
std::optional<CallTarget> linkVariableAccess(Thread& thread, RuntimeClass& caller, RuntimeMethod& method,
                                             std::string_view descriptor);

}  // namespace classload::vm
