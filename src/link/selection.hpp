#pragma once

#include "model/runtime_class.hpp"

namespace classload::vm {

/// The method that a call of `resolved` runs on an instance of `receiver` (JVMS 5.4.6), which must be a subtype of its
/// owner. Not cached. Throws AbstractMethodError, IncompatibleClassChangeError for conflicting defaults, and
/// IllegalAccessError if an interface's method selects one that is not public.
RuntimeMethod& selectMethod(const RuntimeClass& receiver, RuntimeMethod& resolved);

/// As selectMethod(), with null where that finds no method or conflicting ones. The result may be abstract.
RuntimeMethod* trySelectMethod(const RuntimeClass& receiver, RuntimeMethod& resolved);

/// Throws IncompatibleClassChangeError if `type` inherits several default methods like `resolved`, none the most
/// specific.
void refuseConflictingDefaults(const RuntimeClass& type, const RuntimeMethod& resolved);

/// JVMS 5.4.5, for two instance methods of one name and descriptor, of which `method` is in the subclass.
bool canOverride(const RuntimeMethod& method, const RuntimeMethod& inherited);

}  // namespace classload::vm
