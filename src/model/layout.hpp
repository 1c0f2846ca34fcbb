#pragma once

#include "model/runtime_class.hpp"

namespace classload::vm {

/// Every object starts with its class, its lock word and its hash.
inline constexpr std::uint32_t kHeaderBytes = 16;
/// The offset of an object's peer (a C++ pointer that Java cannot see), and of a Reference's referent.
inline constexpr std::uint32_t kPeerOffset = kHeaderBytes;
inline constexpr std::uint32_t kArrayLengthOffset = kHeaderBytes;
inline constexpr std::uint32_t kArrayDataOffset = 24;

/// Sets the kind, the size and the field offsets of a new class, and gives it its statics.
void layOut(RuntimeClass& made, bool definedByBootstrap);

}  // namespace classload::vm
