#pragma once

#include <map>
#include <set>

#include "diagnose/explain/inventory.hpp"

namespace classload::vm {

/// Guesses from package names which missing classes belong to the same library.
class MissingLibraries {
 public:
  MissingLibraries(Mutator& mutator, Inventory& inventory) : mutator_(mutator), inventory_(inventory) {}

  /// The widest package around the class in which `loader` sees nothing; empty if it sees something in the class's own.
  /// It is never as wide as "org" or "javax", which many libraries share.
  std::string rootOf(Loader& loader, const std::string& className);

 private:
  const std::set<std::string>& packagesOfJdk();
  /// The packages of the JDK, on the paths of `loader` and of those that it may ask, and all that enclose them.
  const std::set<std::string>& packagesSeenBy(Loader& loader);

  Mutator& mutator_;
  Inventory& inventory_;
  std::map<const Loader*, std::set<std::string>> packages_;
  std::set<std::string> ofJdk_;
};

/// The Maven artifact that has a class which was part of the JDK up to version 10; empty for any other class.
std::string_view artifactForFormerJdkClass(std::string_view className);

}  // namespace classload::vm
