#pragma once

#include "heap/mutator.hpp"

// Resolution of a class's symbolic references (JVMS 5.4.3), with access checks and loader constraints. Each result is
// remembered, and so is each failure that HotSpot remembers. Nothing here initializes a class.
namespace classload::vm {

RuntimeClass& resolveClass(Mutator& mutator, RuntimeClass& user, std::uint16_t index);
RuntimeField& resolveField(Mutator& mutator, RuntimeClass& user, std::uint16_t index);
/// A Methodref or an InterfaceMethodref. For a signature-polymorphic call, the result is the declared method.
RuntimeMethod& resolveMethod(Mutator& mutator, RuntimeClass& user, std::uint16_t index);

/// Where the result of resolving a constant is remembered, for the kinds that a later part resolves.
std::atomic<void*>& slotOfConstant(RuntimeClass& user, std::uint16_t index);

/// A reference to a member that stands in no constant pool, as a method handle's lookup makes one.
struct MemberQuery {
  RuntimeClass& named;
  std::string_view name;
  std::string_view descriptor;
  /// Null for a lookup with neither access checks nor loader constraints.
  RuntimeClass* user = nullptr;
  bool checksAccess = true;
  bool addsConstraints = true;
};

/// The Fieldref, Methodref or InterfaceMethodref at `index`, with its class resolved.
MemberQuery queryAt(Mutator& mutator, RuntimeClass& user, std::uint16_t index);

/// These remember nothing.
RuntimeField& resolveField(Mutator& mutator, const MemberQuery& query);
/// `isInterfaceMethod` tells an InterfaceMethodref from a Methodref.
RuntimeMethod& resolveMethod(Mutator& mutator, const MemberQuery& query, bool isInterfaceMethod);

/// JVMS 2.9.3.
bool isSignaturePolymorphic(const RuntimeMethod& method);

}  // namespace classload::vm
