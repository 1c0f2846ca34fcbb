#pragma once

#include "diagnose/check/inspect/class_lookup.hpp"

namespace classload::vm {

/// Finds what breaks although every instruction links. The caller decides what is looked at, and which of the problems
/// are reported. Thread-safe.
class Inspections {
 public:
  Inspections(Inventory& inventory, const CheckOptions& options) : inventory_(inventory), options_(options) {}

  /// Looks at the code of a method of a linked class. The caller fills in the place of each use.
  void inspectMethod(Mutator& mutator, RuntimeMethod& method, std::vector<Problem>& problems);
  /// Looks at the declarations of a linked class. The caller fills in the place of each use.
  void inspectClass(Mutator& mutator, RuntimeClass& type, std::vector<Problem>& problems);
  /// Looks at the files of a loader that name classes. The place of each use is the jar or folder that has the file.
  std::vector<Problem> inspectLoader(Mutator& mutator, Loader& loader);

 private:
  /// Whether the options name the class as one that a launcher starts.
  bool isStarted(const RuntimeClass& type) const;

  Inventory& inventory_;
  const CheckOptions& options_;
  ClassLookup lookup_;
};

}  // namespace classload::vm
