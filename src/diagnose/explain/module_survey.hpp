#pragma once

#include <classload/check.hpp>

#include "diagnose/explain/inventory.hpp"
#include "source/module/module_finder.hpp"

namespace classload::vm {

/// A module that is on a module path, but not in the layer that was made from it.
struct UnusedModule {
  const FoundModule* found;
  /// "module m is not resolved; ...", or the module of the same name that is used in its place.
  std::string reason;
  /// False if the user has named the roots, and this module is just not needed by them.
  bool isSurprising;
};

/// Those of the module path for the system loader, and those of its layer for a layer's root loader.
std::vector<UnusedModule> unusedModulesOf(Mutator& mutator, const Loader& loader);
/// Says that a module is not in the boot layer, and what would put it there.
std::string describeUnresolved(std::string_view module);

/// Adds the modules of `loader`, their jars and patches, and the elements of its module path that have no module.
void surveyModules(Mutator& mutator, const Loader& loader, PathSurvey& survey);

}  // namespace classload::vm
