#pragma once

#include <cstdint>

// The codes of a StackMapTable attribute (JVMS 4.7.4).
namespace classload::vm {

/// Each kind of frame has the codes from its own up to the next one's.
namespace frame_type {
inline constexpr unsigned kSame = 0;
inline constexpr unsigned kOneStackItem = 64;
inline constexpr unsigned kReserved = 128;
inline constexpr unsigned kOneStackItemExtended = 247;
inline constexpr unsigned kChop = 248;
inline constexpr unsigned kSameExtended = 251;
inline constexpr unsigned kAppend = 252;
inline constexpr unsigned kFull = 255;
}  // namespace frame_type

enum class ItemTag : std::uint8_t { Top, Integer, Float, Double, Long, Null, UninitializedThis, Object, Uninitialized };

}  // namespace classload::vm
