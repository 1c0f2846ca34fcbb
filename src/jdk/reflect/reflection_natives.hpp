#pragma once

#include "jdk/natives.hpp"

// The parts of addReflectionNatives().
namespace classload::vm {

void addClassQueryNatives(NativeTable& natives);
void addNestingNatives(NativeTable& natives);
void addMemberNatives(NativeTable& natives);
void addReflectArrayNatives(NativeTable& natives);
void addConstantPoolNatives(NativeTable& natives);

}  // namespace classload::vm
