#pragma once

#include "jdk/natives.hpp"

// C++ that replaces methods of the JDK which have bytecode.
// A patch that shares its code with an area's natives stays in that area. All are bound as `patch<function>`.
namespace classload::vm {

/// The JDK's accessors for reflection are slow to start.
void addCallAccessorPatches(NativeTable& natives);
void addFieldAccessorPatches(NativeTable& natives);
/// sun.misc.Unsafe needs a permission, and must not store a reference of the wrong type.
void addPublicUnsafePatches(NativeTable& natives);
/// A thread that is stopped while it waits for a lock must leave that lock's queue.
void addLockQueuePatches(NativeTable& natives);
/// Each plug-in may bring JDBC drivers.
void addJdbcDriverPatches(NativeTable& natives);
/// Log handlers and cached jars go when the plug-in that has made them is stopped.
void addMakerPatches(NativeTable& natives);
/// A Timer that guests share must outlive the stop of one task.
void addSharedTimerPatches(NativeTable& natives);
/// The JDK's walker has another protocol with the VM in every version.
void addStackWalkerPatches(NativeTable& natives);
/// A system thread must carry its Java name, whoever has set it.
void addThreadNamePatches(NativeTable& natives);
/// Plug-ins that log through one handler must not get in each other's way.
void addConsoleLoggingPatches(NativeTable& natives);
/// Open jars must not use up the process's file descriptors.
void addZipFilePatches(NativeTable& natives);

inline void addPatches(NativeTable& natives) {
  for (const auto add : {addCallAccessorPatches, addFieldAccessorPatches, addPublicUnsafePatches, addLockQueuePatches,
                         addJdbcDriverPatches, addMakerPatches, addSharedTimerPatches, addStackWalkerPatches,
                         addThreadNamePatches, addConsoleLoggingPatches, addZipFilePatches}) {
    add(natives);
  }
}

/// The check that comes before each public method of sun.misc.Unsafe and sun.reflect.ReflectionFactory.
std::optional<Binding> findUnsafeCheck(Thread& thread, const RuntimeMethod& method);

}  // namespace classload::vm
