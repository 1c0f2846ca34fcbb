#pragma once

#include "heap/mutator.hpp"

namespace classload::vm {

/// Whether `type` is nested in a class that its multi-release jar replaces with one that has no use for it. Such a jar
/// cannot remove a class, so it stays, and its code refers to members that are gone.
bool isLeftOver(Mutator& mutator, const RuntimeClass& type);

}  // namespace classload::vm
