#pragma once

#include "runtime/thread.hpp"

// The exceptions that instructions throw, with HotSpot's messages. Each function leaves one as the pending exception.
namespace classload::vm::fault {

[[gnu::cold]] void nullPointer(Thread& thread);
[[gnu::cold]] void divisionByZero(Thread& thread);
[[gnu::cold]] void indexOutOfBounds(Thread& thread, std::int32_t index, std::int32_t length);
[[gnu::cold]] void arrayStore(Thread& thread, const RuntimeClass& stored);
[[gnu::cold]] void classCast(Thread& thread, const RuntimeClass& actual, const RuntimeClass& wanted);
[[gnu::cold]] void unbalancedMonitors(Thread& thread);
[[gnu::cold]] void stackOverflow(Thread& thread);
/// A failure to link that was remembered.
[[gnu::cold]] void repeat(Thread& thread, const JavaException::Parts& failure);
/// A subroutine has changed the depth of the operand stack, which the translation cannot follow.
[[gnu::cold]] void unevenSubroutine(Thread& thread);

}  // namespace classload::vm::fault
