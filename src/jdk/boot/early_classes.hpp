#pragma once

#include "runtime/thread.hpp"

// The early classes are those that HotSpot has initialized before `main`. Here each is initialized when it is first
// used, and Java code must not be able to tell.
namespace classload::vm {

/// For code that looks at a class without initializing it, as Unsafe does.
void initializeIfEarly(Thread& thread, RuntimeClass& type);

/// Whether the innermost initializer under way is that of an early class, with only the JDK's code above it.
/// Such code must see the properties that the Runtime began with.
bool isInEarlyInitializer(const Thread& thread);

}  // namespace classload::vm
