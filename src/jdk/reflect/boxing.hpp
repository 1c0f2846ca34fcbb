#pragma once

#include <optional>

#include "runtime/thread.hpp"

// Boxing, unboxing and widening (JLS 5.1). A type is the first letter of its descriptor.
namespace classload::vm {

/// "java/lang/Integer" for 'I'; empty for a reference type and for void.
std::string_view boxName(char type);
/// 'I' for java.lang.Integer; 'L' for a class that boxes nothing.
char unboxedType(const RuntimeClass& type);

/// As `valueOf` does it. A reference stays as it is, and void becomes null.
Ref box(Thread& thread, char type, Slot value);
/// The value in a box, widened to the primitive type `wanted`; nullopt for null and for any object that does not fit.
std::optional<Slot> unbox(Ref object, char wanted);

/// Whether two primitive types are the same, or the first widens to the second.
bool widens(char from, char to);
/// `from` must widen to `to`.
Slot widen(Slot value, char from, char to);

/// `object` as a value of the type `wanted`, unboxed if need be; nullopt if it does not fit.
std::optional<Slot> valueFor(Ref object, const RuntimeClass& wanted);

}  // namespace classload::vm
