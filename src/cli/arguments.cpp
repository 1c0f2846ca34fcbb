#include "cli/arguments.hpp"

#include <classload/errors.hpp>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "cli/files.hpp"

namespace classload::cli {
namespace {

constexpr std::string_view kBlanks = " \t\f\r\n";
constexpr std::string_view kLineEnds = "\r\n";
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

void skipTo(std::string_view& text, std::size_t position) { text.remove_prefix(std::min(position, text.size())); }

char takeFirst(std::string_view& text) {
  const char first = text.front();
  text.remove_prefix(1);
  return first;
}

char unescape(char letter) {
  constexpr std::string_view kLetters = "nrtf";
  const std::size_t index = kLetters.find(letter);
  return index != std::string_view::npos ? "\n\r\t\f"[index] : letter;
}

/// Reads up to the closing quote, or the end of the line.
void appendQuoted(std::string_view& text, char quote, std::string& word) {
  while (!text.empty() && kLineEnds.find(text.front()) == std::string_view::npos) {
    const char letter = takeFirst(text);
    if (letter == quote) return;
    if (letter != '\\') {
      word += letter;
    } else if (text.empty() || kLineEnds.find(text.front()) != std::string_view::npos) {
      skipTo(text, text.find_first_not_of(kBlanks));
    } else {
      word += unescape(takeFirst(text));
    }
  }
}

}  // namespace

std::vector<std::string> splitArgumentFile(std::string_view text) {
  std::vector<std::string> words;
  bool isInWord = false;
  while (!text.empty()) {
    const char letter = takeFirst(text);
    if (letter == '#') skipTo(text, text.find_first_of(kLineEnds));
    if (letter == '#' || kBlanks.find(letter) != std::string_view::npos) {
      isInWord = false;
      continue;
    }
    if (!std::exchange(isInWord, true)) words.emplace_back();
    if (letter == '"' || letter == '\'') {
      appendQuoted(text, letter, words.back());
    } else {
      words.back() += letter;
    }
  }
  return words;
}

std::vector<std::string> splitOptions(std::string_view text, std::string_view origin) {
  std::vector<std::string> words;
  bool isInWord = false;
  while (!text.empty()) {
    const char letter = takeFirst(text);
    if (kBlanks.find(letter) != std::string_view::npos) {
      isInWord = false;
      continue;
    }
    if (!std::exchange(isInWord, true)) words.emplace_back();
    if (letter != '"' && letter != '\'') {
      words.back() += letter;
      continue;
    }
    const std::size_t closing = text.find(letter);
    if (closing == std::string_view::npos) throw Error(vm::concat("Unmatched quote in ", origin));
    words.back() += text.substr(0, closing);
    skipTo(text, closing + 1);
  }
  return words;
}

std::string readOptionsFile(const std::string& path) {
  std::string text = readFile(path);
  if (text.find('\0') != std::string::npos) throw Error(path + " holds NUL bytes; save it as UTF-8, not UTF-16");
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  return text;
}

void refuseUrl(std::string_view word) {
  if (word.find("://") != std::string_view::npos) throw Error(vm::concat("a URL goes after --location: ", word));
}

std::string classNameFrom(std::string_view word) {
  refuseUrl(word);
  constexpr std::string_view kClassSuffix = ".class";
  if (word.ends_with(kClassSuffix)) word.remove_suffix(kClassSuffix.size());
  return vm::dotted(word);
}

bool Arguments::empty() {
  while (expanded_.empty() && !given_.empty()) {
    const std::string word = std::move(given_.front());
    given_.pop_front();
    if (word == "--disable-@files") {
      readsFiles_ = false;
    } else if (!readsFiles_ || !word.starts_with('@') || word == "@") {
      expanded_.push_back(word);
    } else if (word.starts_with("@@")) {
      expanded_.push_back(word.substr(1));
    } else {
      const std::vector<std::string> words = splitArgumentFile(readOptionsFile(word.substr(1)));
      expanded_.assign(words.begin(), words.end());
    }
  }
  return expanded_.empty();
}

std::string Arguments::take() { return takeValueOf("the command"); }

std::string Arguments::takeValueOf(std::string_view flag) {
  if (empty()) throw Error(vm::concat(flag, " requires an argument"));
  std::string word = std::move(expanded_.front());
  expanded_.pop_front();
  return word;
}

std::vector<std::string> Arguments::takeRest() {
  readsFiles_ = false;
  expanded_.insert(expanded_.end(), given_.begin(), given_.end());
  given_.clear();
  const std::deque<std::string> rest = std::exchange(expanded_, {});
  return {rest.begin(), rest.end()};
}

}  // namespace classload::cli
