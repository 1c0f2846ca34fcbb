#pragma once

#include "diagnose/explain/inventory.hpp"

namespace classload::vm {

/// Whether `type` is an obsolete nested class in a multi-release jar: the versioned copy of its outer class no longer
/// uses it. Such a jar cannot remove a class, so `type` stays and may refer to members that are gone.
bool isLeftOver(Mutator& mutator, Inventory& inventory, const RuntimeClass& type);

}  // namespace classload::vm
