#pragma once

#include <classload/check.hpp>

namespace classload::cli {

/// The report in SARIF 2.1.0, for code scanning. Source files are looked for as SourceFiles does.
std::string asSarif(const CheckReport& report, const std::vector<std::string>& sourceRoots);

}  // namespace classload::cli
