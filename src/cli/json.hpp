#pragma once

#include <classload/statics.hpp>
#include <classload/trace.hpp>

// docs/command.md describes these documents.
namespace classload::cli {

std::string asJson(const CheckReport& report);
std::string asJson(const Explanation& explanation);
std::string asJson(const ResourceExplanation& explanation);
std::string asJson(const StaticsReport& report);
/// In Chrome's Trace Event Format, which Perfetto opens.
std::string asJson(const std::vector<TraceSpan>& spans);

}  // namespace classload::cli
