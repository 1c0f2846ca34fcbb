#include "cli/report/overview.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/text_report.hpp"

namespace classload::cli {
namespace {

using vm::concat;

constexpr std::size_t kMostReportLines = 400;
/// Of a report that is too long, so many lines show findings in full, however many others there are.
constexpr std::size_t kLeastDetailLines = 120;
constexpr std::size_t kMostWarningLines = 30;
constexpr std::size_t kMostSummaryRows = 30;
constexpr std::size_t kMostWarningRows = 5;
/// For the headings of the short lists, and the advice at the end.
constexpr std::size_t kFrameLines = 8;
constexpr std::size_t kMostFoldedWidth = 110;

std::size_t linesOf(std::string_view text) { return std::count(text.begin(), text.end(), '\n'); }

std::string nameOf(const Place& place) {
  return place.location.empty() ? "loader " + place.loaderName : place.location;
}

std::string_view fileNameOf(std::string_view jar) {
  return jar.ends_with(".jar") ? jar.substr(jar.rfind('/') + 1) : jar;
}

/// Of the errors in one jar: what they are about, each with its number of uses.
using Causes = std::map<std::string, std::size_t>;

/// "; lacks org.osgi.* (+2)"; empty without causes.
std::string chiefOf(std::string_view verb, const Causes& causes) {
  if (causes.empty()) return {};
  const auto chief = std::ranges::max_element(causes, {}, [](const auto& cause) { return cause.second; });
  return concat("; ", verb, ' ', chief->first, causes.size() > 1 ? concat(" (+", causes.size() - 1, ')') : "");
}

/// The jars that a finding concerns, each with its number of uses.
std::map<std::string, std::size_t> jarsOf(const Finding& finding) {
  std::map<std::string, std::size_t> jars;
  for (const Use& use : finding.uses) ++jars[nameOf(use.place)];
  if (!jars.empty()) return jars;
  for (const Place& place : finding.places) jars.try_emplace(nameOf(place));
  return jars;
}

std::string summaryByJar(const CheckReport& report, bool isBounded) {
  struct Row {
    std::string jar;
    std::size_t errors = 0;
    std::size_t warnings = 0;
    std::size_t classes = 0;
    bool isProvided = false;
    Causes missing{};
    Causes unfit{};
  };
  // A finding in provided code also counts for the judged code that leads there.
  const bool hasProvided = std::ranges::any_of(report.locations, &CheckedLocation::isProvided);
  std::map<std::string, Row> byJar;
  for (const Finding& finding : report.findings) {
    if (!finding.isError() && severityOf(finding) != "warning") continue;
    std::map<std::string, std::size_t> jars = jarsOf(finding);
    for (const Use& use : finding.uses) {
      if (hasProvided && !use.chain.empty()) jars.try_emplace(nameOf(use.chain.front().place));
    }
    for (const auto& [jar, uses] : jars) {
      Row& row = byJar.try_emplace(jar, Row{jar}).first->second;
      ++(finding.isError() ? row.errors : row.warnings);
      if (!finding.isError() || uses == 0) continue;
      if (finding.kind == FindingKind::MissingClass) {
        row.missing[finding.items.size() > 1 && !finding.subject.ends_with('*') ? finding.items[0] : finding.subject] +=
            uses;
      } else if (!finding.places.empty() && nameOf(finding.places[0]) != jar) {
        const std::string other = nameOf(finding.places[0]);
        row.unfit[other.starts_with("jrt:") ? "the JDK" : std::string(fileNameOf(other))] += uses;
      }
    }
  }
  if (byJar.empty()) return {};
  std::size_t clean = 0;
  for (const CheckedLocation& location : report.locations) {
    if (const auto row = byJar.find(nameOf(location.place)); row != byJar.end()) {
      row->second.classes += location.classes;
      row->second.isProvided = location.isProvided;
    } else {
      ++clean;
    }
  }
  std::vector<Row> rows;
  for (auto& [jar, row] : byJar) rows.push_back(std::move(row));
  const auto weight = [](const Row& row) {
    return std::tuple(row.errors != 0, !row.isProvided, row.errors, row.warnings);
  };
  std::stable_sort(rows.begin(), rows.end(),
                   [&](const Row& one, const Row& other) { return weight(one) > weight(other); });

  const auto cell = [](std::size_t number, std::size_t width) {
    const std::string digits = number == 0 ? "-" : std::to_string(number);
    return std::string(width - std::min(width, digits.size()), ' ') + digits;
  };
  const std::size_t withErrors = std::ranges::count_if(rows, [](const Row& row) { return row.errors != 0; });
  const std::size_t mostRows = isBounded ? std::min(kMostSummaryRows, withErrors + kMostWarningRows) : SIZE_MAX;
  const std::span<const Row> shown = std::span(rows).first(std::min(rows.size(), mostRows));
  const std::span<const Row> rest = std::span(rows).subspan(shown.size());
  std::string text = "  errors  warnings  classes  jar or folder\n";
  for (const Row& row : shown) {
    text += concat(cell(row.errors, 8), cell(row.warnings, 10), cell(row.classes, 9), "  ", escaped(row.jar),
                   row.isProvided ? " (provided)" : "",
                   escaped(chiefOf("does not fit", row.unfit) + chiefOf("lacks", row.missing)), '\n');
  }
  const std::size_t failing = withErrors - std::min(withErrors, shown.size());
  std::string others;
  for (const auto& [count, what] : {std::pair{failing, " more with errors"},
                                    {rest.size() - failing, " more with only warnings"},
                                    {clean, " with no finding"}}) {
    if (count != 0) others += concat(others.empty() ? "  and " : ", ", count, what);
  }
  return concat(text, others, others.empty() ? "\n" : "\n\n");
}

/// A finding, and the jar under which it is listed.
struct Listed {
  const Finding* finding;
  std::string jar;
  std::size_t jarCount;
};

/// The locations that are most likely the team's own: folders, the first on a path, and all that are not provided if
/// some are.
std::set<std::string> ownLocationsOf(const CheckReport& report) {
  const bool hasProvided = std::ranges::any_of(report.locations, &CheckedLocation::isProvided);
  std::set<std::string> own;
  for (const CheckedLocation& each : report.locations) {
    const bool isLikely = hasProvided || each.place.position == 1 || !each.place.location.ends_with(".jar");
    if (isLikely && !each.isProvided) own.insert(nameOf(each.place));
  }
  return own;
}

/// Errors come first, and among them those in the team's own code. Jars take turns, so that one cannot fill the page.
/// Versions that do not fit together go before missing libraries, which are often left out on purpose.
std::vector<Listed> byImportance(const CheckReport& report) {
  const std::set<std::string> own = ownLocationsOf(report);
  struct Rank {
    int severity;
    bool isForeign;
    /// How many findings of its jar come before it.
    std::size_t turn;
    bool isRoutine;
    std::ptrdiff_t negatedUses;

    auto operator<=>(const Rank&) const = default;
  };
  std::vector<std::pair<Rank, Listed>> ranked;
  for (const Finding& finding : report.findings) {
    const std::map<std::string, std::size_t> jars = jarsOf(finding);
    const auto most = std::ranges::max_element(
        jars, {}, [&](const auto& each) { return std::pair(own.contains(each.first), each.second); });
    const std::string jar = most != jars.end() ? most->first : "";
    const int severity = finding.isError() ? 0 : severityOf(finding) == "warning" ? 1 : 2;
    const bool isRoutine = finding.kind == FindingKind::MissingClass || finding.kind == FindingKind::SplitPackage;
    ranked.push_back(
        {{severity, !own.contains(jar), 0, isRoutine, -std::ssize(finding.uses)}, {&finding, jar, jars.size()}});
  }
  const auto sort = [&] { std::ranges::stable_sort(ranked, {}, [](const auto& each) { return each.first; }); };
  sort();
  std::map<std::pair<int, std::string>, std::size_t> turns;
  for (auto& [rank, listed] : ranked) rank.turn = turns[{rank.severity, listed.jar}]++;
  sort();
  std::vector<Listed> all;
  for (auto& [rank, listed] : ranked) all.push_back(std::move(listed));
  return all;
}

/// "lib.jar: ", as a compiler starts a line with the file.
std::string prefixOf(const Listed& listed) { return listed.jar.empty() ? "" : escaped(fileNameOf(listed.jar)) + ": "; }

std::string inOneLine(const Listed& listed) {
  const Finding& finding = *listed.finding;
  std::string text = finding.uses.size() > 1 ? concat(finding.uses.size(), " uses") : "";
  if (listed.jarCount > 1) text += concat(text.empty() ? "" : " in ", listed.jarCount, " jars");
  if (!text.empty()) text = concat(" (", text, ')');
  if (const std::string remedy = remedyOf(finding); !remedy.empty()) text += "; " + remedy;
  return concat(prefixOf(listed), headingOf(finding), escaped(text), '\n');
}

/// Findings of one severity and title. It names as many as a line holds.
std::string inOneLine(std::span<const Listed* const> alike) {
  const Listed& first = *alike.front();
  if (alike.size() == 1) return inOneLine(first);
  std::string text;
  std::size_t named = 1;
  for (; named < alike.size(); ++named) {
    const std::string& subject = alike[named]->finding->subject;
    if (first.finding->subject.size() + text.size() + subject.size() > kMostFoldedWidth) break;
    text += ", " + subject;
  }
  if (named < alike.size()) text += ", and " + counted(alike.size() - named, "more finding", "more findings");
  const bool isOneJar = std::ranges::all_of(alike, [&](const Listed* it) { return it->jar == first.jar; });
  return concat(isOneJar ? prefixOf(first) : "several jars: ", headingOf(*first.finding), escaped(text), '\n');
}

/// A line for each finding. If that takes more than `room`, the largest groups of like findings share lines, and at
/// last the least important groups are only counted.
std::string inShort(std::span<const Listed> findings, bool isByJar, std::size_t room) {
  using Group = std::vector<const Listed*>;
  std::vector<Group> groups;
  std::map<std::tuple<std::string, std::string_view, std::string>, std::size_t> indexes;
  for (const Listed& each : findings) {
    const auto [entry, isNew] =
        indexes.try_emplace({isByJar ? each.jar : "", severityOf(*each.finding), each.finding->title}, groups.size());
    if (isNew) groups.emplace_back();
    groups[entry->second].push_back(&each);
  }
  std::size_t leftOut = 0;
  if (groups.size() > room) {
    for (--room; groups.size() > room; groups.pop_back()) leftOut += groups.back().size();
  }
  const auto linesWith = [&](std::size_t mostOfGroup) {
    std::size_t lines = 0;
    for (const Group& group : groups) lines += std::min(group.size(), mostOfGroup);
    return lines;
  };
  std::size_t mostOfGroup = room;
  while (linesWith(mostOfGroup) > room) --mostOfGroup;
  if (isByJar) std::ranges::stable_sort(groups, {}, [](const Group& group) { return std::string_view(group[0]->jar); });

  std::string text;
  for (const Group& group : groups) {
    const std::size_t single = std::min(group.size(), mostOfGroup) - 1;
    for (std::size_t index = 0; index < single; ++index) text += inOneLine(*group[index]);
    text += inOneLine(std::span(group).subspan(single));
  }
  return leftOut != 0 ? concat(text, "and ", leftOut, " more that are not named here\n") : text;
}

/// The flags of `java` that mend errors, on one line for copying; empty if there are none.
std::string flagsThatMend(const CheckReport& report) {
  constexpr std::string_view kIntroduction = "run with";
  std::set<std::string> distinct;
  for (const Finding& finding : report.findings) {
    const std::string remedy = remedyOf(finding);
    if (finding.isError() && remedy.starts_with(kIntroduction)) distinct.insert(remedy.substr(kIntroduction.size()));
  }
  std::string flags;
  for (const std::string& each : distinct) flags += each;
  return flags.empty() ? "" : concat("Some errors go away with:", escaped(flags), '\n');
}

/// For findings that take more than `room` lines in full.
std::string abridged(const CheckReport& report, std::size_t room) {
  room -= kFrameLines;
  const std::vector<Listed> all = byImportance(report);
  const std::size_t errors = countOf(report, "error");
  const std::size_t forWarnings = std::min(all.size() - errors, kMostWarningLines);
  std::string text;
  std::size_t done = 0;
  for (std::size_t lines = 0; done < all.size(); ++done) {
    const std::string next = asText(*all[done].finding, false) + '\n';
    lines += linesOf(next);
    const bool leavesLineForEach = done < errors && lines + (errors - done - 1) + forWarnings <= room;
    if (lines > kLeastDetailLines && !leavesLineForEach) break;
    text += next;
  }
  room -= linesOf(text);
  const std::span<const Listed> moreErrors = std::span(all).subspan(done, errors - std::min(errors, done));
  const std::span<const Listed> others = std::span(all).subspan(done + moreErrors.size());
  if (!moreErrors.empty()) {
    text += concat(counted(moreErrors.size(), "more error", "more errors"), ", by jar:\n",
                   inShort(moreErrors, true, room - forWarnings), '\n');
  }
  if (!others.empty()) {
    text += concat(counted(others.size(), "more finding that is no error", "more findings that are no errors"), ":\n",
                   inShort(others, false, forWarnings), '\n');
  }
  text +=
      concat(flagsThatMend(report), "Shown in full: ", done, " of ", all.size(), " findings. --all shows them all.\n");
  if (std::ranges::none_of(report.locations, &CheckedLocation::isProvided)) {
    text +=
        "To judge only your own code and what it reaches, move the libraries to --provided, or name it with --entry.\n";
  }
  return text;
}

std::string totalsOf(const CheckReport& report) {
  std::string text = concat(counted(report.verdicts.size(), "class", "classes"),
                            " checked: ", counted(countOf(report, "error"), "error", "errors"), ", ",
                            counted(countOf(report, "warning"), "warning", "warnings"));
  if (report.accepted != 0) text += concat(", ", report.accepted, " accepted by the baseline");
  if (report.unchanged != 0) text += concat(", ", report.unchanged, " not new");
  if (report.ignored != 0) text += concat(", ", report.ignored, " ignored");
  if (report.optional != 0) {
    text += concat(", ", counted(report.optional, "class", "classes"), " of optional dependencies",
                   countOf(report, "optional") == 0 ? " (see --optional)" : "");
  }
  return text + '\n';
}

}  // namespace

std::string asText(const CheckReport& report, Detail detail) {
  const bool isBounded = detail == Detail::Bounded;
  const std::string summary = summaryByJar(report, isBounded);
  std::string findings;
  for (const Finding& finding : report.findings) findings += asText(finding, detail == Detail::EveryUse) + '\n';
  if (isBounded) {
    const std::size_t room = kMostReportLines - linesOf(summary) - 1;
    if (linesOf(findings) > room) findings = abridged(report, room);
  }
  return concat(summary, findings, totalsOf(report));
}

}  // namespace classload::cli
