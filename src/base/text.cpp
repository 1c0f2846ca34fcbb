#include "base/text.hpp"

#include <algorithm>

namespace classload::vm {
namespace {

std::string replaced(std::string_view name, char from, char to) {
  std::string result(name);
  std::replace(result.begin(), result.end(), from, to);
  return result;
}

}  // namespace

void TextPiece::appendTo(std::string& text) const {
  switch (kind_) {
    case Kind::Text: text += text_; break;
    case Kind::Letter: text += static_cast<char>(number_); break;
    case Kind::Number: text += std::to_string(number_); break;
  }
}

std::string concatPieces(std::initializer_list<TextPiece> pieces) {
  std::string text;
  for (const TextPiece& piece : pieces) piece.appendTo(text);
  return text;
}

std::string dotted(std::string_view name) { return replaced(name, '/', '.'); }
std::string slashed(std::string_view name) { return replaced(name, '.', '/'); }

}  // namespace classload::vm
