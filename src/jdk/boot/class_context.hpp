#pragma once

#include "runtime/thread.hpp"

// What surrounds a class as Java code sees it. Each is made when it is first asked for, which may run Java code.
// For a class's loader, see Jdk::loaderObject().
namespace classload::vm {

/// Class.getModule(). It does not start the module layer.
Ref moduleObjectOf(Thread& thread, RuntimeClass& type);
/// Class.getProtectionDomain0(): null for the bootstrap loader's classes.
Ref protectionDomainOf(Thread& thread, RuntimeClass& type);
/// The same for a class that `loader` defines from `origin`.
Ref protectionDomainFor(Thread& thread, Loader& loader, const ClassOrigin& origin);
/// Class.getSigners(): a copy, or null.
Ref signersOf(Thread& thread, RuntimeClass& type);

/// Reflection, method handles and Unsafe call this before they use a field, so that a field that start-up fills lazily
/// has its value. `object` is null for a static field, and where it is not known yet. Cheap for any other field.
void prepareField(Thread& thread, RuntimeField& field, Ref object);

/// What to put in the ClassOrigin of a class that Java code defines. `given` is null for one with no domain, as a
/// proxy.
Ref domainForOrigin(Thread& thread, Ref given);

}  // namespace classload::vm
