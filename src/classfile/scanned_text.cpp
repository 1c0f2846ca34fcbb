#include "classfile/scanned_text.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace classload::vm {
namespace {

// Over half of a class file is text, so it is read 16 bytes at a time. Comparing two Chunks gives -1 or 0 per byte.
constexpr std::size_t kChunkBytes = 16;
using Chunk = signed char __attribute__((vector_size(kChunkBytes)));

Chunk chunkAt(const char* bytes) {
  Chunk chunk;
  std::memcpy(&chunk, bytes, kChunkBytes);
  return chunk;
}

/// Reads 17 bytes, and reports on the first `count`, or on 16 if that is less.
Chunk classify(const char* bytes, std::size_t count) {
  constexpr Chunk kPlaces{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  const Chunk chunk = chunkAt(bytes);
  const Chunk slashes = chunk == '/';
  const Chunk found = ((chunk <= 0) & holds::kNonAscii) | (slashes & holds::kSlash) |
                      (slashes & (chunkAt(bytes + 1) == '/') & holds::kTwoSlashes) | ((chunk == '.') & holds::kDot) |
                      ((chunk == ';') & holds::kSemicolon) | ((chunk == '[') & holds::kBracket) |
                      (((chunk == '<') | (chunk == '>')) & holds::kAngle);
  return found & (kPlaces < static_cast<signed char>(std::min(count, kChunkBytes)));
}

}  // namespace

std::uint8_t scanText(std::string_view text, std::size_t spareBytes) {
  Chunk found{};
  for (std::size_t at = 0; at < text.size(); at += kChunkBytes) {
    const std::size_t left = text.size() - at;
    const char* bytes = &text[at];
    std::array<char, kChunkBytes + 1> padded;
    if (left + spareBytes < padded.size()) {
      padded = {};
      std::memcpy(padded.data(), bytes, left);
      bytes = padded.data();
    }
    found |= classify(bytes, left);
  }
  const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(found);
  std::uint64_t all = halves[0] | halves[1];
  all |= all >> 32;
  all |= all >> 16;
  return static_cast<std::uint8_t>(all | all >> 8);
}

}  // namespace classload::vm
