#pragma once

#include "classfile/opcodes.hpp"
#include "heap/mutator.hpp"

namespace classload::vm {

/// A use of a constant by a method's code.
struct Reference {
  /// The instruction that would have to link. A handler's class counts as a checkcast, a method handle as the
  /// instruction that it behaves like, and each type of a MethodType or a call site as an ldc.
  Opcode opcode;
  std::uint16_t offset;
  /// A Class, a Fieldref, a Methodref or an InterfaceMethodref; 0 if `className` came from a descriptor.
  std::uint16_t index;
  std::string_view className;
  /// A method handle initializes and calls nothing until it is used.
  bool isInHandle = false;

  bool isField() const { return opcode >= Opcode::Getstatic && opcode <= Opcode::Putfield; }
  bool isCall() const { return opcode >= Opcode::Invokevirtual && opcode <= Opcode::Invokeinterface; }
  bool isVirtual() const { return opcode == Opcode::Invokevirtual || opcode == Opcode::Invokeinterface; }
};

/// What a reference resolves to.
struct Target {
  RuntimeClass* named = nullptr;
  RuntimeMethod* method = nullptr;
  /// The class that the instruction initializes (JVMS 5.5), or null.
  RuntimeClass* initialized = nullptr;
};

/// `method` must be of a linked class.
void forEachReference(const RuntimeMethod& method, FunctionRef<void(const Reference&)> visit);

/// Links the reference as the interpreter would, but initializes nothing. Throws what that would.
Target resolveReference(Mutator& mutator, RuntimeMethod& user, const Reference& reference);
/// The same, with an empty Target for a failure.
Target tryResolveReference(Mutator& mutator, RuntimeMethod& user, const Reference& reference);

/// Whether the class links. The JDK's own are not looked into.
bool isLinkableGuest(Mutator& mutator, RuntimeClass& type);

}  // namespace classload::vm
