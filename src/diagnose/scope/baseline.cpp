#include "diagnose/scope/baseline.hpp"

#include <algorithm>
#include <utility>

#include "base/ascii.hpp"
#include "classfile/modified_utf8.hpp"
#include "diagnose/check/problem.hpp"
#include "diagnose/scope/path_catalog.hpp"
#include "source/credentials.hpp"

namespace classload::vm {
namespace {

using Line = BaselineLines::Line;

constexpr std::string_view kMark = "classload baseline ";
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::string_view kArrow = "<-";
constexpr std::string_view kAnyone = "*";

/// Where `sign` follows a blank, or npos.
std::size_t findAfterBlank(std::string_view text, std::string_view sign) {
  std::size_t at = text.find(sign, 1);
  while (at != std::string_view::npos && text[at - 1] != ' ' && text[at - 1] != '\t') at = text.find(sign, at + 1);
  return at;
}

/// Escapes what would start a comment or a user in format 2.
std::string withSignsEscaped(std::string text) {
  for (const auto& [sign, escape] :
       {std::pair<std::string_view, std::string_view>{"#", "\\u0023"}, {kArrow, "\\u003c"}}) {
    for (std::size_t at = findAfterBlank(text, sign); at != std::string::npos; at = findAfterBlank(text, sign)) {
      text.replace(at, 1, escape);
    }
  }
  return text;
}

std::string asWritten(std::string_view name) {
  return withSignsEscaped(std::string(trimmed(printable(utf8ToModified(name)))));
}

/// "a.B$N" for "a.B$12".
std::string withoutNumbers(std::string_view name) {
  std::string plain;
  for (std::size_t at = 0; at < name.size(); ++at) {
    plain += name[at];
    if (name[at] != '$' || at + 1 == name.size() || !isAsciiDigit(name[at + 1])) continue;
    plain += 'N';
    while (at + 1 < name.size() && isAsciiDigit(name[at + 1])) ++at;
  }
  return plain;
}

/// Both are as they are written.
std::string subjectOf(std::string_view title, std::string_view item) {
  return concat(baselineTitleOf(title), ' ', withoutVersion(withoutNumbers(item)));
}

bool hasSubject(const std::set<BaselineKey>& keys, const std::string& subject) {
  const auto first = keys.lower_bound({subject, ""});
  return first != keys.end() && first->subject == subject;
}

bool acceptsAnyOf(const Line& line, const std::set<BaselineKey>& keys) {
  return line.key.user == kAnyone ? hasSubject(keys, line.key.subject) : keys.contains(line.key);
}

std::string entryOf(const Line& line) {
  const std::string finding = withSignsEscaped(line.finding);
  return line.key.user.empty() ? finding : concat(finding, ' ', kArrow, ' ', line.key.user);
}

bool isTitle(std::string_view word) {
  return std::ranges::all_of(word, [](char letter) {
    return isAsciiLetter(letter) || isAsciiDigit(letter) || letter == '$' || letter == '_' || (letter & 0x80) != 0;
  });
}

/// Format 1 compares an item as it is, so its lines get keys of their own.
BaselineKey literalKeyOf(std::string_view title, std::string_view item) {
  return {concat(baselineTitleOf(title), ' ', withSignsEscaped(std::string(item))), std::string(kAnyone)};
}

Line readEntry(std::string_view whole, bool isOfFormat1) {
  Line line{.isOfFormat1 = isOfFormat1};
  std::string_view text = whole;
  const auto cutAt = [&](std::string_view sign) {
    const std::size_t at = isOfFormat1 ? std::string_view::npos : findAfterBlank(text, sign);
    const std::string_view rest = text.substr(std::min(at, text.size()));
    text = trimmed(text.substr(0, at));
    return rest;
  };
  line.comment = cutAt("#");
  const std::string_view arrowAndUser = cutAt(kArrow);
  const std::string_view user = trimmed(arrowAndUser.substr(std::min(kArrow.size(), arrowAndUser.size())));
  const std::size_t gap = text.find_first_of(" \t");
  const std::string_view title = text.substr(0, gap);
  if (gap == std::string_view::npos || (!isOfFormat1 && !isTitle(title)) || user.empty() != arrowAndUser.empty()) {
    return {.comment = std::string(whole), .isOfFormat1 = isOfFormat1, .isUnreadable = true};
  }
  // A file may name a dead URL with its query. Findings name it without.
  const std::string item = withoutCredentialsInText(trimmed(text.substr(gap)));
  line.finding = concat(title, ' ', item);
  line.key = isOfFormat1 ? literalKeyOf(title, item) : BaselineKey{subjectOf(title, item), withoutNumbers(user)};
  return line;
}

/// Every line, whatever it holds. The version of a mark is in its `comment`.
std::vector<Line> readLines(std::string_view text) {
  std::vector<Line> lines;
  bool isOfFormat1 = false;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    std::string_view content = text.substr(0, end);
    text.remove_prefix(std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
    // If two files were concatenated, each may have brought its own byte order mark.
    if (content.starts_with(kByteOrderMark)) content.remove_prefix(kByteOrderMark.size());
    content = trimmed(content);
    if (content.empty() || content.starts_with('#')) {
      lines.push_back({.comment = std::string(content)});
    } else if (content.starts_with(kMark)) {
      const std::string_view version = trimmed(content.substr(0, content.find('#')).substr(kMark.size()));
      isOfFormat1 = version == "1";
      lines.push_back({.comment = std::string(version), .isOfFormat1 = isOfFormat1, .isMark = true});
    } else {
      lines.push_back(readEntry(content, isOfFormat1));
    }
    lines.back().number = lines.size();
  }
  return lines;
}

void refuseIfMalformed(const Line& line, bool isMarked) {
  const auto refuse = [&](const std::string& reason) { throw Error(concat("line ", line.number, ": ", reason)); };
  if (line.isMark && line.comment != "1" && line.comment != "2") {
    refuse("this classload reads baselines of format 1 and 2, not " + line.comment);
  }
  if (!isMarked && (line.isUnreadable || !line.finding.empty())) {
    refuse(concat("a baseline is UTF-8 text that starts with \"", kMark, "2\""));
  }
  if (line.isUnreadable && line.isOfFormat1)
    refuse(concat('"', line.comment, "\" is not a finding's title and an item"));
}

}  // namespace

std::string sourceMethodOf(std::string_view name) {
  // javac's lambdas and Scala's have the method's name after a prefix, and Kotlin's have it first.
  for (const std::string_view prefix : {"lambda$", "$anonfun$"}) {
    if (!name.starts_with(prefix)) continue;
    const std::string_view method = name.substr(prefix.size(), name.find('$', prefix.size()) - prefix.size());
    if (method == "new") return "<init>";
    if (method == "static") return "<clinit>";
    return method.empty() || isAsciiDigit(method.front()) ? "lambda" : std::string(method);
  }
  return std::string(name.substr(0, name.find("$lambda", 1)));
}

BaselineKey BaselineKey::of(std::string_view title, std::string_view item, const Use* use) {
  const std::string written = asWritten(item);
  BaselineKey key{subjectOf(asWritten(title), written), ""};
  if (use == nullptr) return key;
  const std::string method = sourceMethodOf(use->methodName);
  key.user = withoutNumbers(asWritten(concat(use->className, method.empty() ? "" : ".", method)));
  return key;
}

const BaselineLines& BaselineLines::of(const Baseline& baseline) {
  static const BaselineLines kNone;
  return baseline.lines_ ? *baseline.lines_ : kNone;
}

bool BaselineLines::accepts(std::string_view title, std::string_view item, const BaselineKey& key) const {
  return keys.contains(key) || keys.contains({key.subject, std::string(kAnyone)}) ||
         literalKeys.contains(literalKeyOf(asWritten(title), asWritten(item)));
}

std::vector<std::string> BaselineLines::stale(const std::set<BaselineKey>& seen) const {
  std::vector<std::string> found;
  for (const Line& line : lines) {
    if (line.finding.empty() || line.isOfFormat1 || acceptsAnyOf(line, seen)) continue;
    found.push_back(concat("line ", line.number, ": ", entryOf(line)));
  }
  return found;
}

std::vector<std::string> BaselineLines::unreadable() const {
  std::vector<std::string> found;
  for (const Line& line : lines) {
    if (line.isUnreadable) found.push_back(concat("line ", line.number, ": ", line.comment));
  }
  return found;
}

}  // namespace classload::vm

namespace classload {

Baseline::Baseline(const std::vector<Finding>& findings) {
  std::map<std::string, vm::Line> sorted;
  const auto add = [&](const Finding& finding, const std::string& item, const Use* use) {
    const vm::BaselineKey key = vm::BaselineKey::of(finding.title, item, use);
    const std::string_view title = vm::baselineTitleOf(finding.title);
    const vm::Line line{.finding = vm::concat(vm::asWritten(title), ' ', vm::asWritten(item)), .key = key};
    sorted.emplace(vm::entryOf(line), line);
  };
  for (const Finding& finding : findings) {
    // An optional dependency must be a new finding on the day that the code reaches it.
    if (finding.isOptional || finding.kind == FindingKind::StaleBaseline || finding.kind == FindingKind::UnusedPattern)
      continue;
    if (finding.uses.empty()) {
      for (const std::string& item : finding.items) add(finding, item, nullptr);
    }
    for (const Use& use : finding.uses) {
      for (const std::string& item : use.items.empty() ? finding.items : use.items) add(finding, item, &use);
    }
  }
  auto content = std::make_shared<vm::BaselineLines>();
  for (auto& [text, line] : sorted) {
    if (!content->keys.insert(line.key).second) continue;
    line.number = content->lines.size() + 2;
    content->lines.push_back(std::move(line));
  }
  lines_ = std::move(content);
}

Baseline Baseline::parse(std::string_view text) {
  auto content = std::make_shared<vm::BaselineLines>();
  content->lines = vm::readLines(text);
  bool isMarked = false;
  for (const vm::Line& line : content->lines) {
    vm::refuseIfMalformed(line, isMarked);
    if (line.isMark) content->isOfFormat1 = line.isOfFormat1 && (content->isOfFormat1 || !isMarked);
    isMarked |= line.isMark;
    if (!line.finding.empty()) (line.isOfFormat1 ? content->literalKeys : content->keys).insert(line.key);
  }
  Baseline baseline;
  baseline.lines_ = std::move(content);
  return baseline;
}

std::string Baseline::text() const {
  const vm::BaselineLines& content = vm::BaselineLines::of(*this);
  std::set<std::string> entries;
  for (const vm::Line& line : content.lines) {
    if (!line.finding.empty()) entries.insert(content.isOfFormat1 ? line.finding : vm::entryOf(line));
  }
  std::string text = vm::concat(vm::kMark, content.isOfFormat1 ? 1 : 2, '\n');
  for (const std::string& entry : entries) text += entry + '\n';
  return text;
}

std::string Baseline::textReplacing(std::string_view earlier) const {
  const std::vector<vm::Line> old = vm::readLines(earlier);
  const auto isEdited = [](const vm::Line& line) {
    return !line.isMark && !line.isUnreadable &&
           (!line.comment.empty() || (line.key.user == vm::kAnyone && !line.isOfFormat1));
  };
  if (std::ranges::none_of(old, isEdited)) return text();

  const vm::BaselineLines& content = vm::BaselineLines::of(*this);
  std::multimap<std::string_view, const vm::Line*> unwritten;
  for (const vm::Line& line : content.lines) {
    if (!line.finding.empty()) unwritten.emplace(line.key.subject, &line);
  }
  const std::string mark = vm::concat(vm::kMark, "2\n");
  bool isMarked = std::ranges::none_of(old, &vm::Line::isMark);
  std::string text = isMarked ? mark : "";
  for (const vm::Line& line : old) {
    if ((line.isMark || !line.finding.empty()) && !std::exchange(isMarked, true)) text += mark;
    if (line.isMark || line.isUnreadable) continue;
    if (line.finding.empty()) {
      text += line.comment + '\n';
      continue;
    }
    const std::size_t gap = line.finding.find(' ');
    const std::string subject =
        vm::subjectOf(line.finding.substr(0, gap), vm::withSignsEscaped(line.finding.substr(gap + 1)));
    bool isStillNeeded = false;
    for (auto [at, end] = unwritten.equal_range(subject); at != end;) {
      const bool isCovered = line.key.user == vm::kAnyone || line.key.user == at->second->key.user;
      if (isCovered && line.isOfFormat1) text += vm::entryOf(*at->second) + '\n';
      isStillNeeded |= isCovered && !line.isOfFormat1;
      at = isCovered ? unwritten.erase(at) : std::next(at);
    }
    if (isStillNeeded) text += vm::concat(vm::entryOf(line), line.comment.empty() ? "" : "  ", line.comment, '\n');
  }
  // Apart from the rest, so that no comment seems to speak of them.
  if (!unwritten.empty() && !text.ends_with("\n\n")) text += '\n';
  for (const auto& [subject, line] : unwritten) text += vm::entryOf(*line) + '\n';
  return text;
}

bool Baseline::accepts(std::string_view title, std::string_view item) const {
  const vm::BaselineLines& content = vm::BaselineLines::of(*this);
  const vm::BaselineKey key = vm::BaselineKey::of(title, item, nullptr);
  return vm::hasSubject(content.keys, key.subject) || content.accepts(title, item, key);
}

bool Baseline::accepts(std::string_view title, std::string_view item, const Use& use) const {
  return vm::BaselineLines::of(*this).accepts(title, item, vm::BaselineKey::of(title, item, &use));
}

}  // namespace classload
