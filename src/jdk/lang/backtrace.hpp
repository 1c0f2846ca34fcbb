#pragma once

#include <classload/errors.hpp>

#include <span>
#include <vector>

#include "runtime/thread.hpp"

namespace classload::vm {

/// An object that records `frames` and keeps their classes alive. It is opaque to Java code.
Ref newBacktrace(Thread& thread, std::span<const FrameInfo> frames);
/// Valid while `backtrace` is kept. Empty for null.
std::vector<FrameInfo> framesIn(Ref backtrace);

StackFrame describeFrame(const FrameInfo& frame);
/// A StackTraceElement.
Ref newStackTraceElement(Thread& thread, const FrameInfo& frame);
/// An array of them.
Ref newStackTrace(Thread& thread, std::span<const FrameInfo> frames);

}  // namespace classload::vm
