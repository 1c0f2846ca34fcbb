#include "base/text.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace classload::vm {
namespace {

template <class Word>
std::uint64_t wordAt(const char* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

/// Both halves of a full product, so that each bit of the result depends on all of `left` and `right`.
std::uint64_t foldedProduct(std::uint64_t left, std::uint64_t right) {
  const __uint128_t product = __uint128_t{left} * right;
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
}

[[gnu::always_inline]] inline std::size_t hashWithSeed(std::string_view text, std::uint64_t seed) {
  const auto mix = [&](std::uint64_t left, std::uint64_t right) {
    return foldedProduct(left ^ seed ^ 0x9E3779B97F4A7C15U, right ^ std::rotl(seed, 32) ^ 0xD6E8FEB86659FD93U);
  };
  const char* at = text.data();
  const char* end = at + text.size();
  std::uint64_t hash = text.size();
  if (text.size() >= 16) {
    for (; end - at > 16; at += 16) hash = mix(wordAt<std::uint64_t>(at), wordAt<std::uint64_t>(at + 8) ^ hash);
    hash = mix(wordAt<std::uint64_t>(end - 16), wordAt<std::uint64_t>(end - 8) ^ hash);
  } else if (text.size() >= 4) {
    // Four overlapping words cover any such length.
    const std::size_t step = text.size() / 8 * 4;
    hash = mix(wordAt<std::uint32_t>(at) << 32U | wordAt<std::uint32_t>(at + step),
               wordAt<std::uint32_t>(end - 4) << 32U | wordAt<std::uint32_t>(end - 4 - step));
  } else {
    for (const char letter : text) hash = hash << 8U | static_cast<std::uint8_t>(letter);
  }
  return mix(hash, text.size());
}

std::string replaced(std::string_view name, char from, char to) {
  std::string result(name);
  replaceAll(result, from, to);
  return result;
}

}  // namespace

std::size_t hashText(std::string_view text) { return hashWithSeed(text, 0); }

std::size_t hashTextSecretly(std::string_view text, const void* secret) {
  return hashWithSeed(text, reinterpret_cast<std::uintptr_t>(secret) * 0x9E3779B97F4A7C15U);
}

std::string_view packageOf(std::string_view internalName) {
  // rfind() would go a byte at a time.
  const void* slash = internalName.empty() ? nullptr : memrchr(internalName.data(), '/', internalName.size());
  return internalName.substr(0, slash == nullptr ? 0 : static_cast<const char*>(slash) - internalName.data());
}

void replaceAll(std::string& text, char from, char to) {
  // Unlike std::replace it stores every byte, and so needs no branch.
  for (char& letter : text) letter = letter == from ? to : letter;
}

void TextPiece::appendTo(std::string& text) const {
  switch (size_) {
    case kLetter: text += static_cast<char>(number_); break;
    case kNumber: text += std::to_string(number_); break;
    default: text.append(letters_, size_);
  }
}

std::string concatPieces(std::initializer_list<TextPiece> pieces) {
  std::size_t size = 0;
  for (const TextPiece& piece : pieces) size += piece.leastSize();
  std::string text;
  text.reserve(size);
  for (const TextPiece& piece : pieces) piece.appendTo(text);
  return text;
}

std::string dotted(std::string_view name) { return replaced(name, '/', '.'); }
std::string slashed(std::string_view name) { return replaced(name, '.', '/'); }

}  // namespace classload::vm
