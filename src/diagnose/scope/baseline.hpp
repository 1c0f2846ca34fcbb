#pragma once

#include <classload/check.hpp>

namespace classload::vm {

/// What a line of a baseline is compared by. It leaves out what changes without a change in meaning: the numbers that a
/// compiler gives to lambdas and anonymous classes, and the version in a jar's name.
struct BaselineKey {
  /// `use` is null for a finding that has no uses.
  static BaselineKey of(std::string_view title, std::string_view item, const Use* use);

  std::string subject;  // the title and the item
  std::string user;     // "a.B.f", "a.B", "*" for anyone, or empty for no one

  auto operator<=>(const BaselineKey&) const = default;
};

/// The content of a Baseline.
struct BaselineLines {
  struct Line {
    std::size_t number = 0;
    /// "TITLE ITEM", as it is written; empty for a comment or a blank line.
    std::string finding{};
    BaselineKey key{};
    /// From its '#' on. For an unreadable line, all of it.
    std::string comment{};
    /// A line of format 1 stands for every user, and is never stale.
    bool isOfFormat1 = false;
    bool isMark = false;
    bool isUnreadable = false;
  };

  static const BaselineLines& of(const Baseline& baseline);

  bool empty() const { return keys.empty() && literalKeys.empty(); }
  /// `key` is made of `title`, `item` and a use.
  bool accepts(std::string_view title, std::string_view item, const BaselineKey& key) const;
  /// "line 3: ..." for each line that accepts none of `seen`.
  std::vector<std::string> stale(const std::set<BaselineKey>& seen) const;
  std::vector<std::string> unreadable() const;

  std::vector<Line> lines;
  std::set<BaselineKey> keys;
  /// Those of format 1, which keep their numbers and versions.
  std::set<BaselineKey> literalKeys;
  /// Whether it was parsed from text that is all of format 1.
  bool isOfFormat1 = false;
};

/// "run" for "lambda$run$0" and the like: the method in whose source a compiler's own method stands.
std::string sourceMethodOf(std::string_view methodName);

}  // namespace classload::vm
