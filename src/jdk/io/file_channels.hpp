#pragma once

#include <vector>

#include "jdk/io/open_file.hpp"

// What the natives of all kinds of channels share.
namespace classload::vm {

// sun.nio.ch.IOStatus
inline constexpr std::int32_t kIoEndOfFile = -1;
inline constexpr std::int32_t kIoUnavailable = -2;
inline constexpr std::int32_t kIoInterrupted = -3;

/// One buffer of a scattered read or a gathered write.
struct IoPiece {
  std::int64_t address;
  std::int64_t length;
};

/// The list of `count` pieces at `address`.
std::vector<IoPiece> ioPiecesAt(Thread& thread, std::int64_t address, std::int32_t count);
std::int64_t totalLengthOf(const std::vector<IoPiece>& pieces);
/// A copy of their bytes, one after another.
std::vector<std::byte> gatherPieces(Thread& thread, const std::vector<IoPiece>& pieces);

}  // namespace classload::vm
