#pragma once

#include "diagnose/explain/inventory.hpp"

namespace classload::vm {

/// The copies of a resource on the paths of `loader` and of all that it may ask. Throws if one cannot be read.
std::vector<Copy> copiesOfResource(Thread& thread, Inventory& inventory, Loader& loader, std::string_view path);

/// Asks `loader` for the resource, and tells which of `copies` it gives and how the others compare.
ResourceExplanation compareResource(Thread& thread, Loader& loader, std::string_view path,
                                    const std::vector<Copy>& copies);

}  // namespace classload::vm
