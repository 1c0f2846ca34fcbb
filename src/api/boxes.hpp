#pragma once

#include "api/numbers.hpp"
#include "interp/thread.hpp"

// java.lang.Integer and its kin.
namespace classload::vm {

/// The primitive type that the class with this descriptor boxes; 0 if it is no box.
char letterOfBox(std::string_view descriptor);
/// Whether the box of `letter` is a proper subtype of the class with this descriptor.
bool isAboveBox(std::string_view descriptor, char letter);
RuntimeClass& boxClass(Thread& thread, char letter);

Ref box(Thread& thread, Slot value, char letter);
/// Nullopt unless `object` is a box.
std::optional<Number> unbox(Ref object);

}  // namespace classload::vm
