#pragma once

#include <map>

#include "diagnose/check/problem.hpp"

namespace classload::vm {

class ThreadRegistry;

/// Initializes classes in turn, and traces each failure to its root cause.
class InitializerRun {
 public:
  InitializerRun(std::shared_ptr<ThreadRegistry> threadRegistry, Inventory& inventory)
      : threadRegistry_(std::move(threadRegistry)), inventory_(inventory) {}

  /// Registers a known problem. An initializer that fails with the same error is then reported under it, not as a new
  /// finding.
  void expect(const Problem& problem);
  /// `loader` is the one that was asked for `type`.
  std::optional<Problem> initialize(Loader& loader, RuntimeClass& type);

 private:
  /// Problems, keyed by a loader and a text. A look-up also searches the loaders that it may ask.
  using Problems = std::map<std::pair<const Loader*, std::string>, Problem>;

  static const Problem* find(Mutator& mutator, const Problems& problems, Loader& loader, const std::string& key);
  Problem rootOf(Mutator& mutator, Problem problem) const;

  std::shared_ptr<ThreadRegistry> threadRegistry_;
  Inventory& inventory_;
  Problems byError_;
  Problems byFailedClass_;
};

}  // namespace classload::vm
