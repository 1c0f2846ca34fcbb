#pragma once

#include "diagnose/check/problem.hpp"

namespace classload::vm {

/// What helps to mend a finding, from the first of its problems.
std::vector<Finding::Note> notesOn(Mutator& mutator, Inventory& inventory, FindingKind kind, const Problem& problem);

/// The last cause of `error`, and where it was thrown.
std::string describeFirstCause(const JavaException& error);

}  // namespace classload::vm
