#pragma once

#include <classload/check.hpp>

#include "diagnose/explain/inventory.hpp"

namespace classload::vm {

/// surveyPaths() without the conflicts. It loads nothing.
PathSurvey surveyEntries(Inventory& inventory, const std::vector<std::shared_ptr<ClassLoader>>& loaders);
std::vector<Conflict> findConflicts(Inventory& inventory, const std::vector<std::shared_ptr<ClassLoader>>& loaders);

/// "a.B and 2 more", the subject of a warning.
std::string firstAndRest(const std::vector<std::string>& items);

/// A warning for each conflict, each mix of versions and each dead entry. Those that one jar names share a warning.
std::vector<Finding> warningsOf(const PathSurvey& survey);

}  // namespace classload::vm
