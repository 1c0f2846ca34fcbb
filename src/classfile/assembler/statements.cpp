#include "classfile/assembler/statements.hpp"

#include <classload/errors.hpp>

#include <algorithm>

#include "base/text.hpp"

namespace classload::vm {
namespace {

std::string takeString(std::string_view& text) {
  std::string word = "\"";
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[at] == '"') {
      text.remove_prefix(at + 1);
      return word;
    }
    const bool isEscape = text[at] == '\\' && at + 1 < text.size();
    if (isEscape) ++at;
    word += isEscape && text[at] == 'n' ? '\n' : text[at];
  }
  throw Error(concat("a string has no closing quote: ", text));
}

std::string_view takeUntil(std::string_view& text, std::string_view stops) {
  const std::string_view taken = text.substr(0, text.find_first_of(stops));
  text.remove_prefix(taken.size());
  return taken;
}

}  // namespace

std::vector<Statement> splitStatements(std::string_view text) {
  std::vector<Statement> statements(1);
  while (!text.empty()) {
    if (text.starts_with("//")) {
      takeUntil(text, "\n");
    } else if (text[0] == '"') {
      statements.back().push_back(takeString(text));
    } else if (const std::string_view word = takeUntil(text, " \t\r\n,"); !word.empty()) {
      statements.back().emplace_back(word);
      if (word.ends_with(':') && statements.back().size() == 1) statements.emplace_back();
    } else {
      if (text[0] == '\n' || text[0] == ',') statements.emplace_back();
      text.remove_prefix(1);
    }
  }
  std::erase_if(statements, [](const Statement& statement) { return statement.empty(); });
  return statements;
}

}  // namespace classload::vm
