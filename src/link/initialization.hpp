#pragma once

#include <classload/errors.hpp>

#include "heap/mutator.hpp"

namespace classload::vm {

/// The protocol of JVMS 5.5, linking first. Returns once the class is initialized, or at once if this thread is
/// initializing it. `trigger` says what the active use was: "new", "getstatic", "reflection", "the host".
void initializeSlowly(Mutator& mutator, RuntimeClass& type, std::string_view trigger);

inline void initializeClass(Mutator& mutator, RuntimeClass& type, std::string_view trigger) {
  if (!type.isInitialized()) initializeSlowly(mutator, type, trigger);
}

/// Whether an interface has default methods, and so is initialized before each class that implements it.
bool isInitializedWithSubclasses(const RuntimeClass& superinterface);

/// What made the initialization of `type` fail, as text alone; null unless it is in the stage Failed.
const JavaException* initializationFailure(const RuntimeClass& type);

}  // namespace classload::vm
