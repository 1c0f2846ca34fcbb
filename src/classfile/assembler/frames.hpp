#pragma once

#include "classfile/assembler/type_flow.hpp"
#include "classfile/constant_pool_writer.hpp"
#include "classfile/cursor.hpp"

// Reads and writes the body of a StackMapTable attribute (JVMS 4.7.4).
namespace classload::vm {

/// The frames of a method that starts with `entry`. Throws FormatFault. Offsets are not checked against the code.
TypeStates readFrames(Cursor body, const TypeState& entry, const ConstantPool& pool);

/// Empty if there are no `frames`. The first is written in full if `entry` is null.
ByteWriter writeFrames(const TypeStates& frames, const TypeState* entry, ConstantPoolWriter& pool);

/// The table that inferTypes() gives for `code`; empty if it needs none, or has subroutines and can have none.
ByteWriter stackMapTable(const MethodShape& method, const Code& code, ConstantPoolWriter& pool);

}  // namespace classload::vm
