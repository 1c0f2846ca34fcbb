#pragma once

#include "model/runtime_class.hpp"

namespace classload::vm {

/// The method that a call of `resolved` runs on an instance of `receiver` (JVMS 5.4.6), which must be a subtype of its
/// owner. Not cached. Throws AbstractMethodError, IncompatibleClassChangeError for conflicting defaults, and
/// IllegalAccessError if an interface's method selects one that is not public.
RuntimeMethod& selectMethod(const RuntimeClass& receiver, RuntimeMethod& resolved);

}  // namespace classload::vm
