#pragma once

#include "runtime/thread.hpp"

// The methods on which the JDK builds all method handles: MethodHandle.invokeBasic, which runs a handle's code, and
// linkToStatic and its kin, which call the MemberName that is their last argument.
namespace classload::vm {

/// The method of that name for calls with `descriptor`; null unless `owner` is MethodHandle and the name is one of
/// them.
RuntimeMethod* findLinker(Thread& thread, RuntimeClass& owner, std::string_view name, std::string_view descriptor);

}  // namespace classload::vm
