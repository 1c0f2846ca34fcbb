#include "classfile/scanned_text.hpp"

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

/// The classes of bytes that a text has been seen to hold, each as a Chunk of -1 and 0.
struct Sightings {
  Chunk nonAscii{}, slash{}, twoSlashes{}, dot{}, semicolon{}, bracket{}, angle{};

  /// `next` is `chunk` moved on by a byte.
  void add(Chunk chunk, Chunk next) {
    nonAscii |= chunk <= 0;
    slash |= chunk == '/';
    twoSlashes |= (chunk == '/') & (next == '/');
    dot |= chunk == '.';
    semicolon |= chunk == ';';
    bracket |= chunk == '[';
    angle |= (chunk | ('<' ^ '>')) == '>';
  }

  std::uint8_t summary() const {
    const Chunk found = (nonAscii & holds::kNonAscii) | (slash & holds::kSlash) | (twoSlashes & holds::kTwoSlashes) |
                        (dot & holds::kDot) | (semicolon & holds::kSemicolon) | (bracket & holds::kBracket) |
                        (angle & holds::kAngle);
    const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(found);
    std::uint64_t all = halves[0] | halves[1];
    all |= all >> 32;
    all |= all >> 16;
    return static_cast<std::uint8_t>(all | all >> 8);
  }
};

/// `chunk` with a harmless letter in place of all but its first `count` bytes.
Chunk firstOf(Chunk chunk, std::size_t count) {
  static constexpr std::array<Chunk, 2> kWindow{~Chunk{}, Chunk{}};
  const Chunk kept = chunkAt(reinterpret_cast<const char*>(kWindow.data()) + kChunkBytes - count);
  return (chunk & kept) | (~kept & 'a');
}

}  // namespace

std::uint8_t scanText(std::string_view text, std::size_t spareBytes) {
  if (text.empty()) return holds::kNothing;
  Sightings seen;
  const char* at = text.data();
  std::size_t left = text.size();
  for (; left > kChunkBytes; at += kChunkBytes, left -= kChunkBytes) seen.add(chunkAt(at), chunkAt(at + 1));
  std::array<char, kChunkBytes + 1> padded;
  if (spareBytes < kChunkBytes) {
    padded = {};
    std::memcpy(padded.data(), at, left);
    at = padded.data();
  }
  seen.add(firstOf(chunkAt(at), left), chunkAt(at + 1));
  return seen.summary();
}

}  // namespace classload::vm
