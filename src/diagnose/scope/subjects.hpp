#pragma once

#include "diagnose/check/class_scan.hpp"
#include "diagnose/scope/exclusions.hpp"

namespace classload::vm {

/// A class to check, and what its scan has found.
struct Subject {
  /// Of the checked loader under which it is reported.
  std::size_t loaderIndex;
  Loader* loader;
  std::string name;
  ClassScan::Result result{};
};

/// Which code a check judges.
struct Scope {
  std::vector<Subject> subjects;
  /// Set if there are entries or provided jars. Otherwise every subject is judged as a whole.
  std::unique_ptr<Reachability> reachable;
  /// The classes that a launcher would start.
  std::vector<std::string> mainClasses;
};

/// Whether only what some entries reach is to be judged.
bool hasEntries(const CheckOptions& options);

/// Fills `catalog` with the paths of `loaders`, and finds the classes that `options` ask to judge. Throws as check()
/// does.
Scope findScope(const std::vector<std::shared_ptr<ClassLoader>>& loaders, const CheckOptions& options, unsigned jobs,
                Inventory& inventory, PathCatalog& catalog, Exclusions& exclusions);

}  // namespace classload::vm
