#pragma once

#include <classload/check.hpp>

#include "cli/commands.hpp"
#include "cli/text_report.hpp"

namespace classload::cli {

/// Prints the report in the format that was asked for.
void printReport(const CheckReport& report, const CheckRequest& request);

}  // namespace classload::cli
