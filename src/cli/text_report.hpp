#pragma once

#include <classload/check.hpp>

namespace classload::cli {

/// "error", "warning", "handled" or "optional".
std::string_view severityOf(const Finding& finding);
std::size_t countOf(const CheckReport& report, std::string_view severity);

/// "app.Main.main (app.jar, Main.java:3)".
std::string describe(const Caller& step);
/// "error: NoSuchMethodError lib.Codec.legacy(String)".
std::string headingOf(const Finding& finding, bool isForOutput = true);
/// The flag or the jar that would mend it, in a few words; empty if none is known.
std::string remedyOf(const Finding& finding);

/// A heading and its notes, with a line feed after each line. Unless `inFull`, long lists are cut short.
/// Only what is for standard output may have colour.
std::string asText(const Finding& finding, bool inFull, bool isForOutput = true);
/// Indented lines with their texts in one column.
std::string asText(const std::vector<Finding::Note>& notes);

/// "1 class", "2 classes".
std::string counted(std::size_t count, std::string_view one, std::string_view many);

}  // namespace classload::cli
