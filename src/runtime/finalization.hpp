#pragma once

#include "model/runtime_class.hpp"

// Which objects have finalizers. An object is registered by a constructor, so that allocation needs no test: by that
// of the topmost class that declares a finalizer, as it calls its superclass's.
namespace classload::vm {

/// The finalize() method of the instances of `type`. Null if it is empty, as that of Object is.
RuntimeMethod* finalizerOf(const RuntimeClass& type);

/// The class whose constructors register the instances of `type`: itself or a superclass. Null if there is none.
const RuntimeClass* registrarOf(const RuntimeClass& type);

/// Whether `method` has to register the receiver when it calls a constructor of its superclass.
bool registersFinalizer(const RuntimeMethod& method);

}  // namespace classload::vm
