#pragma once

#include <map>
#include <set>

#include "diagnose/explain/inventory.hpp"

namespace classload::vm {

/// Guesses from package names which missing classes belong to the same library.
class MissingLibraries {
 public:
  MissingLibraries(Mutator& mutator, Inventory& inventory) : mutator_(mutator), inventory_(inventory) {}

  /// The widest package around the class in which `loader` sees nothing, or else the class's own. It is never as wide
  /// as "org" or "javax", which many libraries share.
  std::string rootOf(Loader& loader, const std::string& className);

 private:
  /// The packages on the paths of `loader` and of those that it may ask, and all that enclose them.
  const std::set<std::string>& packagesSeenBy(Loader& loader);

  Mutator& mutator_;
  Inventory& inventory_;
  std::map<const Loader*, std::set<std::string>> packages_;
};

}  // namespace classload::vm
