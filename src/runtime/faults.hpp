#pragma once

#include "interp/instruction.hpp"

// The exceptions that instructions throw, with HotSpot's messages. They are out of line to keep the loop small.
namespace classload::vm::fault {

[[noreturn, gnu::cold]] void nullPointer();
[[noreturn, gnu::cold]] void divisionByZero();
[[noreturn, gnu::cold]] void indexOutOfBounds(std::int32_t index, std::int32_t length);
[[noreturn, gnu::cold]] void arrayStore(const RuntimeClass& stored);
[[noreturn, gnu::cold]] void classCast(const RuntimeClass& actual, const RuntimeClass& wanted);
[[noreturn, gnu::cold]] void unbalancedMonitors();
/// A subroutine has changed the depth of the operand stack, which the translation cannot follow.
[[noreturn, gnu::cold]] void unevenSubroutine();

}  // namespace classload::vm::fault
