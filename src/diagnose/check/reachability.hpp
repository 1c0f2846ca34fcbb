#pragma once

#include <set>
#include <unordered_set>

#include "diagnose/check/references.hpp"

namespace classload::vm {

/// The guest code that some entry classes can reach, by rapid type analysis: a method runs if it is called directly, or
/// if its class is instantiated and either some call names it or the JDK could call it back.
class Reachability {
 public:
  Reachability(Mutator& mutator, const std::vector<RuntimeClass*>& entries);

  /// Whether the class is linked on the way: it is initialized, or a member of it is used.
  bool has(const RuntimeClass& type) const { return classes_.contains(&type); }
  bool has(const RuntimeMethod& method) const { return methods_.contains(&method); }
  const std::unordered_set<const RuntimeClass*>& classes() const { return classes_; }
  bool isInstantiated(const RuntimeClass& type) const { return instantiated_.contains(&type); }
  /// Whether a call of this method, or of one that it overrides, can be made.
  bool mayBeCalled(const RuntimeMethod& method) const;

 private:
  using Signature = std::pair<std::string_view, std::string_view>;

  void reach(RuntimeMethod& method);
  void reachClass(RuntimeClass& type);
  void initialize(RuntimeClass& type);
  void instantiate(RuntimeClass& type);
  void follow(RuntimeMethod& method);
  void reachOverriders();

  Mutator& mutator_;
  std::unordered_set<const RuntimeClass*> classes_;
  std::unordered_set<const RuntimeClass*> linkable_;
  std::unordered_set<const RuntimeClass*> initialized_;
  std::unordered_set<const RuntimeClass*> instantiated_;
  std::unordered_set<const RuntimeMethod*> methods_;
  std::set<Signature> called_;
  std::vector<RuntimeMethod*> toFollow_;
  /// Methods of instantiated classes that nothing has called yet.
  std::unordered_set<RuntimeMethod*> uncalled_;
};

}  // namespace classload::vm
