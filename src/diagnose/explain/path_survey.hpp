#pragma once

#include <classload/check.hpp>

#include "diagnose/explain/inventory.hpp"

namespace classload::vm {

/// surveyPaths() without the conflicts. It loads nothing.
PathSurvey surveyEntries(Inventory& inventory, const std::vector<std::shared_ptr<ClassLoader>>& loaders);
std::vector<Conflict> findConflicts(Inventory& inventory, const std::vector<std::shared_ptr<ClassLoader>>& loaders);

/// "a.B and 2 more", the subject of a warning.
std::string firstAndRest(const std::vector<std::string>& items);

/// A warning for each dead entry, each conflict and each mix of versions.
std::vector<Finding> warningsOf(const PathSurvey& survey);

}  // namespace classload::vm
