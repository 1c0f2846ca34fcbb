#pragma once

#include "support/small_world.hpp"

namespace classload::test {

/// "NoSuchFieldError a.B.n" for each finding.
inline Names headingsOf(const CheckReport& report) {
  Names lines;
  for (const Finding& finding : report.findings) lines.push_back(finding.title + ' ' + finding.subject);
  return lines;
}

/// The class's name for each verdict, with a "!" after that of one that failed.
inline Names namesOf(const std::vector<Verdict>& verdicts) {
  Names names;
  for (const Verdict& verdict : verdicts) names.push_back(verdict.className + (verdict.error ? "!" : ""));
  return names;
}

/// A line "label: text" for each note.
inline std::string notesOf(const Finding& finding) {
  std::string text;
  for (const Finding::Note& note : finding.notes) text += note.label + ": " + note.text + '\n';
  return text;
}

}  // namespace classload::test
