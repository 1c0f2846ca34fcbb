#pragma once

#include <vector>

#include "runtime/thread.hpp"

// Which frames Java code gets to see.
namespace classload::vm {

/// Whether stack traces leave out `method`: one of a hidden class, or one of the JDK's that is marked @Hidden.
bool isHiddenFrame(const RuntimeMethod& method);
/// Whether `method` is part of Method.invoke or Constructor.newInstance.
bool isReflectionFrame(const RuntimeMethod& method);

/// What a stack trace shows. For a new throwable of the class `making`, that leaves out its own construction.
std::vector<FrameInfo> visibleFrames(const Thread& thread, const RuntimeClass* making);
/// Whether caller-sensitive methods look past `method`.
bool isTransparentToCallers(const RuntimeMethod& method);

/// For a native: the method of the frame that is `depth` out from its own (which is 0), not counting the frames of
/// reflection and method handles. Null if the host made the call. Reflection.getCallerClass() is depth 2.
const RuntimeMethod* callerMethod(const Thread& thread, std::size_t depth);
/// The class of that method.
RuntimeClass* callerClass(const Thread& thread, std::size_t depth);

}  // namespace classload::vm
