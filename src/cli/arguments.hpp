#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace classload::cli {

/// The words of an argument file, by the rules of `java`: blanks part them, "#" starts a comment, and within quotes a
/// backslash escapes a character or joins two lines.
std::vector<std::string> splitArgumentFile(std::string_view text);

/// The words of JAVA_TOOL_OPTIONS, its kin and a VMOptionsFile: blanks part them and quotes join them, with no escapes
/// and no comments. Throws Error, which names `origin`, for a quote that is not closed.
std::vector<std::string> splitOptions(std::string_view text, std::string_view origin);

/// The text of a file of arguments or options, without a byte order mark. Throws Error if it is unreadable or UTF-16.
std::string readOptionsFile(const std::string& path);

/// Throws Error if `word`, which is to name a class or a file, is a URL.
void refuseUrl(std::string_view word);

/// The binary name for "a.b.C", or for "a/b/C" or "a/b/C.class" as people paste them from errors and listings.
std::string classNameFrom(std::string_view word);

/// A command line that is read from the left. "@file" stands for the words of that file, and "@@x" for "@x".
class Arguments {
 public:
  explicit Arguments(const std::vector<std::string>& words) : given_(words.begin(), words.end()) {}

  /// These throw Error if an argument file cannot be read.
  bool empty();
  std::string take();
  /// Throws Error if `flag` was the last word.
  std::string takeValueOf(std::string_view flag);

  /// All that is left, with no further file read: a program's own arguments.
  std::vector<std::string> takeRest();

  /// False after --disable-@files.
  bool readsFiles() const { return readsFiles_; }
  void stopReadingFiles() { readsFiles_ = false; }

 private:
  std::deque<std::string> given_;
  /// Words that are final, and come before `given_`.
  std::deque<std::string> expanded_;
  bool readsFiles_ = true;
};

}  // namespace classload::cli
