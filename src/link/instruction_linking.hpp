#pragma once

#include "classfile/opcodes.hpp"
#include "heap/mutator.hpp"
#include "link/resolution.hpp"

// Resolution plus the "linking exceptions" that JVMS 6.5 adds for each instruction. The interpreter and `check` share
// these. `user` is the method that holds the instruction, and `index` is its operand.
namespace classload::vm {

/// getfield, putfield, getstatic and putstatic: static or not, and who may write a final field.
RuntimeField& linkFieldAccess(Mutator& mutator, RuntimeMethod& user, Opcode opcode, std::uint16_t index);

/// For invokestatic and invokespecial, the very method that runs; for invokevirtual and invokeinterface, the resolved
/// method, to give to selectMethod().
RuntimeMethod& linkInvocation(Mutator& mutator, RuntimeMethod& user, Opcode opcode, std::uint16_t index);

/// The same for a reference that stands in no constant pool.
RuntimeMethod& linkInvocation(Mutator& mutator, const MemberQuery& query, Opcode opcode, bool isInterfaceMethod);

/// new: InstantiationError for an abstract class or an interface.
RuntimeClass& linkInstantiation(Mutator& mutator, RuntimeMethod& user, std::uint16_t index);

}  // namespace classload::vm
