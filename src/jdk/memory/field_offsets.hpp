#pragma once

#include "model/runtime_class.hpp"

// The offsets that Unsafe and the method handle machinery use for fields. The JDK does arithmetic on them and narrows
// them to int, so they are real byte offsets.
namespace classload::vm {

/// Statics live outside the heap: their base object is the class's mirror, and their offsets have this bit set.
inline constexpr std::int64_t kStaticOffsetTag = std::int64_t{1} << 30;

/// The base that goes with it is the instance, or for a static field the mirror of `field.owner`.
inline std::int64_t unsafeOffsetOf(const RuntimeField& field) {
  return field.flags().isStatic() ? kStaticOffsetTag + field.offset : field.offset;
}

}  // namespace classload::vm
