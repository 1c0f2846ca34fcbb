#pragma once

#include <vector>

#include "diagnose/check/problem.hpp"

namespace classload::vm {

/// The code of a verified method that cannot run, because it stands behind the flag of a probe that fails:
///
///     static final boolean HAS_EJB;  // the initializer sets it if Class.forName("jakarta.ejb.EJB") does not throw
///     if (HAS_EJB) use(EJB.class);
class ProbeGuards {
 public:
  ProbeGuards(Mutator& mutator, const RuntimeMethod& method);

  bool keepsFrom(std::size_t offset) const { return !mayRun_.empty() && !mayRun_[offset]; }

 private:
  /// By offset. It is empty if the method tests no such flag.
  std::vector<bool> mayRun_;
};

/// A class often keeps its use of an optional library in a nested class, and probes whether that loads. This marks the
/// failure of such a nested class as handled, if its outer class meets the same missing class only under guards. The
/// problems must have been through blameRootCauses().
void excuseProbedClasses(std::span<Problem* const> problems);

}  // namespace classload::vm
