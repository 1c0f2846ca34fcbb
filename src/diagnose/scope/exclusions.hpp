#pragma once

#include <classload/check.hpp>

#include "diagnose/scope/baseline.hpp"

namespace classload::vm {

/// The patterns of one option, such as "org.osgi.*". Each remembers whether it has matched.
class Patterns {
 public:
  /// Throws Error for an empty pattern.
  explicit Patterns(const std::vector<std::string>& texts);

  /// A pattern for a package, a class or a method also matches all that is within it.
  bool matchName(std::string_view name);
  /// By the whole location, or by its file name.
  bool matchLocation(std::string_view location);
  bool empty() const { return patterns_.empty(); }
  std::vector<std::string> unused() const;

 private:
  struct Pattern {
    std::string text;
    /// With dots for slashes.
    std::string asName;
    bool hasMatched = false;
  };
  std::vector<Pattern> patterns_;
};

/// Decides what the user has asked to leave out: by a pattern, by another class path, or by a baseline.
class Exclusions {
 public:
  explicit Exclusions(const CheckOptions& options);

  /// Whether one use of an item is left out. `use` is null for a finding that has no uses.
  bool excludes(std::string_view title, const std::string& item, const Use* use);
  /// Notes that the use is still there, though it is not reported for another reason.
  void noteUnlisted(std::string_view title, const std::string& item, const Use& use);
  /// Takes out of `finding` the items and uses that are left out. Returns whether it has lost an item.
  bool trim(Finding& finding);
  /// Whether CheckOptions::ignoreFrom covers this code.
  bool ignoresUser(const Use& use);
  bool ignoresUsersIn(const Place& place) { return ignoreFrom_.matchLocation(place.location); }

  /// Warnings for the patterns and the lines of the baseline that have had no effect.
  std::vector<Finding> idleRules() const;
  void count(CheckReport& report) const;

 private:
  using Items = std::set<std::pair<std::string, std::string>>;

  const CheckOptions& options_;
  Patterns ignore_;
  Patterns ignoreFrom_;
  std::set<BaselineKey> seen_;
  Items ignored_;
  Items unchanged_;
  Items accepted_;
};

}  // namespace classload::vm
