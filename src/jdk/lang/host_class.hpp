#pragma once

#include "runtime/thread.hpp"

namespace classload::vm {

/// The host is no class, so an empty, hidden one in `loader` stands for it where the JDK asks who is calling.
RuntimeClass& hostClassIn(Thread& thread, Loader& loader);

/// The frame of callerMethod(). Its members are null if there is none.
FrameInfo callerFrame(const Thread& thread, std::size_t depth);

/// Whether a call from the host lies between `frame` and the running code. Null stands for the bottom of the stack.
bool isHostAbove(const Thread& thread, const Frame* frame);

}  // namespace classload::vm
