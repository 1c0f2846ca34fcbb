#pragma once

#include "diagnose/check/problem.hpp"

namespace classload::vm {

/// A problem for each provider that a module of `loader` declares but lacks, and for the class that the main module is
/// to run, if it lacks that. No code refers to these classes, so no scan of code would miss them.
std::vector<Problem> findAbsentDeclaredClasses(Mutator& mutator, Loader& loader);

}  // namespace classload::vm
