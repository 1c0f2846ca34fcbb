#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace classload::vm {

/// One argument of concat(): text, a character or an integer. It is two words, as hundreds of callers store them.
class TextPiece {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  template <std::convertible_to<std::string_view> Text>
  TextPiece(const Text& text) : TextPiece(std::string_view(text)) {}
  TextPiece(std::string_view text) : letters_(text.data()), size_(text.size()) {}
  TextPiece(char letter) : number_(letter), size_(kLetter) {}
  template <std::integral Number>
  TextPiece(Number number) : number_(static_cast<std::int64_t>(number)), size_(kNumber) {}
  // NOLINTEND(google-explicit-constructor)

  /// Exact for all but a number.
  std::size_t leastSize() const { return size_ < kNumber ? size_ : 1; }
  void appendTo(std::string& text) const;

 private:
  // Sizes that no text has. With either, the piece is in number_.
  static constexpr std::size_t kLetter = SIZE_MAX;
  static constexpr std::size_t kNumber = SIZE_MAX - 1;

  union {
    const char* letters_;
    std::int64_t number_;
  };
  std::size_t size_;
};

std::string concatPieces(std::initializer_list<TextPiece> pieces);

/// Builds a message. The work is out of line, so that error paths add little code.
template <class... Pieces>
std::string concat(const Pieces&... pieces) {
  return concatPieces({TextPiece(pieces)...});
}

void replaceAll(std::string& text, char from, char to);

/// "a/b/C" as "a.b.C", and back. Neither changes the encoding.
std::string dotted(std::string_view name);
std::string slashed(std::string_view name);

/// "a/b" for "a/b/C"; empty in the unnamed package.
std::string_view packageOf(std::string_view internalName);

/// Made for names, of which loading hashes millions: it takes 16 bytes a step, and has no loop over the last ones.
std::size_t hashText(std::string_view text);
/// Texts that hashText() confuses are easy to make. This is for a table that one hostile file could fill with them, in
/// a loop that no limit ends. `secret` is an address, which differs from run to run.
std::size_t hashTextSecretly(std::string_view text, const void* secret);

/// Lets an unordered container of strings be searched by a view; pair it with std::equal_to<>.
struct TextHash {
  using is_transparent = void;  // NOLINT(readability-identifier-naming)
  std::size_t operator()(std::string_view text) const { return hashText(text); }
};

}  // namespace classload::vm
