#include "diagnose/scope/exclusions.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace classload::vm {
namespace {

bool matchesGlob(std::string_view pattern, std::string_view text) {
  const std::size_t firstStar = pattern.find('*');
  if (firstStar == std::string_view::npos) return pattern == text;
  if (!text.starts_with(pattern.substr(0, firstStar))) return false;
  text.remove_prefix(firstStar);
  pattern.remove_prefix(firstStar + 1);
  for (std::size_t star = pattern.find('*'); star != std::string_view::npos; star = pattern.find('*')) {
    const std::size_t found = text.find(pattern.substr(0, star));
    if (found == std::string_view::npos) return false;
    text.remove_prefix(found + star);
    pattern.remove_prefix(star + 1);
  }
  return text.ends_with(pattern);
}

Finding idleRuleWarning(FindingKind kind, std::vector<std::string> items, std::string_view many, std::string reason) {
  return {.kind = kind,
          .title = kind == FindingKind::StaleBaseline ? "StaleBaseline" : "UnusedPattern",
          .subject = items.size() == 1 ? items.front() : concat(items.size(), ' ', many),
          .items = std::move(items),
          .notes = {{"reason", std::move(reason)}}};
}

}  // namespace

Patterns::Patterns(const std::vector<std::string>& texts) {
  for (const std::string& text : texts) {
    if (text.empty()) throw Error("a pattern to ignore may not be empty");
    patterns_.push_back({text, dotted(text)});
  }
}

bool Patterns::matchName(std::string_view name) {
  const std::size_t parameters = name.find('(');
  bool isMatch = false;
  for (Pattern& pattern : patterns_) {
    // "a.*" must not match "b.C.f(a.D)", so only a pattern that has parameters sees those of the name.
    const bool hasParameters = pattern.text.find('(') != std::string::npos;
    std::string_view part = hasParameters ? name : name.substr(0, parameters);
    while (!part.empty() && !matchesGlob(pattern.asName, part)) {
      const std::size_t last = part.find_last_of(".$");
      part = part.substr(0, last == std::string_view::npos ? 0 : last);
    }
    if (!part.empty()) isMatch = pattern.hasMatched = true;
  }
  return isMatch;
}

bool Patterns::matchLocation(std::string_view location) {
  bool isMatch = false;
  for (Pattern& pattern : patterns_) {
    if (matchesGlob(pattern.text, location) || matchesGlob(pattern.text, location.substr(location.rfind('/') + 1))) {
      isMatch = pattern.hasMatched = true;
    }
  }
  return isMatch;
}

std::vector<std::string> Patterns::unused() const {
  std::vector<std::string> texts;
  for (const Pattern& pattern : patterns_) {
    if (!pattern.hasMatched) texts.push_back(pattern.text);
  }
  return texts;
}

Exclusions::Exclusions(const CheckOptions& options)
    : options_(options), ignore_(options.ignore), ignoreFrom_(options.ignoreFrom) {}

bool Exclusions::ignoresUser(const Use& use) {
  if (ignoreFrom_.empty()) return false;
  const std::string method = sourceMethodOf(use.methodName);
  const bool byName = ignoreFrom_.matchName(concat(use.className, method.empty() ? "" : ".", method));
  return ignoreFrom_.matchLocation(use.place.location) || byName;
}

bool Exclusions::excludes(std::string_view title, const std::string& item, const Use* use) {
  const BaselineLines& baseline = BaselineLines::of(options_.baseline);
  const BaselineLines& against = BaselineLines::of(options_.against);
  const bool byName = ignore_.matchName(item);
  const bool byItem = ignore_.matchLocation(item) || byName;
  const bool isIgnored = (use != nullptr && ignoresUser(*use)) || byItem;
  Items* counted = isIgnored ? &ignored_ : nullptr;
  if (!baseline.empty() || !against.empty()) {
    const BaselineKey& key = *seen_.insert(BaselineKey::of(title, item, use)).first;
    if (counted == nullptr && baseline.accepts(title, item, key)) counted = &accepted_;
    if (counted == nullptr && against.accepts(title, item, key)) counted = &unchanged_;
  }
  if (counted != nullptr) counted->emplace(title, item);
  return counted != nullptr;
}

void Exclusions::noteUnlisted(std::string_view title, const std::string& item, const Use& use) {
  ignore_.matchName(item);
  ignoresUser(use);
  if (!BaselineLines::of(options_.baseline).empty()) seen_.insert(BaselineKey::of(title, item, &use));
}

bool Exclusions::trim(Finding& finding) {
  if (finding.uses.empty()) {
    return std::erase_if(finding.items,
                         [&](const std::string& item) { return excludes(finding.title, item, nullptr); }) != 0;
  }
  std::set<std::string> left;
  for (Use& use : finding.uses) {
    if (use.items.empty()) use.items = finding.items;
    std::erase_if(use.items, [&](const std::string& item) { return excludes(finding.title, item, &use); });
    left.insert(use.items.begin(), use.items.end());
  }
  std::erase_if(finding.uses, [](const Use& use) { return use.items.empty(); });
  return std::erase_if(finding.items, [&](const std::string& item) { return !left.contains(item); }) != 0;
}

std::vector<Finding> Exclusions::idleRules() const {
  std::vector<Finding> warnings;
  const auto warn = [&](FindingKind kind, std::vector<std::string> items, std::string_view many, std::string reason) {
    if (!items.empty()) warnings.push_back(idleRuleWarning(kind, std::move(items), many, std::move(reason)));
  };
  const BaselineLines& baseline = BaselineLines::of(options_.baseline);
  warn(FindingKind::StaleBaseline, baseline.unreadable(), "unreadable lines",
       "this is not \"TITLE ITEM <- USER\", so it accepts nothing");
  // An earlier stage finds too little to tell what is gone.
  if (options_.stage < CheckStage::Resolve) return warnings;
  warn(FindingKind::StaleBaseline, baseline.stale(seen_), "stale lines",
       "no such finding is left; writing the baseline anew removes it");
  warn(FindingKind::UnusedPattern, ignore_.unused(), "patterns", "no finding is about anything of that name");
  warn(FindingKind::UnusedPattern, ignoreFrom_.unused(), "patterns", "no finding has a user of that name");
  return warnings;
}

void Exclusions::count(CheckReport& report) const {
  report.ignored = ignored_.size();
  report.unchanged = unchanged_.size();
  report.accepted = accepted_.size();
}

}  // namespace classload::vm
