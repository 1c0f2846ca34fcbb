#pragma once

#include <cstddef>
#include <functional>
#include <span>

// Machine stacks. Each is given as the bytes that code may use, and grows down from their end.
namespace classload::os {

/// The stack that the calling thread was started with; empty if the system cannot tell. This is slow on the main
/// thread, where the C library reads /proc to answer.
std::span<std::byte> stackOfThisThread();

/// A new stack, with guard pages below it. Empty if the system has no memory.
std::span<std::byte> allocateStack(std::size_t bytes);
void freeStack(std::span<std::byte> stack);

/// Runs `work` on this thread, but on `stack`. Passes on what it throws.
void runOnStack(std::span<std::byte> stack, const std::function<void()>& work);

}  // namespace classload::os
