#include "cli/text_report.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "cli/console.hpp"

namespace classload::cli {
namespace {

using Notes = std::vector<Finding::Note>;

constexpr std::size_t kMostLines = 3;

std::string describe(const Use& use) {
  std::string where = use.place.location.empty() ? "loader " + use.place.loaderName : use.place.location;
  if (!use.fileName.empty()) where += vm::concat(", ", use.fileName, use.line >= 0 ? vm::concat(':', use.line) : "");
  return vm::concat(use.className, use.methodName.empty() ? "" : ".", use.methodName, " (", where, ')');
}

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

}  // namespace

std::string_view severityOf(const Finding& finding) {
  if (finding.isHandled) return "handled";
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
  Notes uses;
  for (const Use& use : finding.uses) uses.push_back({labelOf(finding, use), escaped(describe(use))});

  const bool usesNameItems =
      std::equal(finding.items.begin(), finding.items.end(), finding.uses.begin(), finding.uses.end(),
                 [](const std::string& item, const Use& use) { return item == use.className; });
  Notes notes;
  const bool subjectNamesItems = finding.kind < FindingKind::Unsupported &&
                                 items.size() <= (finding.kind == FindingKind::InitializerCycle ? 2U : 1U);
  if (!subjectNamesItems && !usesNameItems) addList(notes, items, inFull);
  addList(notes, uses, inFull);
  notes.insert(notes.end(), finding.notes.begin(), finding.notes.end());
  const std::string severity = vm::concat(severityOf(finding), ':');
  return vm::concat(isForOutput ? coloured(severity, finding.isError() ? Colour::Red : Colour::Yellow) : severity, ' ',
                    escaped(finding.title), ' ', escaped(finding.subject), '\n', asText(notes));
}

}  // namespace classload::cli
