#pragma once

#include "model/object.hpp"

// Where Unsafe may reach inside an object. `base` is not null, and a miss throws InternalError.
namespace classload::vm {

/// Whether the two functions below would give `base->addressAt(at)`. False for a static field.
bool holdsOnlyPrimitives(Ref base, std::size_t at, std::size_t bytes);
bool holdsReference(Ref base, std::size_t at);

/// `bytes` bytes that hold no part of a header, a peer or a reference.
std::byte* primitiveAddress(Ref base, std::int64_t offset, std::size_t bytes);
/// A field or an element that holds a reference. `base` may be null, which is a miss.
std::byte* referenceAddress(Ref base, std::int64_t offset);
/// The reference field at `offset`; null in an array.
const RuntimeField* referenceFieldAt(Ref base, std::int64_t offset);

}  // namespace classload::vm
