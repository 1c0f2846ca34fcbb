#pragma once

#include <mutex>
#include <unordered_map>

#include "diagnose/check/inspections.hpp"
#include "diagnose/check/problem.hpp"
#include "diagnose/check/reachability.hpp"

namespace classload::vm {

/// Finds the problems of classes, one class at a time. Thread-safe.
class ClassScan {
 public:
  struct Result {
    /// Null if it did not get as far as the stage asks.
    RuntimeClass* type = nullptr;
    std::vector<Problem> problems;
    /// For the first problems, the method in whose code each is. The others concern the class as a whole.
    std::vector<const RuntimeMethod*> methods{};
  };

  /// With `reachable`, only what that has is looked at.
  ClassScan(Inventory& inventory, Inspections& inspections, CheckStage stage, const Reachability* reachable)
      : inventory_(inventory), inspections_(inspections), stage_(stage), reachable_(reachable) {}

  Result scan(Mutator& mutator, Loader& loader, const std::string& className);

 private:
  void scanCode(Mutator& mutator, RuntimeMethod& method, std::vector<std::uint16_t>& sound,
                std::vector<Problem>& problems);
  std::optional<Problem> problemOf(Mutator& mutator, RuntimeMethod& method, const Reference& reference);
  void scanInherited(RuntimeClass& type, std::vector<Problem>& problems) const;
  /// A failure to link is not remembered by the class, and would be verified again for every reference.
  std::optional<JavaException> failureToLink(Mutator& mutator, RuntimeClass& type);

  Inventory& inventory_;
  Inspections& inspections_;
  CheckStage stage_;
  const Reachability* reachable_;
  std::mutex mutex_;
  std::unordered_map<const RuntimeClass*, JavaException> unlinkable_;
};

}  // namespace classload::vm
