#include "cli/text_report.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "cli/console.hpp"

namespace classload::cli {
namespace {

using Notes = std::vector<Finding::Note>;

constexpr std::size_t kMostLines = 3;
constexpr std::size_t kMostCallers = 8;

std::string labelOf(const Finding& finding, const Use& use) {
  if (use.methodName.empty()) return finding.kind == FindingKind::UnimplementedMethod ? "missing in" : "breaks";
  return finding.subject.ends_with(')') ? "called by" : "used by";
}

std::size_t widthOf(std::string_view text) {
  return std::count_if(text.begin(), text.end(), [](char byte) { return (byte & 0xC0) != 0x80; });
}

void addList(Notes& notes, Notes list, bool inFull) {
  if (!inFull && list.size() > kMostLines + 1) {
    list[kMostLines] = {"", vm::concat("and ", list.size() - kMostLines, " more")};
    list.resize(kMostLines + 1);
  }
  notes.insert(notes.end(), list.begin(), list.end());
}

/// The callers of a use, the nearest first, as in a stack trace. A long chain loses its middle.
Notes chainOf(const Use& use, bool inFull) {
  Notes chain;
  for (const Caller& step : use.chain) chain.insert(chain.begin(), {"  from", escaped(describe(step))});
  if (!inFull && chain.size() > kMostCallers) {
    chain[kMostLines] = {"", vm::concat("... ", chain.size() - 2 * kMostLines, " more calls")};
    chain.erase(chain.begin() + kMostLines + 1, chain.end() - kMostLines);
  }
  return chain;
}

/// Those in the judged code come first, and then those with the shortest chains. Unless `inFull`, only one chain is
/// shown whole, and the others by their start.
Notes usesOf(const Finding& finding, bool inFull) {
  std::vector<const Use*> uses;
  for (const Use& use : finding.uses) uses.push_back(&use);
  std::ranges::stable_sort(uses, {}, [](const Use* use) { return use->chain.size(); });
  const std::size_t shown = inFull || uses.size() <= kMostLines + 1 ? uses.size() : kMostLines;
  Notes notes;
  bool hasChain = false;
  for (std::size_t index = 0; index < shown; ++index) {
    const Use& use = *uses[index];
    notes.push_back(
        {labelOf(finding, use), escaped(describe({use.className, use.methodName, use.fileName, use.line, use.place}))});
    Notes chain = chainOf(use, inFull);
    if (!inFull && hasChain && chain.size() > 1) chain = {{"  from", "... " + chain.back().text}};
    hasChain = hasChain || !chain.empty();
    notes.insert(notes.end(), chain.begin(), chain.end());
  }
  if (shown < uses.size()) notes.push_back({"", vm::concat("and ", uses.size() - shown, " more")});
  return notes;
}

}  // namespace

std::string describe(const Caller& step) {
  std::string where = step.place.location.empty() ? "loader " + step.place.loaderName : step.place.location;
  if (!step.fileName.empty())
    where += vm::concat(", ", step.fileName, step.line >= 0 ? vm::concat(':', step.line) : "");
  return vm::concat(step.className, step.methodName.empty() ? "" : ".", step.methodName, " (", where, ')');
}

std::size_t countOf(const CheckReport& report, std::string_view severity) {
  return std::ranges::count(report.findings, severity, severityOf);
}

std::string headingOf(const Finding& finding, bool isForOutput) {
  const std::string severity = vm::concat(severityOf(finding), ':');
  return vm::concat(isForOutput ? coloured(severity, finding.isError() ? Colour::Red : Colour::Yellow) : severity, ' ',
                    escaped(finding.title), ' ', escaped(finding.subject));
}

std::string remedyOf(const Finding& finding) {
  for (const auto& [label, text] : finding.notes) {
    if (label.ends_with("run with")) return "run with " + text;
    if (label == "add" || label == "try") return vm::concat(label, ' ', text);
  }
  return {};
}

std::string_view severityOf(const Finding& finding) {
  if (finding.isHandled) return "handled";
  if (finding.isOptional) return "optional";
  return finding.isError() ? "error" : "warning";
}

std::string counted(std::size_t count, std::string_view one, std::string_view many) {
  return vm::concat(count, ' ', count == 1 ? one : many);
}

std::string asText(const Notes& notes) {
  std::size_t width = 0;
  for (const Finding::Note& note : notes) width = std::max(width, widthOf(escaped(note.label)));
  std::string text;
  for (const Finding::Note& note : notes) {
    const std::string label = escaped(note.label);
    const std::string lines = indented(note.text.empty() ? " " : note.text, std::string(width + 4, ' '));
    text += vm::concat("  ", label, lines.substr(widthOf(label) + 2));
  }
  return text;
}

std::string asText(const Finding& finding, bool inFull, bool isForOutput) {
  Notes items;
  for (const std::string& item : finding.items) items.push_back({items.empty() ? "such as" : "", escaped(item)});

  const bool usesNameItems =
      std::equal(finding.items.begin(), finding.items.end(), finding.uses.begin(), finding.uses.end(),
                 [](const std::string& item, const Use& use) { return item == use.className; });
  Notes notes;
  const bool isNeed = finding.kind >= FindingKind::Unsupported && finding.kind <= FindingKind::NeedsPermission;
  const bool subjectNamesItems = !isNeed && items.size() <= (finding.kind == FindingKind::InitializerCycle ? 2U : 1U);
  const bool notesNameItems = finding.kind == FindingKind::DeadEntry || finding.kind == FindingKind::SplitPackage;
  if (!subjectNamesItems && !usesNameItems && !notesNameItems) addList(notes, items, inFull);
  for (Finding::Note& use : usesOf(finding, inFull)) notes.push_back(std::move(use));
  for (auto first = finding.notes.begin(), end = first; first != finding.notes.end(); first = end) {
    end = std::find_if(first, finding.notes.end(), [&](const Finding::Note& it) { return it.label != first->label; });
    addList(notes, {first, end}, inFull);
  }
  return vm::concat(headingOf(finding, isForOutput), '\n', asText(notes));
}

}  // namespace classload::cli
