#pragma once

#include "api/values/numbers.hpp"
#include "jdk/reflect/boxing.hpp"

// Boxing: where java.lang.Integer and the other wrapper classes may stand for a number. Descriptors are enough to
// decide, so no class is loaded.
namespace classload::vm {

/// The primitive type that the class with this descriptor boxes; 0 if it is no box.
char letterOfBox(std::string_view descriptor);
/// Whether the box of `letter` is a proper subtype of the class with this descriptor.
bool isAboveBox(std::string_view descriptor, char letter);

/// Nullopt unless `object` is a box.
std::optional<Number> numberIn(Ref object);

}  // namespace classload::vm
