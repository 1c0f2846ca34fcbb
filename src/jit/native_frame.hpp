#pragma once

#include <cstdint>

#include "runtime/thread.hpp"

// The border between C++ and compiled code. It is part of the program, so that it has unwinding tables: to a C++
// exception or a debugger, all compiled code between classloadEnter and classloadCallOut looks like one frame.
namespace classload::vm::jit {

struct ActivationHead;

extern "C" {

/// Calls `code` with the registers that conventions.hpp describes, and `result` in rax. Returns rax.
std::uint64_t classloadEnter(ActivationHead* activation, const void* code, Thread* thread, Slot* slots, Frame* frame,
                             std::uint64_t result);
/// Compiled code jumps here to make classloadEnter return, however deep it is.
void classloadLeave();
/// Compiled code calls this, with the stack aligned, to call the function in rax. That function may throw.
void classloadCallOut();
}

/// Why this process cannot run compiled code, or null.
const char* obstacleToMachineCode();

}  // namespace classload::vm::jit
