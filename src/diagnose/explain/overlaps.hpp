#pragma once

#include <classload/check.hpp>

#include "diagnose/explain/inventory.hpp"

namespace classload::vm {

/// Warnings of the resources whose copies differ, and of the packages that are split, on the class paths of `loaders`
/// and their ancestors. Finding::places has the jars of each.
std::vector<Finding> findOverlaps(Inventory& inventory, const std::vector<std::shared_ptr<ClassLoader>>& loaders);

}  // namespace classload::vm
