#pragma once

#include "runtime/class_library.hpp"
#include "runtime/thread.hpp"

// Linking through java.lang.invoke (JVMS 5.4.3.5 and 5.4.3.6): the way that serves every case. `index` is in the pool
// of `user`.
namespace classload::vm {

CallTarget linkCallSiteInJava(Thread& thread, RuntimeClass& user, std::uint16_t index);
/// For MethodHandle.invoke and invokeExact, and the access modes of VarHandle.
CallTarget linkPolymorphicCallInJava(Thread& thread, RuntimeClass& user, const RuntimeMethod& method,
                                     std::string_view descriptor);
Ref makeMethodHandleConstant(Thread& thread, RuntimeClass& user, std::uint16_t index);
Slot makeDynamicConstant(Thread& thread, RuntimeClass& user, std::uint16_t index);

}  // namespace classload::vm
