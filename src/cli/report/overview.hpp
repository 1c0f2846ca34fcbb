#pragma once

#include <classload/check.hpp>

namespace classload::cli {

enum class Detail : char {
  Bounded,       ///< at most 400 lines: the most important findings in full, and the others in short or as a count
  EveryFinding,  ///< all in full, with long lists cut short
  EveryUse,      ///< nothing is cut
};

/// The whole report for people: a summary by jar, the findings, and the totals.
std::string asText(const CheckReport& report, Detail detail);

}  // namespace classload::cli
