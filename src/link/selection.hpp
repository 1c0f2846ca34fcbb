#pragma once

#include "model/runtime_class.hpp"

namespace classload::vm {

/// The method that a call of `resolved` runs on an instance of `receiver` (JVMS 5.4.6), which must be a subtype of its
/// owner. Not cached. Throws AbstractMethodError, or IncompatibleClassChangeError for conflicting defaults.
RuntimeMethod& selectMethod(const RuntimeClass& receiver, RuntimeMethod& resolved);

/// JVMS 6.5, invokeinterface: IllegalAccessError if the call would select a method that is not public.
void checkImplementation(const RuntimeClass& receiver, RuntimeMethod& resolved);

/// For an invokespecial in the interface `user`, where the verifier lets any class pass for the receiver. Throws
/// IllegalAccessError.
void checkSpecialReceiver(const RuntimeClass& receiver, const RuntimeClass& user);

/// As selectMethod(), with null where that finds no method or conflicting ones. The result may be abstract.
RuntimeMethod* trySelectMethod(const RuntimeClass& receiver, RuntimeMethod& resolved);

/// Throws IncompatibleClassChangeError if `type` inherits several default methods like `resolved`, none the most
/// specific.
void refuseConflictingDefaults(const RuntimeClass& type, const RuntimeMethod& resolved);

/// JVMS 5.4.5, for two instance methods of one name and descriptor, of which `method` is in the subclass.
bool canOverride(const RuntimeMethod& method, const RuntimeMethod& inherited);

}  // namespace classload::vm
