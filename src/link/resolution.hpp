#pragma once

#include "heap/mutator.hpp"

// Resolution of a class's symbolic references (JVMS 5.4.3), with access checks and loader constraints. Each result is
// remembered, and so is each failure that HotSpot remembers. Nothing here initializes a class.
namespace classload::vm {

RuntimeClass& resolveClass(Mutator& mutator, RuntimeClass& user, std::uint16_t index);
RuntimeField& resolveField(Mutator& mutator, RuntimeClass& user, std::uint16_t index);
/// A Methodref or an InterfaceMethodref. For a signature-polymorphic call, the result is the declared method.
RuntimeMethod& resolveMethod(Mutator& mutator, RuntimeClass& user, std::uint16_t index);

/// JVMS 2.9.3.
bool isSignaturePolymorphic(const RuntimeMethod& method);

}  // namespace classload::vm
